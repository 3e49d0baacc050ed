#include "report/command/runs.h"

#include "base/keyed.h"

void input_runs_begin_source(struct input_runs *runs)
{
    keyset_clear(&runs->repeats);
    runs->repeat_count = 0;
}

static bool is_in_source(const struct input_runs *runs, size_t run)
{
    for (size_t i = 0; i < runs->repeat_count; i++)
        if (runs->run_of_repeat[i] == run)
            return true;
    return false;
}

/*
 * Ranks that were measured one by one have identities of their own, so a different one excludes
 * nothing. Without a job's size, only the order of the inputs tells which ranks belong together.
 */
static size_t find_run_lacking(const struct input_runs *runs, int rank,
                               const struct rank_origin *origin)
{
    size_t found = runs->count;
    for (size_t i = 0; i < runs->count; i++) {
        const struct input_run *run = &runs->items[i];
        if (run->facts.job_size != origin->job_size || run->id.job != origin->id.job ||
            rank_set_has(&run->ranks, rank) || is_in_source(runs, i))
            continue;
        if (run->id.started && run_id_equal(run->id, origin->id))
            return i;
        /* One launch that knew its size and had an identity is a run of its own. */
        if (run->id.size && run->id.origin == origin->id.origin)
            continue;
        if (found == runs->count ||
            (!origin->job_size && !runs->repeat_count && runs->items[found].source != run->source))
            found = i;
    }
    return found;
}

static long begin_part(struct input_runs *runs, const struct result_rank *rank,
                       const struct rank_origin *origin)
{
    size_t run = find_run_lacking(runs, rank->rank, origin);
    size_t series = runs->repeat_count ? runs->items[runs->run_of_repeat[0]].facts.series : run;
    if (run == runs->count &&
        ARRAY_PUSH(runs->items, runs->count,
                   {{origin->job_size, series}, origin->id, origin->source}) < 0)
        return -1;
    size_t *slot =
        KEYED_ELEMENT(&runs->repeats, rank->repeat, runs->run_of_repeat, runs->repeat_count);
    return slot ? (long)(*slot = run) : -1;
}

int input_runs_place(struct input_runs *runs, struct result_rank *rank,
                     const struct rank_origin *origin, struct error *err)
{
    long known = keyset_find(&runs->repeats, &rank->repeat, sizeof rank->repeat);
    long run = known < 0 ? -1 : (long)runs->run_of_repeat[known];
    /* Run files that were joined into one give a rank again. */
    if (run >= 0 && !origin->is_one_run && rank_set_has(&runs->items[run].ranks, rank->rank)) {
        input_runs_begin_source(runs);
        run = -1;
    }
    if (run < 0 && (run = begin_part(runs, rank, origin)) < 0)
        return error_no_memory(err);
    struct run_facts *facts = &runs->items[run].facts;
    facts->job_size = origin->job_size > facts->job_size ? origin->job_size : facts->job_size;
    rank->repeat = (int)run;
    return rank_set_add(&runs->items[run].ranks, (struct rank_range){rank->rank, rank->rank}) < 0
               ? error_no_memory(err)
               : 0;
}

void input_runs_clear(struct input_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        rank_set_clear(&runs->items[i].ranks);
    free(runs->items);
    free(runs->run_of_repeat);
    keyset_clear(&runs->repeats);
    *runs = (struct input_runs){0};
}
