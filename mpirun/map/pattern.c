#include "mpirun/map/pattern.h"

#include "base/number.h"
#include "topology/cpulist.h"

#include <stdlib.h>
#include <string.h>

/* Splits at `separator`, and refuses an empty part. */
static int split(struct strlist *parts, const char *text, char separator, struct error *err)
{
    size_t expected = 1;
    for (const char *at = text; *at; at++)
        expected += *at == separator;
    if (strlist_split(parts, text, (char[]){separator, '\0'}) < 0)
        return error_no_memory(err);
    return parts->count == expected ? 0 : error_set(err, "a part is empty");
}

static int parse_count(const char *text, long *count, struct error *err)
{
    return number_parse_integer(text, 1, CPULIST_LIMIT, count, err);
}

/* "N", "N:close" or "N:spread". */
static int parse_ordered(const char *option, const char *text, long *count, struct pattern *pattern,
                         struct error *err)
{
    SCOPED(strlist_clear) struct strlist parts = {0};
    int status = split(&parts, text, ':', err) < 0 ? -1 : parse_count(parts.items[0], count, err);
    if (status == 0 && parts.count > 1) {
        const char *order = strchr(text, ':') + 1;
        if (strcmp(order, "close") == 0)
            pattern->close = true;
        else if (strcmp(order, "spread") != 0)
            status = error_set(err, "the order is close or spread");
    }
    return status < 0 ? error_context(err, "%s %.100s", option, text) : 0;
}

/* "TYPE:RANKS" or "TYPE:RANKS:THREADS". */
static int parse_per_domain(struct pattern *pattern, const char *text, struct error *err)
{
    SCOPED(strlist_clear) struct strlist parts = {0};
    int status = split(&parts, text, ':', err);
    if (status == 0 &&
        (parts.count < 2 || parts.count > 3 || text[1] != ':' || !strchr("NSDCM", text[0])))
        status = error_set(err, "expected TYPE:RANKS[:THREADS], the type being N, S, D, C or M");
    if (status == 0)
        status = parse_count(parts.items[1], &pattern->per_domain, err);
    if (status == 0 && parts.count == 3)
        status = parse_count(parts.items[2], &pattern->threads, err);
    if (status == 0 && pattern->per_domain > CPULIST_LIMIT / pattern->threads)
        status = error_set(err, "that is more than %d threads in a domain", CPULIST_LIMIT);
    pattern->domain_type = text[0];
    return status < 0 ? error_context(err, "-nperdomain %.100s", text) : 0;
}

static int parse_regular(struct pattern *pattern, const struct pattern_options *options,
                         struct strlist *notes, struct error *err)
{
    if (options->threads &&
        parse_ordered("-t", options->threads, &pattern->threads, pattern, err) < 0)
        return -1;
    if (options->distance &&
        parse_ordered("-dist", options->distance, &pattern->stride, pattern, err) < 0)
        return -1;
    long asked = pattern->threads;
    if (options->per_domain && parse_per_domain(pattern, options->per_domain, err) < 0)
        return -1;
    if (options->threads && pattern->threads != asked)
        strlist_addf(notes, "the thread count of -nperdomain %s replaces that of -t",
                     options->per_domain);
    if (pattern->stride < pattern->threads)
        pattern->stride = pattern->threads;

    if (pattern->thread_limit && pattern->thread_limit < pattern->threads)
        strlist_addf(notes, "OMP_NUM_THREADS is %ld, so each rank uses only %ld of its %ld CPUs",
                     pattern->thread_limit, pattern->thread_limit, pattern->threads);
    return 0;
}

int pattern_parse(struct pattern *pattern, const struct pattern_options *options,
                  const char *omp_threads, struct strlist *notes, struct error *err)
{
    long limit = omp_threads ? strtol(omp_threads, NULL, 10) : 0;
    *pattern = (struct pattern){.domain_type = 'N',
                                .threads = 1,
                                .stride = 1,
                                .thread_limit = limit > 0 ? limit : 0,
                                .oversubscribe = options->oversubscribe};
    if (!options->pin)
        return parse_regular(pattern, options, notes, err);
    if (options->per_domain || options->threads || options->distance)
        strlist_add(notes, "-pin replaces -nperdomain, -t and -dist");
    if (split(&pattern->pins, options->pin, '_', err) < 0)
        return error_context(err, "-pin %.100s", options->pin);
    return 0;
}

void pattern_clear(struct pattern *pattern)
{
    strlist_clear(&pattern->pins);
}
