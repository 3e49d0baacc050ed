/* Threads that were ready to run, while their CPU ran something else. */
#include "findings/rules/rules.h"

void rule_shared_cpu(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct usage *usage = &inquiry->findings->usage;
    double waited = survey->uses[USE_CPU_WAIT];
    /* One thread's wait holds up all that depend on it, but the busiest must still do its work. */
    double lost = fmax(fmin(waited / survey->elapsed, 1 - survey->busiest / survey->elapsed), 0);
    struct finding *finding =
        waited >= RULE_THRESHOLD * inquiry->total
            ? rule_report(inquiry, FINDING_SHARED_CPU, fmax(lost, waited / inquiry->total))
            : NULL;
    inquiry->sharing = finding ? finding->lost : 0;
    if (!finding)
        return;
    size_t cpus = usage->busy_cpus.count ? usage->busy_cpus.count : usage->given_cpus.count;
    double share = 100 * waited / inquiry->total;
    if (usage->ranks && usage->host_threads > (double)cpus) {
        SAY(finding->evidence,
            "%.0f busy threads had %zu CPU%s between them, and waited for one "
            "%.0f%% of the time. The machine has %zu cores.",
            usage->host_threads, cpus, cpus == 1 ? "" : "s", share, usage->machine_cores);
        SAY(finding->advice,
            "Give each thread a core of its own: allow the job more CPUs, or start "
            "fewer threads or ranks.");
    } else {
        SAY(finding->evidence,
            "Threads were ready to run %.0f%% of the time, but their CPU was "
            "busy with another thread or program.",
            share);
        SAY(finding->advice,
            "See with top what else runs on the machine, or ask for a node of your "
            "own. Pin each thread to a core of its own.");
    }
    /* The kernel already gives a lone thread the best of its CPUs. */
    if (usage->host_threads > 1 || cpus < usage->machine_cores)
        rule_say_pinning(inquiry, finding,
                         (size_t)fmin(usage->host_threads, (double)usage->machine_cores));
}
