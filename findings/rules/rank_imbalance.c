/* Ranks that wait in MPI, because another has more to do. */
#include "findings/rules/rules.h"

#include <string.h>

/* The routine in which the busiest rank exceeds the mean most, if that explains much of it. */
static long find_excess(const struct survey *survey)
{
    const struct spots *spots = &survey->spots;
    double most = (survey->busiest - survey->busy / survey->ranks) / 4;
    long found = SPOTS_ANY_ROUTINE;
    for (size_t i = 0; i < spots->routine_count; i++) {
        double excess =
            spots->routines[i].in_busiest_rank - spots->routines[i].seconds / survey->ranks;
        if (excess > most) {
            most = excess;
            found = (long)i;
        }
    }
    return found;
}

static double long_arrivals(const struct waits *waits)
{
    double seconds = 0;
    for (const struct wait_cause *it = waits->causes; it < waits->causes + waits->cause_count; it++)
        if (it->reason.kind == WAIT_LATE_ARRIVAL && rule_is_long_wait(waits, it) &&
            strcmp(waits->sites[it->reason.site].call, "MPI_Finalize") != 0)
            seconds += it->amount.seconds;
    return seconds;
}

static void tell_lasting(const struct survey *survey, struct finding *finding)
{
    long routine = find_excess(survey);
    if (routine != SPOTS_ANY_ROUTINE)
        finding->spot = spots_heaviest(&survey->spots, SPOT_WORK, routine);
    finding->rank = survey->busiest_rank;
    SAY(finding->evidence,
        "Rank %d was busy for %s, and the others for %s on average. They spend "
        "the difference waiting for it%s.",
        survey->busiest_rank, SECONDS(survey->busiest),
        SECONDS((survey->busy - survey->busiest) / (survey->ranks - 1)),
        routine == SPOTS_ANY_ROUTINE ? ", and no routine's CPU time explains that" : "");
    SAY(finding->advice, "Divide the work by its cost, or share out what only this rank does, such "
                         "as input and output.");
}

void rule_rank_imbalance(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    if (survey->mpi_ranks < 2 || survey->mpi_ranks < survey->ranks)
        return;
    double lasting = survey->busiest * survey->ranks - survey->busy;
    double arrivals = long_arrivals(inquiry->waits) - rule_ranks_wait_for_displaced(inquiry);
    double seconds = fmax(lasting, arrivals);
    inquiry->sender_waits = fmax(lasting - fmax(arrivals, 0), 0);
    struct finding *finding =
        rule_report(inquiry, FINDING_RANK_IMBALANCE, seconds / (survey->ranks * survey->elapsed));
    if (!finding)
        return;
    rule_say_profiling(inquiry, finding, "", "pprof -w");
    if (2 * lasting > seconds) {
        tell_lasting(survey, finding);
        return;
    }
    finding->spot = spots_heaviest(&survey->spots, SPOT_WORK, SPOTS_ANY_ROUTINE);
    SAY(finding->evidence,
        "Each rank waited %s for the last one to reach a collective call. Over "
        "the whole run their work is even, so which rank is late changes.",
        SECONDS(arrivals / survey->ranks));
    SAY(finding->advice, "Balance each step by itself, or drop barriers, so that a rank that is "
                         "ahead can go on.");
}
