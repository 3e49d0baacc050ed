/*
 * Without an argument, checks pinning against the kernel's masks. With one, places memory on the
 * last NUMA node in that way, and prints what the kernel says of it.
 */
#include "expect.h"

#include <sched.h>

static int allowed_count(void)
{
    cpu_set_t mask;
    EXPECT(sched_getaffinity(0, sizeof mask, &mask) == 0);
    return CPU_COUNT(&mask);
}

static void pin(void)
{
    int cpus[2], found[2], count = cpustr_to_cpulist("N", cpus, 2), last = cpus[count - 1];
    affinity_pinThread(last);
    EXPECT(allowed_count() == 1 && sched_getcpu() == last);
    EXPECT(affinity_threadGetProcessorId() == last && affinity_processGetProcessorId() == last);
    affinity_pinProcesses(count, cpus);
    EXPECT(allowed_count() == count);
    affinity_pinProcess(cpus[0]);
    affinity_pinProcess(-1);
    EXPECT(allowed_count() == 1 && sched_getcpu() == cpus[0]);
    EXPECT(sockstr_to_socklist("9999,0", found, 2) == 1 && found[0] == 0);
    EXPECT(nodestr_to_nodelist("0,0,0", found, 2) == 2 && nodestr_to_nodelist("x", found, 2) < 0);
    numa_membind(found, sizeof found, 9999);
    memsweep_threadGroup((int[]){last, last}, 2);
    memsweep_domain(9999);
}

static void place(const char *way)
{
    enum { SIZE = 1 << 20 };
    char line[512], start[32];
    NumaTopology_t numa = get_numaTopology();
    const NumaNode *last = &numa->nodes[numa->numberOfNodes - 1];
    int cpus[] = {(int)last->processors[0], (int)numa->nodes[0].processors[0]};
    char *area = mmap(NULL, SIZE, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    affinity_pinThread(cpus[1]);
    if (strcmp(way, "range") == 0)
        numa_membind(area, SIZE, (int)last->id);
    else if (strcmp(way, "bind") == 0)
        numa_setMembind(cpus, 1);
    else
        numa_setInterleaved(cpus, 2);
    memset(area, 1, SIZE);
    snprintf(start, sizeof start, "%lx ", (unsigned long)area);
    FILE *maps = fopen("/proc/self/numa_maps", "r");
    while (fgets(line, sizeof line, maps))
        if (strncmp(line, start, strlen(start)) == 0)
            fputs(line, stdout);
    fclose(maps);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        place(argv[1]);
    else
        pin();
    return 0;
}
