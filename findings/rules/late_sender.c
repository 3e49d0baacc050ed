/* Ranks that wait for messages which have not been sent yet, though their work is even. */
#include "findings/rules/rules.h"

void rule_late_sender(struct inquiry *inquiry)
{
    const struct waits *waits = inquiry->waits;
    const struct survey *survey = inquiry->survey;
    const struct wait_cause *longest = NULL;
    double seconds = 0;
    for (const struct wait_cause *it = waits->causes; it < waits->causes + waits->cause_count; it++)
        if (it->reason.kind == WAIT_LATE_SENDER && rule_is_long_wait(waits, it)) {
            seconds += it->amount.seconds;
            longest = longest ? longest : it;
        }
    double own = seconds - inquiry->sender_waits - rule_ranks_wait_for_displaced(inquiry);
    struct finding *finding =
        longest ? rule_report(inquiry, FINDING_LATE_SENDER, own / (survey->ranks * survey->elapsed))
                : NULL;
    if (!finding)
        return;
    const struct wait_site *site = &waits->sites[longest->reason.site];
    char sender[32] = "another rank";
    finding->spot = (struct spot){*site->routine ? site->routine : NULL, site->file, site->line};
    finding->rank = longest->reason.late_rank;
    if (finding->rank != RESULT_NONE)
        SAY(sender, "rank %d", finding->rank);
    SAY(finding->evidence,
        "Each rank waited %s on average for messages that had not been sent "
        "yet. The longest wait is in this %s, for %s.",
        SECONDS(seconds / survey->ranks), site->call, sender);
    SAY(finding->advice, "Send before computing, or post MPI_Irecv early and compute what does not "
                         "need the message meanwhile.");
    rule_say_profiling(inquiry, finding, "", "pprof -w");
}
