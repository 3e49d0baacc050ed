#include "bench/workgroup.h"

#include "base/array.h"
#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_SIZE 1e18

/* Cuts `text` at each colon. Returns the number of fields, which may exceed `most`. */
static size_t split_fields(char *text, char *fields[], size_t most)
{
    size_t count = 0;
    for (char *field; (field = strsep(&text, ":")); count++)
        if (count < most)
            fields[count] = field;
    return count;
}

static int parse_size(char *text, uint64_t *bytes, struct error *err)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"B", 1},        {"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9},    {"TB", 1e12},
                 {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};
    char *unit = text + strspn(text, "0123456789.");
    for (size_t i = 0; unit > text && i < ARRAY_LENGTH(units); i++) {
        if (strcasecmp(unit, units[i].name) != 0)
            continue;
        double number;
        *unit = '\0';
        if (number_parse_real(text, &number, err) < 0)
            return -1;
        if (number * units[i].bytes > LARGEST_SIZE)
            return error_set(err, "the working set is larger than any memory");
        *bytes = (uint64_t)(number * units[i].bytes + 0.5);
        return 0;
    }
    return error_set(err, "'%s' is not a size such as 16kB, 1.5GB or 32MiB", text);
}

static const struct domain *find_domain(const struct topology *topology, const char *tag,
                                        struct error *err)
{
    const struct domain *domain = topology_domain(topology, tag);
    if (!domain)
        return error_null(err, "there is no domain '%s'; likwid-bench -p lists them", tag);
    if (!domain->compact.count)
        return error_null(err, "domain %s has no CPU that this process may use", tag);
    return domain;
}

/* `numbers` are the threads, chunk and stride, as far as they are given. */
static int choose_cpus(struct workgroup *group, char *const numbers[], size_t count,
                       struct error *err)
{
    static const char *const meanings[] = {"threads", "chunk", "stride"};
    const struct cpulist *all = &group->domain->compact;
    long values[] = {(long)all->count, 1, 1};
    for (size_t i = 0; i < count; i++)
        if (number_parse_integer(numbers[i], 1, WORKGROUP_MOST_THREADS, &values[i], err) < 0)
            return error_context(err, "%s", meanings[i]);
    long threads = values[0], chunk = values[1], stride = values[2];
    for (long i = 0; i < threads; i++)
        if (cpulist_add(&group->cpus, all->ids[(i / chunk * stride + i % chunk) % all->count], err))
            return -1;
    return 0;
}

static int place_stream(struct workgroup *group, char *text, const struct kernel *kernel,
                        const struct topology *topology, struct error *err)
{
    char *fields[3];
    size_t count = split_fields(text, fields, ARRAY_LENGTH(fields));
    if (count < 2 || count > 3)
        return error_set(err, "a stream is placed as STREAM:DOMAIN[:OFFSET]");
    long stream, offset = 0;
    if (number_parse_integer(fields[0], 0, kernel->streams - 1, &stream, err) < 0)
        return error_context(err, "stream of %s", kernel->name);
    if (count == 3 && number_parse_integer(fields[2], 0, INT32_MAX, &offset, err) < 0)
        return error_context(err, "offset");
    if (offset % kernel->lanes)
        return error_set(err, "%s needs an offset that is a multiple of %d elements", kernel->name,
                         kernel->lanes);
    struct stream_place *place = &group->streams[stream];
    if (place->domain)
        return error_set(err, "stream %ld is placed twice", stream);
    *place = (struct stream_place){find_domain(topology, fields[1], err), offset};
    return place->domain ? 0 : -1;
}

static int parse(struct workgroup *group, char *text, const struct kernel *kernel,
                 const struct topology *topology, struct strlist *notes, struct error *err)
{
    char *fields[5];
    size_t count = split_fields(strsep(&text, "-"), fields, ARRAY_LENGTH(fields));
    if (count != 2 && count != 3 && count != 5)
        return error_set(err, "expected DOMAIN:SIZE[:THREADS[:CHUNK:STRIDE]], such as S0:1GB:4");
    uint64_t bytes;
    group->domain = find_domain(topology, fields[0], err);
    if (!group->domain || parse_size(fields[1], &bytes, err) < 0 ||
        choose_cpus(group, fields + 2, count - 2, err) < 0)
        return -1;
    while (text)
        if (place_stream(group, strsep(&text, ","), kernel, topology, err) < 0)
            return -1;

    workgroup_fit(group, kernel, bytes);
    if (!group->elements)
        return error_set(err, "%s needs at least %zu bytes for %zu thread(s)", kernel->name,
                         group->cpus.count * kernel->stride * kernel->element_size *
                             kernel->streams,
                         group->cpus.count);
    uint64_t used = workgroup_stream_bytes(group, kernel) * kernel->streams;
    if (bytes - used > bytes / 20)
        strlist_add_once(notes,
                         "using %" PRIu64 " of %" PRIu64
                         " bytes: each thread needs a multiple of the loop stride, %d elements",
                         used, bytes, kernel->stride);
    return 0;
}

int workgroup_parse(struct workgroup *group, const char *text, const struct kernel *kernel,
                    const struct topology *topology, struct strlist *notes, struct error *err)
{
    char *copy = strdup(text);
    if (!copy)
        return error_no_memory(err);
    int status = parse(group, copy, kernel, topology, notes, err);
    free(copy);
    return status < 0 ? error_context(err, "work group '%.200s'", text) : 0;
}

void workgroup_fit(struct workgroup *group, const struct kernel *kernel, uint64_t bytes)
{
    uint64_t elements = bytes / kernel->streams / kernel->element_size / group->cpus.count;
    group->elements = elements - elements % kernel->stride;
}

uint64_t workgroup_stream_bytes(const struct workgroup *group, const struct kernel *kernel)
{
    return group->elements * group->cpus.count * kernel->element_size;
}

void workgroup_clear(struct workgroup *group)
{
    cpulist_clear(&group->cpus);
}
