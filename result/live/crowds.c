#include "result/live/crowds.h"

#include "base/array.h"
#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

/* The middle of two bounds is taken if the upper is at most this multiple of the lower. */
static const double CLOSE_BOUNDS = 1.05;

struct crowd_key {
    int32_t cpu, region, group;
};

/* One thread's passes through a region, in ticks. All of them lie between `begin` and `end`. */
struct stint {
    struct crowd_key key;
    size_t place;
    double begin, end, length;
    double on_cpu; /* of the length; 0 if unknown */
    bool is_marker;
};

/* A thread's own counters are enabled while it has the CPU. */
static double ticks_on_cpu(const struct reading_totals *reading, double seconds_per_tick)
{
    for (size_t i = 0; i < reading->source_count && !reading->error; i++) {
        const struct count_source *source = &reading->sources[i];
        size_t word = source->flags & SOURCE_CPU_TIME ? source->count_word : source->times_word;
        if (word && word < reading->width && !(source->flags & SOURCE_SHARED))
            return (double)count_of_word(reading->words[word]) / NANOSECONDS_PER_SECOND /
                   seconds_per_tick;
    }
    return 0;
}

/* A thread's functions lie within its outermost one, which lasts until its last reading. */
static void take_life_of_thread(struct stint *stint, const struct live_entries *entries,
                                const struct live_nodes *nodes, size_t node)
{
    while (entries->nodes[node]->parent != LIVE_NONE)
        node = (size_t)entries->nodes[node]->parent;
    const struct live_node *root = entries->nodes[node];
    double length = (double)count_of_word(nodes->totals[node].reading.words[READING_TICKS]);
    stint->begin =
        live_is_open(root)
            ? (double)live_start(root)[READING_TICKS]
            : (double)live_last_stop(entries->layouts[root->layout])[READING_TICKS] - length;
    stint->end = stint->begin + length;
}

int crowds_add(struct crowds *crowds, const struct live_entries *entries,
               const struct live_nodes *nodes, size_t node, const struct result *result,
               size_t place, const struct result_row *row, struct error *err)
{
    const struct live_node *entry = entries->nodes[node];
    const struct live_layout *layout = entries->layouts[entry->layout];
    const struct node_totals *totals = &nodes->totals[node];
    if (layout->cpu == LIVE_NONE || !totals->is_timed || totals->is_nested)
        return 0;
    struct stint *stint = ARRAY_APPEND(crowds->stints, crowds->count);
    if (!stint)
        return error_no_memory(err);
    const uint64_t *first = live_first_start(entry);
    bool has_first = (const char *)(first + 1) <= (const char *)entry + entry->entry.size;
    *stint = (struct stint){{layout->cpu, result->paths[row->path].region, row->group},
                            place,
                            .begin = has_first ? (double)*first : 0,
                            .length = (double)count_of_word(totals->reading.words[READING_TICKS]),
                            .is_marker = live_is_marker(entries, entry)};
    stint->on_cpu =
        fmin(stint->length, ticks_on_cpu(&totals->reading, entries->header->seconds_per_tick));
    stint->end = stint->begin + stint->length;
    if (!stint->is_marker)
        take_life_of_thread(stint, entries, nodes, node);
    else if (!has_first || entry->calls != 1 || live_is_open(entry) ||
             entry->flags & (LIVE_SPLIT | LIVE_WAS_RESET))
        stint->end = fmax(stint->end, (double)live_last_stop(layout)[READING_TICKS]);
    return 0;
}

static int compare_threads(const void *left, const void *right)
{
    const struct stint *a = left, *b = right;
    int order = memcmp(&a->key, &b->key, sizeof a->key);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static int compare_beginnings(const void *left, const void *right)
{
    const struct stint *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

static void join(struct stint *sum, const struct stint *part)
{
    sum->begin = fmin(sum->begin, part->begin);
    sum->end = fmax(sum->end, part->end);
    sum->length += part->length;
    sum->on_cpu += part->on_cpu;
}

/* A thread's paths to one region never overlap. */
static void join_paths(struct crowds *crowds)
{
    size_t kept = 1;
    qsort(crowds->stints, crowds->count, sizeof *crowds->stints, compare_threads);
    for (size_t i = 1; i < crowds->count; i++)
        if (compare_threads(&crowds->stints[kept - 1], &crowds->stints[i]) == 0)
            join(&crowds->stints[kept - 1], &crowds->stints[i]);
        else
            crowds->stints[kept++] = crowds->stints[i];
    crowds->count = kept;
}

/* The CPU's runtime over the sum of the threads'; 0 if it is not known well enough. */
static double overlap_factor(struct stint *stints, size_t count)
{
    double least = 0, most = 0, sum = 0;
    qsort(stints, count, sizeof *stints, compare_beginnings);
    for (size_t next = 0; next < count;) {
        struct stint together = {.begin = stints[next].begin, .end = stints[next].begin};
        double longest = 0, pauses = 0;
        do {
            join(&together, &stints[next]);
            longest = fmax(longest, stints[next].length);
            pauses += stints[next].end - stints[next].begin - stints[next].length;
        } while (++next < count && stints[next].begin < together.end);
        double elapsed = together.end - together.begin;
        least += fmax(fmax(longest, together.on_cpu), elapsed - pauses);
        most += fmin(together.length, elapsed);
        sum += together.length;
    }
    if (sum > 0 && !stints->is_marker)
        return fmin(least, most) / sum;
    return sum > 0 && most <= CLOSE_BOUNDS * least ? (least + most) / 2 / sum : 0;
}

static void set_spans(const struct keyset *keys, const double *factors, const struct result *result,
                      const struct result_place *place)
{
    for (const struct result_row *row = place->rows; row < place->rows + place->row_count; row++) {
        struct crowd_key key = {place->cpu, result->paths[row->path].region, row->group};
        long number = keyset_find(keys, &key, sizeof key);
        if (number >= 0)
            row->values[ROW_TIME].span = (float)(row->values[ROW_TIME].number * factors[number]);
    }
}

int crowds_set_spans(struct crowds *crowds, const struct result *result, struct result_rank *rank,
                     struct error *err)
{
    if (crowds->count == 0)
        return 0;
    join_paths(crowds);
    struct stint *stints = crowds->stints;
    struct keyset keys = {0};
    double *factors = calloc(crowds->count, sizeof *factors);
    long number = factors ? 0 : -1;
    bool is_crowded = false;
    for (size_t first = 0, end = 0; first < crowds->count && number >= 0; first = end) {
        struct crowd_key key = stints[first].key;
        while (end < crowds->count && memcmp(&stints[end].key, &key, sizeof key) == 0)
            end++;
        is_crowded |= end - first > 1;
        if ((number = keyset_add(&keys, &key, sizeof key)) >= 0)
            factors[number] = end - first > 1 ? overlap_factor(stints + first, end - first) : 1;
    }
    for (size_t i = 0; i < rank->place_count && is_crowded && number >= 0; i++)
        set_spans(&keys, factors, result, &rank->places[i]);
    keyset_clear(&keys);
    free(factors);
    return number < 0 ? error_no_memory(err) : 0;
}

void crowds_clear(struct crowds *crowds)
{
    free(crowds->stints);
    *crowds = (struct crowds){0};
}
