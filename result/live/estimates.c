#include "result/live/estimates.h"

#include "result/result.h"

#include <stdlib.h>

/* The part of a node that lies outside its children. */
struct rest {
    uint64_t *words;
    bool is_unknown;     /* a child reaches outside the node */
    long double counted; /* the current event's count, over the parts in which it was counted */
    uint64_t missed;     /* the nanoseconds of the parts in which it was not */
};

static bool is_multiplexed(const struct reading_totals *reading)
{
    for (size_t i = 0; i < reading->source_count; i++) {
        size_t enabled = reading->sources[i].times_word;
        if (enabled && enabled + 1 < reading->width &&
            reading->words[enabled + 1] < reading->words[enabled])
            return true;
    }
    return false;
}

/* `words` starts as a copy of those of the nodes. */
static void take_off_children(struct rest *rests, uint64_t *words,
                              const struct live_entries *entries, const struct live_nodes *nodes)
{
    for (size_t i = 0; i < entries->node_count; i++) {
        const struct node_totals *child = &nodes->totals[i];
        int32_t parent = entries->nodes[i]->parent;
        rests[i].words = words + (child->reading.words - nodes->words);
        if (parent == LIVE_NONE)
            continue;
        uint64_t *rest = words + (nodes->totals[parent].reading.words - nodes->words);
        for (size_t word = 0; word < child->reading.width && word < entries->nodes[parent]->width;
             word++)
            rest[word] -= child->reading.words[word];
        rests[parent].is_unknown |=
            child->flags & ROW_OVERLAPPED || (int64_t)rest[READING_TICKS] < 0;
    }
}

static void add_part(struct rest *rest, struct count part)
{
    if (part.verdict == COUNT_MEASURED)
        rest->counted += part.number;
    else
        rest->missed += part.nanoseconds;
}

/* Children come after their parents, so going backwards visits them first. */
static void estimate_event(struct estimates *estimates, const struct live_entries *entries,
                           const struct live_nodes *nodes, struct rest *rests, uint32_t event)
{
    for (size_t i = entries->node_count; i-- > 0;) {
        struct reading_totals reading = nodes->totals[i].reading;
        struct count whole = count_of_event(&reading, event);
        if (whole.verdict == COUNT_MEASURED && whole.coverage < 1 && !rests[i].is_unknown &&
            !(whole.flags & (SOURCE_SHARED | SOURCE_TOPDOWN))) {
            reading.words = rests[i].words;
            add_part(&rests[i], count_of_event(&reading, event));
            /* Where the counter never ran, the node's mean rate stands in. */
            whole.number =
                rests[i].counted + roundl(whole.number * rests[i].missed / whole.nanoseconds);
        }
        estimates->numbers[i * estimates->event_count + event] = whole.number;
        if (entries->nodes[i]->parent != LIVE_NONE)
            add_part(&rests[entries->nodes[i]->parent], whole);
        rests[i].counted = rests[i].missed = 0;
    }
}

int estimates_make(struct estimates *estimates, const struct live_entries *entries,
                   const struct live_nodes *nodes, size_t event_count, struct error *err)
{
    size_t word_count = 0;
    bool needed = false;
    for (size_t i = 0; i < entries->node_count; i++) {
        word_count += entries->nodes[i]->width;
        needed = needed || is_multiplexed(&nodes->totals[i].reading);
    }
    if (!needed)
        return 0;
    struct rest *rests = calloc(entries->node_count, sizeof *rests);
    uint64_t *words = calloc(word_count, sizeof *words);
    *estimates = (struct estimates){
        calloc(entries->node_count * event_count + 1, sizeof *estimates->numbers), event_count};
    bool ready = rests && words && estimates->numbers;
    for (size_t i = 0; ready && i < word_count; i++)
        words[i] = nodes->words[i];
    if (ready)
        take_off_children(rests, words, entries, nodes);
    for (uint32_t event = 0; ready && event < event_count; event++)
        estimate_event(estimates, entries, nodes, rests, event);
    free(rests);
    free(words);
    return ready ? 0 : error_no_memory(err);
}

struct count estimates_count(const struct estimates *estimates, const struct live_nodes *nodes,
                             size_t node, uint32_t event)
{
    struct count count = count_of_event(&nodes->totals[node].reading, event);
    if (estimates->numbers)
        count.number = estimates->numbers[node * estimates->event_count + event];
    return count;
}

void estimates_clear(struct estimates *estimates)
{
    free(estimates->numbers);
    *estimates = (struct estimates){0};
}
