/* Large arrays that lie on another NUMA node than the threads that use them. */
#include "findings/rules/rules.h"

/* Smaller arrays fit into caches. */
static const double LEAST_BYTES = 16 << 20;

/* An access to another node takes at most about twice as long. */
static const double REMOTE_PART = 0.5;

void rule_remote_memory(struct inquiry *inquiry)
{
    const struct page_placement *placement = &inquiry->findings->sampled.placement;
    const struct placed_mapping *worst = NULL;
    double all = 0, remote = 0;
    for (size_t i = 0; i < placement->count; i++) {
        const struct placed_mapping *it = &placement->mappings[i];
        all += it->bytes;
        remote += mapping_is_misplaced(it) ? it->bytes * it->remote_share : 0;
        worst = !worst && mapping_is_misplaced(it) ? it : worst;
    }
    if (!worst || remote < LEAST_BYTES)
        return;
    /* The threads of the farthest node have twice the mean share, and the others wait for them. */
    double slowed = fmin(2 * remote / all, 1);
    double lost = inquiry->survey->uses[USE_COMPUTE] / inquiry->total * slowed * REMOTE_PART;
    struct finding *finding = rule_report(inquiry, FINDING_REMOTE_MEMORY, lost);
    if (!finding)
        return;
    if (*worst->routine)
        finding->spot = (struct spot){worst->routine, worst->file, worst->line};
    finding->rank = inquiry->survey->ranks > 1 ? worst->rank : RESULT_NONE;
    SAY(finding->evidence,
        "Of %s in large arrays, %.0f%% lie in another socket's or NUMA node's "
        "memory than the threads run on. A page stays where it is first written%s.",
        BYTES(all), 100 * remote / all, *worst->routine ? ", as here" : "");
    SAY(finding->advice,
        "Fill the arrays in a parallel loop with the schedule that later uses them, "
        "and pin the threads. Or spread the pages evenly, with likwid-pin -i.");
    const struct usage *usage = &inquiry->findings->usage;
    rule_say_pinning(inquiry, finding,
                     (size_t)fmin(usage->host_threads, (double)usage->machine_cores));
}
