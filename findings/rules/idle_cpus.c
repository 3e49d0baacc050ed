/* A parallel program that has far fewer threads than it was given cores. */
#include "findings/rules/rules.h"

static bool has_too_many(const struct inquiry *inquiry)
{
    return rule_has_found(inquiry, FINDING_SHARED_CPU) ||
           rule_has_found(inquiry, FINDING_SMALL_REGIONS) ||
           rule_has_found(inquiry, FINDING_LOCK_CONTENTION) ||
           rule_has_found(inquiry, FINDING_MEMORY_BOUND);
}

void rule_idle_cpus(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct usage *usage = &inquiry->findings->usage;
    double cores = (double)usage->given_cores.count;
    /* Outside a batch job, whoever starts few ranks or a serial program means to. */
    bool could_use_them = survey->team_size > 0 || (usage->is_batch_job && survey->mpi_ranks);
    /* More threads would not help a program that already loses time to its threads. */
    if (!could_use_them || !usage->host_threads || 2 * usage->host_threads > cores ||
        has_too_many(inquiry))
        return;
    double scalable = survey->team_size > 0 ? survey->parallel : survey->uses[USE_COMPUTE];
    double lost = scalable / inquiry->total * (1 - usage->host_threads / cores);
    struct finding *finding =
        2 * scalable > inquiry->total ? rule_report(inquiry, FINDING_IDLE_CPUS, lost) : NULL;
    if (!finding)
        return;
    SAY(finding->evidence,
        "The program ran %.0f thread%s on a machine where it may use %.0f cores, "
        "and %.0f%% of its time was parallel work.",
        usage->host_threads, usage->host_threads == 1 ? "" : "s", cores,
        100 * scalable / inquiry->total);
    SAY(finding->advice, "Unless others need those cores, start a %s on each.",
        survey->team_size > 0 ? "thread" : "rank");
    rule_say_pinning(inquiry, finding, usage->given_cores.count);
}
