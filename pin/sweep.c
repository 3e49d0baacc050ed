#include "pin/sweep.h"

#include "pin/memory_limit.h"
#include "topology/binding.h"
#include "topology/readings.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MEGABYTE = 1 << 20,
    STEP = 32 * MEGABYTE,
    RESERVE = 64 * MEGABYTE, /* left alone, beside a share of the node */
    RESERVE_SHARE = 32,
    CACHE_LINE = 64,
    CACHE_FILLS = 2, /* replacement is not strictly least recently used */
};

/* What the node can give without swapping, or -1. */
static int64_t spare_bytes(const struct topology *topology, const struct numa_node *node)
{
    struct node_memory memory;
    if (topology_node_memory(topology, node, &memory) < 0)
        return -1;
    return memory.free + memory.file_cache - RESERVE - (int64_t)node->size / RESERVE_SHARE;
}

/* The pages stay until the process ends. */
static volatile char *occupy(const struct topology *topology, const struct numa_node *node,
                             size_t size, struct error *err)
{
    char *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) {
        error_system(err, errno, "cannot allocate memory");
        return NULL;
    }
    if (bind_memory_area(topology, &node->cpus, area, size, err) < 0)
        return NULL;
    madvise(area, size, MADV_HUGEPAGE);
    for (size_t i = 0, page = (size_t)getpagesize(); i < size; i += page)
        ((volatile char *)area)[i] = 1;
    return area;
}

/* In steps, since other programs may take memory meanwhile. */
static int fill_memory(const struct topology *topology, const struct numa_node *node, int64_t bytes,
                       struct error *err)
{
    for (; bytes >= STEP && spare_bytes(topology, node) >= STEP; bytes -= STEP)
        if (!occupy(topology, node, STEP, err))
            return -1;
    return 0;
}

/* An available CPU of the node from which to sweep the cache, or -1 if it is not a last level. */
static int cpu_behind(const struct topology *topology, const struct numa_node *node,
                      const struct cache *cache)
{
    for (size_t i = 0; i < cache->cpus.count; i++) {
        const struct cpu *cpu = topology_cpu(topology, cache->cpus.ids[i]);
        if (cpu->available && cpu->numa == node->domain)
            return topology_cache(topology, cpu->id, cache->level + 1) ? -1 : cpu->id;
    }
    return -1;
}

static size_t cache_sweep_size(const struct topology *topology)
{
    size_t size = MEGABYTE;
    for (size_t i = 0; i < topology->cache_count; i++)
        if (topology->caches[i].size > size)
            size = topology->caches[i].size;
    return CACHE_FILLS * size;
}

static int sweep(const struct topology *topology, const struct numa_node *node, int64_t bytes,
                 struct error *err)
{
    size_t size = cache_sweep_size(topology);
    const volatile char *lines = occupy(topology, node, size, err);
    if (!lines || fill_memory(topology, node, bytes - (int64_t)size, err) < 0)
        return -1;
    for (size_t i = 0; i < topology->cache_count; i++) {
        int cpu = cpu_behind(topology, node, &topology->caches[i]);
        if (cpu >= 0 && bind_thread_to_cpu(topology, cpu, err) < 0)
            return -1;
        /* Reading leaves clean lines, which the program will not have to write back. */
        for (size_t offset = 0; cpu >= 0 && offset < size; offset += CACHE_LINE)
            (void)lines[offset];
    }
    return 0;
}

static void offer_to_oom_killer(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

/* Should memory run out after all, the kernel ends this child and no other program. */
static int sweep_in_child(const struct topology *topology, const struct numa_node *node,
                          int64_t bytes, struct error *err)
{
    struct error *outcome =
        mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcome == MAP_FAILED)
        return error_no_memory(err);
    error_format(outcome, 0, "the sweep was killed, probably for lack of memory");
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        offer_to_oom_killer();
        if (sweep(topology, node, bytes, outcome) == 0)
            outcome->message[0] = '\0';
        _exit(EXIT_SUCCESS);
    }
    if (pid < 0)
        error_format(outcome, errno, "cannot start a process");
    else
        waitpid(pid, NULL, 0);
    *err = *outcome;
    munmap(outcome, sizeof *outcome);
    return err->message[0] ? -1 : 0;
}

int sweep_node(const struct topology *topology, const struct numa_node *node, struct strlist *notes,
               struct error *err)
{
    struct node_memory before, after;
    if (!topology->is_this_system)
        return error_set(err, "cannot sweep a machine that is only described; unset HWLOC_XMLFILE "
                              "and HWLOC_SYNTHETIC to sweep this one");
    if (topology_node_memory(topology, node, &before) < 0)
        return error_set(err, "cannot sweep M%d: its free memory is not known", node->domain);
    int64_t bytes = spare_bytes(topology, node), room = memory_limit_room() / 8 * 7;
    if (sweep_in_child(topology, node, bytes < room ? bytes : room, err) < 0)
        return error_context(err, "cannot sweep M%d", node->domain);
    if (topology_node_memory(topology, node, &after) == 0)
        strlist_addf(notes, "swept M%d (node %d): its file cache went from %ld MB to %ld MB%s",
                     node->domain, node->id, (long)(before.file_cache / MEGABYTE),
                     (long)(after.file_cache / MEGABYTE),
                     bytes > room ? "; the cgroup's memory limit cut the sweep short" : "");
    return 0;
}
