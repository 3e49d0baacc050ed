#include "bench/validate/expectation.h"

#include "base/array.h"
#include "bench/levels.h"

#define EXACT 0.01
#define TRAFFIC 0.10

static const struct expectation NO_EXPECTATION;

size_t workload_list(struct workload workloads[static WORKLOAD_MOST])
{
    static const int levels[] = {2, 3, LEVEL_MEMORY};
    size_t count = 0;
    if (!kernel_find("stream"))
        return 0;
    workloads[count++] = (struct workload){kernel_find("stream"), 1};
    for (const struct kernel *kernel = kernels; kernel < kernels_end; kernel++)
        if (kernel_in_family(kernel, "peakflops") && !kernel_missing_feature(kernel))
            workloads[count++] = (struct workload){kernel, 1};
    /* Neither stores to a line that it has not loaded, so write-allocate does not blur the sums. */
    for (size_t i = 0; i < ARRAY_LENGTH(levels); i++) {
        workloads[count++] = (struct workload){kernel_widest("load", 8, false), levels[i]};
        workloads[count++] = (struct workload){kernel_widest("update", 8, false), levels[i]};
    }
    return count;
}

long expectation_cycles_event(const struct result_group *group)
{
    for (size_t i = 0; i < group->event_count; i++)
        if (group->events[i].role == ROLE_CYCLES)
            return (long)i;
    return -1;
}

static struct expectation of_instructions(enum meaning_role role, const struct result_group *group,
                                          const struct known_run *run)
{
    double instructions = (double)run->work.instructions, branches = (double)run->work.branches;
    double with_cycles = expectation_cycles_event(group) >= 0 ? EXACT : 0;
    const struct expectation by_role[] = {
        [ROLE_INSTRUCTIONS] = {instructions, EXACT},
        [ROLE_BRANCHES] = {branches, EXACT},
        [ROLE_BRANCH_RATE] = {branches / instructions, EXACT},
        [ROLE_INSTRUCTIONS_PER_BRANCH] = {instructions / branches, EXACT},
        [ROLE_LOADS_PER_STORE] = {(double)run->work.loaded_bytes / (double)run->work.stored_bytes,
                                  TRAFFIC},
        [ROLE_IPC] = {instructions / run->cycles, with_cycles},
        [ROLE_CPI] = {run->cycles / instructions, with_cycles},
    };
    return role < ARRAY_LENGTH(by_role) ? by_role[role] : NO_EXPECTATION;
}

static struct expectation of_flops(const struct meaning *meaning, const struct kernel *kernel,
                                   const struct known_run *run)
{
    static const int least_bytes[] = {[VECTORS_FROM_256] = 32, [VECTORS_FROM_512] = 64};
    int precision = kernel->element_size == sizeof(double) ? PRECISION_DOUBLE : PRECISION_SINGLE;
    bool counted = meaning->role == ROLE_FLOP_RATE && meaning->subject == OF_NOTHING &&
                   (meaning->precision == PRECISION_ANY || meaning->precision == precision) &&
                   kernel->lanes * kernel->element_size >= least_bytes[meaning->vectors];
    return counted ? (struct expectation){(double)run->work.flops / run->seconds, EXACT}
                   : NO_EXPECTATION;
}

static bool is_traffic_of(const struct meaning *meaning, int level)
{
    static const int subjects[] = {[LEVEL_MEMORY] = OF_MEMORY, [2] = OF_L2, [3] = OF_L3};
    return (meaning->role == ROLE_BANDWIDTH || meaning->role == ROLE_VOLUME) &&
           meaning->subject == subjects[level];
}

static bool counts_evictions(const struct result_group *group, int level)
{
    for (size_t i = 0; i < group->metric_count; i++)
        if (is_traffic_of(&group->metrics[i].meaning, level) &&
            group->metrics[i].meaning.flow == FLOW_OUT)
            return true;
    return false;
}

/*
 * A cache's total includes evictions only where the group can count them. Then it is tried only
 * with the kernel that writes, since a victim cache also receives lines that were merely read.
 */
static struct expectation of_traffic(const struct meaning *meaning,
                                     const struct result_group *group,
                                     const struct workload *workload, const struct known_run *run)
{
    enum meaning_flow flow = meaning->flow;
    bool writes = workload->kernel->stores, tried = flow == (writes ? FLOW_OUT : FLOW_IN);
    if (flow != FLOW_IN && flow != FLOW_OUT)
        tried =
            workload->level == LEVEL_MEMORY || writes == counts_evictions(group, workload->level);
    if (!tried || !is_traffic_of(meaning, workload->level))
        return NO_EXPECTATION;
    double bytes = (double)((flow == FLOW_OUT ? 0 : run->work.loaded_bytes) +
                            (flow == FLOW_IN ? 0 : run->work.stored_bytes));
    return (struct expectation){meaning->role == ROLE_BANDWIDTH ? bytes / run->seconds : bytes,
                                TRAFFIC};
}

struct expectation expectation_of(const struct meaning *meaning, const struct result_group *group,
                                  const struct workload *workload, const struct known_run *run)
{
    struct expectation expected = workload->level != 1 ? of_traffic(meaning, group, workload, run)
                                  : kernel_in_family(workload->kernel, "peakflops")
                                      ? of_flops(meaning, workload->kernel, run)
                                      : of_instructions(meaning->role, group, run);
    expected.value /= meaning_scale(meaning);
    return expected;
}
