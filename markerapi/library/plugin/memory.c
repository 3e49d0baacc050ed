/* Placing memory on NUMA nodes, and sweeping them. */
#include "base/install.h"
#include "base/text.h"
#include "launch/helper.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/host.h"
#include "topology/binding.h"

#include <stdio.h>
#include <unistd.h>

/* The caller's array, not to be changed. */
static struct cpulist borrowed(const int *cpus, int count)
{
    return (struct cpulist){(int *)cpus, cpus && count > 0 ? (size_t)count : 0};
}

static void set_policy(struct cpulist cpus, enum memory_policy policy)
{
    struct error err;
    const struct library_host *host = host_acquire(HOST_NUMA);
    if (host && bind_memory_policy(host->topology, &cpus, policy, &err) < 0)
        library_fail(&err);
}

void numa_setInterleaved(const int *processorList, int numberOfProcessors)
{
    set_policy(borrowed(processorList, numberOfProcessors), MEMORY_INTERLEAVE);
}

void numa_setMembind(const int *processorList, int numberOfProcessors)
{
    set_policy(borrowed(processorList, numberOfProcessors), MEMORY_BIND);
}

void numa_membind(void *ptr, size_t size, int domainId)
{
    struct error err;
    const struct library_host *host = host_acquire(HOST_NUMA);
    if (host && bind_memory_to_node(host->topology, domainId, ptr, size, &err) < 0)
        library_fail_once(&err);
}

/*
 * The command does the work: should memory run out, the kernel ends it and not the program. It gets
 * no preload library, and all CPUs of the cpuset, however narrowly the caller is pinned.
 */
static void sweep(const struct cpulist *domains)
{
    char program[PATH_MAX];
    struct error err;
    pid_t pid;
    if (install_path(program, INSTALL_BIN, "likwid-memsweeper", &err) < 0) {
        library_fail(&err);
        return;
    }
    SCOPED_FREE char *list = cpulist_join(domains, ",");
    char *argv[] = {program, "-c", list, NULL};
    SCOPED(strlist_clear) struct strlist variables = {0};
    strlist_add(&variables, "LIKWID_IGNORE_CPUSET=1");
    for (char **variable = environ; variable && *variable; variable++)
        if (!text_starts_with(*variable, "LD_PRELOAD="))
            strlist_add(&variables, *variable);
    bool silent = library_settings().silent;
    int streams[] = {HELPER_NOTHING, HELPER_NOTHING, silent ? HELPER_NOTHING : HELPER_OURS};
    int failure = list && !variables.failed
                      ? helper_start_with(&pid, argv, variables.items, streams, false)
                      : ENOMEM;
    if (failure)
        library_say("cannot start %s: %s", program, strerror(failure));
    else if (helper_wait(pid) > 0 && silent)
        library_say("the sweep failed; 'likwid-memsweeper -c %s' says why", list);
}

void memsweep_domain(int domainId)
{
    sweep(&(struct cpulist){&domainId, 1});
}

void memsweep_threadGroup(const int *processorList, int numberOfProcessors)
{
    SCOPED(cpulist_clear) struct cpulist domains = {0};
    struct cpulist cpus = borrowed(processorList, numberOfProcessors);
    struct error err;
    const struct library_host *host = host_acquire(HOST_NUMA);
    for (size_t i = 0; host && i < cpus.count; i++) {
        const struct cpu *cpu = topology_cpu(host->topology, cpus.ids[i]);
        if (!cpu)
            library_say("CPU %d does not exist or is offline", cpus.ids[i]);
        else if (cpu->numa >= 0 && cpulist_find(&domains, cpu->numa) < 0 &&
                 cpulist_add(&domains, cpu->numa, &err) < 0)
            library_fail(&err);
    }
    if (domains.count)
        sweep(&domains);
}
