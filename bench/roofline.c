#include "bench/roofline.h"

#include "base/array.h"
#include "bench/levels.h"
#include "bench/sharing.h"
#include "bench/streams.h"

#include <stdlib.h>

enum { MOST_CANDIDATES = 4, PEAK_BYTES = 4096, TRIES = 4 };

/* One ceiling: the best that any of its candidates reaches. */
struct contest {
    char name[8];
    bool bandwidth;
    uint64_t bytes; /* for each CPU */
    const struct kernel *candidates[MOST_CANDIDATES];
    const struct kernel *winner;
    double rate;
};

static int try_kernel(const struct roofline *roofline, struct contest *contest,
                      const struct kernel *kernel, struct error *err)
{
    struct workgroup group = {.cpus = *roofline->cpus, .local = true};
    workgroup_fit(&group, kernel, contest->bytes * group.cpus.count);
    if (!group.elements)
        return 0;
    struct run_order order = {roofline->topology, kernel, &group, 1, 1, roofline->seconds};
    struct run_outcome outcome;
    roofline->progress(contest->name, kernel->name);
    struct sharing sharing;
    if (sharing_run(&order, TRIES, &outcome, &sharing, err) < 0)
        return -1;
    free(outcome.threads);
    if (sharing.found)
        return error_set(
            err,
            "no ceiling for %s in %d tries, since %s. Nothing is saved: stop the other "
            "work, or choose idle CPUs with -c",
            contest->name, TRIES, sharing.cause);
    struct kernel_work work = outcome.work;
    uint64_t amount = contest->bandwidth ? work.bytes : work.flops;
    if ((double)amount / outcome.seconds > contest->rate) {
        contest->rate = (double)amount / outcome.seconds;
        contest->winner = kernel;
    }
    return 0;
}

static int record(const struct contest *contest, size_t cpu_count, struct result *result,
                  struct table *table, struct error *err)
{
    int32_t name = result_text(result, contest->name, err);
    int32_t kernel = result_text(result, contest->winner->name, err);
    struct result_ceiling ceiling = {name, kernel, contest->bandwidth, contest->rate,
                                     (int)cpu_count};
    if (name < 0 || kernel < 0 || ARRAY_PUSH(result->ceilings, result->ceiling_count, ceiling) < 0)
        return error_no_memory(err);

    table_row(table);
    table_label(table, "%s", contest->name);
    table_figure(table, "%.2f", contest->rate / 1e6);
    table_label(table, contest->bandwidth ? "MByte/s" : "MFlops/s");
    table_label(table, "%s", contest->winner->name);
    table_number(table, cpu_count);
    table_number(table, contest->bytes);
    return 0;
}

static int hold(const struct roofline *roofline, struct contest *contest, struct result *result,
                struct table *table, struct error *err)
{
    for (size_t i = 0; i < MOST_CANDIDATES && contest->candidates[i]; i++)
        if (try_kernel(roofline, contest, contest->candidates[i], err) < 0)
            return -1;
    if (contest->winner)
        return record(contest, roofline->cpus->count, result, table, err);
    strlist_addf(&result->notes, "no ceiling for %s: no working set fits it", contest->name);
    return 0;
}

static struct contest peak_contest(int element_size)
{
    const struct kernel *kernel = kernel_widest("peakflops", element_size, false);
    /* Twice, because the first also brings the cores up to speed. */
    struct contest contest = {.bytes = PEAK_BYTES, .candidates = {kernel, kernel}};
    snprintf(contest.name, sizeof contest.name, element_size == sizeof(double) ? "DP" : "SP");
    return contest;
}

/* Which mix of loads and stores moves most differs between processors. */
static struct contest level_contest(const struct roofline *roofline, int level)
{
    static const char *const families[MOST_CANDIDATES] = {"load", "update", "copy", "stream"};
    struct contest contest = {"Memory", .bandwidth = true};
    if (level != LEVEL_MEMORY)
        snprintf(contest.name, sizeof contest.name, "L%c", '0' + level);
    contest.bytes =
        level_working_set(roofline->topology, roofline->cpus, level, streams_available_memory());
    for (size_t i = 0; i < MOST_CANDIDATES; i++) {
        const struct kernel *cached = kernel_widest(families[i], sizeof(double), false);
        const struct kernel *direct = kernel_widest(families[i], sizeof(double), true);
        contest.candidates[i] = level == LEVEL_MEMORY && direct && direct->stores ? direct : cached;
    }
    return contest;
}

int roofline_measure(const struct roofline *roofline, struct result *result, struct table *table,
                     struct error *err)
{
    table_heading(table, "Ceiling", "Rate", "Unit", "Kernel", "Threads", "Size per thread (Byte)");

    struct contest contests[LEVEL_MOST_CACHES + 3] = {peak_contest(sizeof(double)),
                                                      peak_contest(sizeof(float))};
    size_t count = 2;
    for (int level = 1; level <= LEVEL_MOST_CACHES; level++)
        if (topology_cache(roofline->topology, roofline->cpus->ids[0], level))
            contests[count++] = level_contest(roofline, level);
    if (count == 2)
        strlist_add(&result->notes,
                    "no ceilings for the caches: the system does not describe them");
    contests[count++] = level_contest(roofline, LEVEL_MEMORY);
    for (size_t i = 0; i < count; i++)
        if (hold(roofline, &contests[i], result, table, err) < 0)
            return -1;
    return 0;
}
