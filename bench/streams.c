#include "bench/streams.h"

#include "base/sysfs.h"
#include "pin/memory_limit.h"
#include "topology/binding.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/*
 * On each side of a stream lie spare bytes, into which a user's stencil may reach, and then a
 * fence, at which a kernel that runs on crashes before it harms other memory. Both are whole pages.
 */
enum { SPARE_BYTES = 64 << 10, FENCE_BYTES = 1 << 20, MARGIN = SPARE_BYTES + FENCE_BYTES };

uint64_t streams_available_memory(void)
{
    static const char label[] = "MemAvailable:";
    char text[512];
    const char *line = sysfs_read(text, sizeof text, "/proc/meminfo") ? NULL : strstr(text, label);
    uint64_t system = line ? strtoull(line + strlen(label), NULL, 10) * 1024 : UINT64_MAX;
    uint64_t room = (uint64_t)memory_limit_room();
    return room < system ? room : system;
}

static size_t stream_extent(const struct workgroup *group, const struct kernel *kernel, int stream)
{
    return workgroup_stream_bytes(group, kernel) +
           group->streams[stream].offset * kernel->element_size;
}

static bool lies_in_node(const struct domain *domain, const struct numa_node *node)
{
    for (size_t i = 0; domain && i < domain->compact.count; i++)
        if (cpulist_find(&node->cpus, domain->compact.ids[i]) < 0)
            return false;
    return domain != NULL;
}

/* The bytes that must lie in that node, or with NULL all bytes. */
static double demand(const struct workgroup *groups, size_t count, const struct kernel *kernel,
                     const struct numa_node *node)
{
    double bytes = 0;
    for (const struct workgroup *group = groups; group < groups + count; group++)
        for (int i = 0; i < kernel->streams; i++)
            if (!node || lies_in_node(group->streams[i].domain, node))
                bytes += (double)stream_extent(group, kernel, i);
    return bytes;
}

int streams_check_fit(const struct workgroup *groups, size_t count, const struct kernel *kernel,
                      const struct topology *topology, struct error *err)
{
    double needed = demand(groups, count, kernel, NULL);
    double available = (double)streams_available_memory();
    if (needed > available)
        return error_set(err,
                         "the working set of %.2f GB is larger than the available memory, %.2f GB",
                         needed / 1e9, available / 1e9);
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct numa_node *node = &topology->nodes[i];
        needed = demand(groups, count, kernel, node);
        if (node->domain >= 0 && node->size && needed > (double)node->size)
            return error_set(err,
                             "the %.2f GB placed in domain M%d are larger than its memory, %.2f GB",
                             needed / 1e9, node->domain, (double)node->size / 1e9);
    }
    return 0;
}

/* NULL with errno set. */
static char *map_fenced(struct streams *streams, int stream, size_t size)
{
    char *whole = mmap(NULL, size + 2 * MARGIN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED)
        return NULL;
    streams->mappings[stream] = whole;
    streams->mapped_bytes[stream] = size + 2 * MARGIN;
    if (mprotect(whole + FENCE_BYTES, size + 2 * SPARE_BYTES, PROT_READ | PROT_WRITE) < 0)
        return NULL;
    return whole + MARGIN;
}

int streams_map(struct streams *streams, const struct workgroup *group, const struct kernel *kernel,
                const struct topology *topology, struct error *err)
{
    for (int i = 0; i < kernel->streams; i++) {
        const struct stream_place *place = &group->streams[i];
        size_t size = stream_extent(group, kernel, i);
        char *area = map_fenced(streams, i, size);
        if (!area)
            return error_system(err, errno, "cannot get %zu bytes of memory for a stream", size);
        streams->starts[i] = area + place->offset * kernel->element_size;
        /* They spare TLB misses, but must not put one thread's part with another's. */
        if (!group->local || group->elements * kernel->element_size >= 4 * HUGE_PAGE)
            madvise(area, size, MADV_HUGEPAGE);
        if (place->domain && bind_memory_area(topology, &place->domain->compact, area, size, err))
            return error_context(err, "stream %d in domain %s", i, place->domain->tag);
    }
    return 0;
}

void streams_claim(const struct streams *streams, const struct workgroup *group, size_t thread,
                   const struct kernel *kernel, void *parts[static KERNEL_MOST_STREAMS])
{
    size_t part_bytes = group->elements * kernel->element_size;
    size_t own_parts = group->local ? 1 : thread == 0 ? group->cpus.count : 0;
    for (int i = 0; i < kernel->streams; i++) {
        parts[i] = streams->starts[i] + thread * part_bytes;
        for (size_t k = 0; k < own_parts; k++)
            kernel_initialise(kernel, (char *)parts[i] + k * part_bytes, group->elements);
    }
}

void streams_unmap(struct streams *streams)
{
    for (int i = 0; i < KERNEL_MOST_STREAMS; i++)
        if (streams->mappings[i])
            munmap(streams->mappings[i], streams->mapped_bytes[i]);
    *streams = (struct streams){0};
}
