#include "runtime/plugin/result_file.h"

#include "base/array.h"
#include "base/escape.h"
#include "base/number.h"
#include "base/output.h"
#include "result/flat.h"
#include "result/metrics.h"

#include <stdlib.h>

struct line {
    long id; /* of the region and group */
    int cpu;
    size_t thread;
    const struct total *total;
};

struct contents {
    struct totals *threads;
    size_t thread_count;
    struct keyset regions;
    struct line *lines;
    size_t line_count;
};

static int add_thread(struct contents *contents, const struct result *result,
                      const struct result_place *place, const struct cpulist *cpus,
                      struct error *err)
{
    struct totals *totals = ARRAY_APPEND(contents->threads, contents->thread_count);
    if (!totals)
        return error_no_memory(err);
    if (totals_by_region(totals, result, place, err) < 0)
        return -1;
    size_t thread = contents->thread_count - 1;
    int cpu =
        place->cpu == RESULT_NONE && cpus->count ? cpus->ids[thread % cpus->count] : place->cpu;
    for (const struct total *total = totals->items; total < totals->items + totals->count;
         total++) {
        if (result->regions[total->region].kind != REGION_MARKER || total->calls == 0)
            continue;
        int32_t key[] = {total->region, total->group};
        long id = keyset_add(&contents->regions, key, sizeof key);
        struct line *line = id < 0 ? NULL : ARRAY_APPEND(contents->lines, contents->line_count);
        if (!line)
            return error_no_memory(err);
        *line = (struct line){id, cpu, thread, total};
    }
    return 0;
}

static int compare_lines(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->thread > b->thread) - (a->thread < b->thread);
}

/* Whether a shared count covers another time than the line's own. */
static bool has_other_span(const struct total *total, size_t events)
{
    long double own = total->inclusive[ROW_TIME].number;
    for (size_t i = 0; i < events; i++) {
        float span = total->inclusive[ROW_EVENTS + i].span;
        if (span > 0 && fabsl(span - own) > own / 100)
            return true;
    }
    return false;
}

static void write_line(const struct line *line, const struct result *result, FILE *out)
{
    const struct total *total = line->total;
    size_t events = result->groups[total->group].event_count;
    fprintf(out, "%ld %d %d %llu %.9Le %zu", line->id, total->group, line->cpu,
            (unsigned long long)total->calls, value_number(total->inclusive[ROW_TIME]), events);
    for (size_t i = 0; i < events; i++)
        fprintf(
            out, " %.16Le",
            value_number(metrics_shown_event(&result->groups[total->group], total->inclusive, i)));
    for (size_t i = has_other_span(total, events) ? 0 : events; i < events; i++)
        fprintf(out, " %.6e", total->inclusive[ROW_EVENTS + i].span);
    putc('\n', out);
}

static int write_contents(struct contents *contents, const struct result *result, size_t threads,
                          const char *path, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    locale_t former = uselocale(number_locale());
    fprintf(output.stream, "%zu %zu %zu\n", threads, contents->regions.count, result->group_count);
    for (size_t id = 0; id < contents->regions.count; id++) {
        const int32_t *key = keyset_key(&contents->regions, id);
        fprintf(output.stream, "%zu:", id);
        escape_terminal(output.stream, result->regions[key[0]].name);
        fprintf(output.stream, "-%d\n", key[1]);
    }
    if (contents->line_count > 1)
        qsort(contents->lines, contents->line_count, sizeof *contents->lines, compare_lines);
    for (size_t i = 0; i < contents->line_count; i++)
        write_line(&contents->lines[i], result, output.stream);
    uselocale(former);
    return output_commit(&output, err);
}

int result_file_write(const struct result *result, const struct cpulist *cpus, const char *path,
                      struct error *err)
{
    struct contents contents = {0};
    int status = 0;
    for (size_t rank = 0; rank < result->rank_count; rank++)
        for (size_t i = 0; status == 0 && i < result->ranks[rank].place_count; i++)
            status = add_thread(&contents, result, &result->ranks[rank].places[i], cpus, err);
    size_t threads = contents.thread_count > cpus->count ? contents.thread_count : cpus->count;
    if (status == 0)
        status = write_contents(&contents, result, threads, path, err);
    for (size_t i = 0; i < contents.thread_count; i++)
        totals_clear(&contents.threads[i]);
    free(contents.threads);
    free(contents.lines);
    keyset_clear(&contents.regions);
    return status;
}
