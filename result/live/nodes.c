#include "result/live/nodes.h"

#include "result/result.h"

#include <stdlib.h>

static const double TOLERABLE_OVERHEAD = 0.05;

/* One thread's passes through one region, over all its paths. */
struct passes {
    double calls, ticks;
    size_t node_count;
};

/* What a first look at all nodes yields. */
struct node_sums {
    const struct live_entries *entries;
    uint64_t **latest;  /* for each layout: the last that is known of its words */
    struct keyset used; /* numbers `passes`, by layout and region */
    struct passes *passes;
};

/* Counters only rise, so the highest value of a word is its latest. */
static void raise_words(uint64_t *latest, const uint64_t *reading, size_t width)
{
    for (size_t i = 0; i < width; i++)
        latest[i] = reading[i] > latest[i] ? reading[i] : latest[i];
}

static struct passes *passes_of(struct node_sums *sums, const struct live_node *node)
{
    uint32_t key[] = {node->layout, node->region};
    long number = keyset_add(&sums->used, key, sizeof key);
    return number < 0 ? NULL : &sums->passes[number];
}

static bool sum_up(struct node_sums *sums)
{
    const struct live_entries *entries = sums->entries;
    for (size_t i = 0; i < entries->layout_count; i++) {
        const struct live_layout *layout = entries->layouts[i];
        if (!(sums->latest[i] = calloc(layout->width, sizeof(uint64_t))))
            return false;
        raise_words(sums->latest[i], live_last_stop(layout), layout->width);
        raise_words(sums->latest[i], live_checkpoint(layout), layout->width);
    }
    for (size_t i = 0; i < entries->node_count; i++) {
        const struct live_node *node = entries->nodes[i];
        struct passes *passes = passes_of(sums, node);
        if (!passes)
            return false;
        passes->calls += (double)node->calls;
        passes->ticks += (double)count_of_word(node->words[READING_TICKS]);
        passes->node_count++;
        if (live_is_open(node))
            raise_words(sums->latest[node->layout], live_start(node), node->width);
    }
    return true;
}

static uint32_t flags_of(const struct live_entries *entries, const struct live_node *node,
                         const struct passes *passes)
{
    bool marker = live_is_marker(entries, node);
    bool open =
        live_is_open(node) && !(marker ? node->flags & LIVE_INHERITED : live_is_finished(entries));
    bool outlived_reset = node->parent != LIVE_NONE && !(node->flags & LIVE_WAS_RESET) &&
                          entries->nodes[node->parent]->flags & LIVE_WAS_RESET;
    double overhead = passes->calls * (double)entries->layouts[node->layout]->pair_ticks;
    return (open ? ROW_OPEN : 0) |
           (node->flags & LIVE_OVERLAPPED || outlived_reset ? ROW_OVERLAPPED : 0) |
           (marker && overhead > TOLERABLE_OVERHEAD * passes->ticks ? ROW_TOO_SHORT : 0) |
           (node->untimed_calls ? ROW_THROTTLED : 0);
}

static bool has_ancestor_in_region(const struct live_entries *entries, const struct live_node *node)
{
    int32_t at = node->parent;
    while (at != LIVE_NONE && entries->nodes[at]->region != node->region)
        at = entries->nodes[at]->parent;
    return at != LIVE_NONE;
}

/* Fills `words`, which the totals then point to. */
static struct node_totals totals_of(struct node_sums *sums, const struct live_node *node,
                                    uint64_t *words)
{
    const struct live_entries *entries = sums->entries;
    const struct live_layout *layout = entries->layouts[node->layout];
    const struct passes *passes = passes_of(sums, node);
    bool open = live_is_open(node), marker = live_is_marker(entries, node);
    bool partial_pass = open && !marker;
    for (size_t i = 0; i < node->width; i++)
        words[i] = node->words[i] +
                   (partial_pass ? sums->latest[node->layout][i] - live_start(node)[i] : 0);
    double tick = entries->header->seconds_per_tick;
    double seconds = (double)count_of_word(words[READING_TICKS]) * tick;
    struct node_totals totals = {
        .has_row = node->calls || node->untimed_calls || node->words[READING_TICKS] ||
                   (open && !(marker && node->flags & LIVE_INHERITED)),
        .is_nested = passes->node_count > 1 && has_ancestor_in_region(entries, node),
        .flags = flags_of(entries, node, passes),
        .reading = {live_sources(layout), layout->source_count, layout->error, words, node->width,
                    seconds, passes->calls > 0 ? passes->ticks * tick / passes->calls : seconds}};
    totals.has_row &= entries->regions[node->region]->kind != LIVE_DISCARDED;
    /* A killed thread may have taken no reading after it entered: the pass's length is unknown. */
    bool untimed_pass = partial_pass && totals.flags & ROW_OPEN && !words[READING_TICKS];
    totals.calls = node->calls + (partial_pass && !untimed_pass);
    totals.untimed_calls = node->untimed_calls + untimed_pass;
    totals.is_timed =
        !untimed_pass && (words[READING_TICKS] || partial_pass || (totals.calls && !open));
    return totals;
}

int live_nodes_read(struct live_nodes *nodes, const struct live_entries *entries, struct error *err)
{
    size_t word_count = 0;
    for (size_t i = 0; i < entries->node_count; i++)
        word_count += entries->nodes[i]->width;
    struct node_sums sums = {entries, calloc(entries->layout_count + 1, sizeof *sums.latest),
                             .passes = calloc(entries->node_count + 1, sizeof *sums.passes)};
    nodes->totals = calloc(entries->node_count + 1, sizeof *nodes->totals);
    nodes->words = calloc(word_count + 1, sizeof *nodes->words);
    bool ready = sums.latest && sums.passes && nodes->totals && nodes->words && sum_up(&sums);
    for (size_t i = 0, used = 0; ready && i < entries->node_count;
         used += entries->nodes[i++]->width)
        nodes->totals[i] = totals_of(&sums, entries->nodes[i], nodes->words + used);
    /* The program may give numbers to a timer that has never run. */
    for (size_t i = 0; ready && i < entries->correction_count; i++) {
        struct node_totals *totals = &nodes->totals[entries->corrections[i]->node];
        if (!totals->has_row && live_corrects(entries->corrections[i]))
            totals->has_row = totals->is_timed = true;
    }
    for (size_t i = 0; sums.latest && i < entries->layout_count; i++)
        free(sums.latest[i]);
    free(sums.latest);
    free(sums.passes);
    keyset_clear(&sums.used);
    return ready ? 0 : error_no_memory(err);
}

void live_nodes_clear(struct live_nodes *nodes)
{
    free(nodes->totals);
    free(nodes->words);
    *nodes = (struct live_nodes){0};
}
