/* The measurements of a result: ranks with their places, rows and intervals. */
#include "base/array.h"
#include "result/result.h"

#include <stdlib.h>
#include <string.h>

static void *no_memory(struct error *err)
{
    error_format(err, 0, "out of memory");
    return NULL;
}

struct result_rank *result_add_rank(struct result *result, int rank, const char *host,
                                    int32_t machine, struct error *err)
{
    int32_t name = result_text(result, host, err);
    struct result_rank *added = name < 0 ? NULL : ARRAY_APPEND(result->ranks, result->rank_count);
    if (!added)
        return no_memory(err);
    *added = (struct result_rank){
        .rank = rank, .host = name, .machine = machine, .exit_status = RESULT_NONE};
    return added;
}

struct result_place *result_add_place(struct result_rank *rank, enum place_kind kind, int cpu,
                                      int thread, struct error *err)
{
    struct result_place *place = ARRAY_APPEND(rank->places, rank->place_count);
    if (!place)
        return no_memory(err);
    *place = (struct result_place){.kind = kind, .cpu = cpu, .thread = thread};
    return place;
}

struct result_row *result_add_row(const struct result *result, struct result_place *place,
                                  int32_t path, int32_t group, struct error *err)
{
    size_t count = result_value_count(result, group);
    struct value *values = calloc(place->partial_paths ? 2 * count : count, sizeof *values);
    struct result_row *row = values ? ARRAY_APPEND(place->rows, place->row_count) : NULL;
    if (!row) {
        free(values);
        return no_memory(err);
    }
    *row = (struct result_row){.path = path,
                               .group = group,
                               .values = values,
                               .exclusive = place->partial_paths ? values + count : NULL};
    return row;
}

struct result_interval *result_add_interval(const struct result *result, struct result_rank *rank,
                                            int32_t group, double end, struct error *err)
{
    struct value *values =
        calloc(rank->place_count * result_value_count(result, group) + 1, sizeof *values);
    struct result_interval *interval =
        values ? ARRAY_APPEND(rank->intervals, rank->interval_count) : NULL;
    if (!interval) {
        free(values);
        return no_memory(err);
    }
    *interval = (struct result_interval){end, group, values};
    return interval;
}

int result_add_traffic(struct result_rank *rank, int peer, uint64_t count, double bytes,
                       struct error *err)
{
    if (peer < 0 || !(bytes >= 0 && bytes < 0x1p63))
        return 0;
    struct result_message *message = ARRAY_APPEND(rank->messages, rank->message_count);
    if (!message)
        return error_no_memory(err);
    *message = (struct result_message){peer, count, (uint64_t)(bytes + 0.5)};
    return 0;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct result_rank *a = left, *b = right;
    if (a->repeat != b->repeat)
        return a->repeat < b->repeat ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

void result_sort_ranks(struct result *result)
{
    if (result->rank_count)
        qsort(result->ranks, result->rank_count, sizeof *result->ranks, compare_ranks);
}

void result_add_run(struct result *result, struct run_id run)
{
    int32_t size = run.size > result->run.size ? run.size : result->run.size;
    if (!result->run.started)
        result->run = run;
    result->run.size = size;
}
