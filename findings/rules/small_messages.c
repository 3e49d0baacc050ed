/* Many MPI calls that each move too little to be worth the latency. */
#include "findings/rules/rules.h"

#include "base/text.h"

static const double SMALL_BYTES = 4096, MANY_CALLS = 1000;

/* Where the sizes were not measured, only a call this brief is surely small. */
static const double SURELY_SMALL_SECONDS = 5e-6;

/* These are called in a loop in order to wait. */
static bool polls(const char *name)
{
    return text_starts_with(name, "MPI_Test") || text_starts_with(name, "MPI_Iprobe") ||
           text_starts_with(name, "MPI_Improbe");
}

/* Without TAU_CALLSITE, only the calls that depend on another rank have a place. */
static struct spot busiest_site(const struct waits *waits)
{
    const struct wait_site *best = NULL;
    for (const struct wait_site *it = waits->sites; it < waits->sites + waits->site_count; it++)
        if (*it->routine && it->seconds < BRIEF_MESSAGE * it->calls &&
            (!best || it->seconds > best->seconds))
            best = it;
    return best ? (struct spot){best->routine, best->file, best->line} : (struct spot){0};
}

void rule_small_messages(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct surveyed_calls *longest = NULL;
    double calls = 0, seconds = 0, bytes = survey->bytes_sent / survey->messages;
    double brief = survey->messages ? BRIEF_MESSAGE : SURELY_SMALL_SECONDS;
    for (const struct surveyed_calls *it = survey->calls; it < survey->calls + survey->call_count;
         it++) {
        if (it->activity != ACTIVITY_MPI || polls(it->name) || it->seconds >= brief * it->calls)
            continue;
        calls += it->calls;
        seconds += it->seconds;
        longest = !longest || it->seconds > longest->seconds ? it : longest;
    }
    if (!longest || calls < MANY_CALLS || bytes > SMALL_BYTES)
        return;
    /* A rank that has less to do waits in these calls too. */
    double lost = (seconds - inquiry->sender_waits) / (survey->ranks * survey->elapsed);
    struct finding *finding = rule_report(inquiry, FINDING_SMALL_MESSAGES, lost);
    if (!finding)
        return;
    finding->spot = longest->has_spot ? longest->spot : busiest_site(inquiry->waits);
    char size[64] = "";
    if (survey->messages)
        SAY(size, ", with messages of %s on average", BYTES(bytes));
    SAY(finding->evidence, "%s MPI calls took %s each%s. Most of that is in %.*s.", COUNT(calls),
        SECONDS(seconds / calls), size, (int)strcspn(longest->name, "( "), longest->name);
    SAY(finding->advice,
        "Each message costs the same latency however small it is. Pack many values "
        "into one message, or one reduction.");
    rule_say_profiling(inquiry, finding, "", "pprof -w");
}
