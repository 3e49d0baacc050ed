/* Cores that wait for the main memory: for its bandwidth, or for one access after another. */
#include "findings/rules/rules.h"

enum { LINE_BYTES = 64 };

/* Shares of the measured ceiling. */
static const double NEAR_CEILING = 0.6, FAR_FROM_CEILING = 0.3;

/*
 * Bytes a second for one thread. It gets the first only by streaming, and about the second with
 * one access under way at a time.
 */
static const double STREAMING = 4e9, ONE_AT_A_TIME = 1.5e9;

static const double MEMORY_LATENCY_SECONDS = 80e-9, STALLED = 0.4;

/* For all hosts of the run; NaN if it was not measured. The memory's is the lowest bandwidth. */
static double ceiling_of(const struct inquiry *inquiry)
{
    const struct result *result = inquiry->verdict->result;
    double lowest = NAN;
    for (size_t i = 0; i < result->ceiling_count; i++)
        if (result->ceilings[i].bandwidth)
            lowest = fmin(lowest, result->ceilings[i].rate);
    return lowest * (double)inquiry->findings->counted.hosts.count;
}

/* The share of the computing in which the cores stood still; NaN if nothing tells. */
static double stalled_share(const struct counted *counted)
{
    enum { FEWEST_INSTRUCTIONS_A_CYCLE = 2 };
    double back_end = counted_figure(counted, COUNTED_BACK_END);
    if (!isnan(back_end))
        return back_end;
    double busy = counted_figure(counted, COUNTED_INSTRUCTIONS) /
                  counted_figure(counted, COUNTED_CYCLES) / FEWEST_INSTRUCTIONS_A_CYCLE;
    /* What wrong guesses cost is a finding of its own. */
    return 1 - busy - fmax(rule_misprediction_share(counted), 0);
}

static void tell_bandwidth(struct inquiry *inquiry, double lost, double bandwidth, double ceiling)
{
    struct finding *finding = rule_report(inquiry, FINDING_MEMORY_BOUND, lost);
    char against[64] = "";
    if (!finding)
        return;
    if (!isnan(ceiling))
        SAY(against, ", %.0f%% of what the machine can", 100 * bandwidth / ceiling);
    finding->spot = rule_dominant_loop(inquiry);
    SAY(finding->evidence,
        "The program moved %s a second to and from memory%s. The cores stood "
        "still for about %.0f%% of their time.",
        BYTES(bandwidth), against, 100 * stalled_share(&inquiry->findings->counted));
    SAY(finding->advice,
        "Move less data: join loops over the same arrays, work in blocks that fit "
        "the cache, or use single precision. More threads on this socket gain little.");
    rule_say_counting(inquiry, finding, "L3");
}

static void tell_latency(struct inquiry *inquiry, double lost, double misses)
{
    struct finding *finding = rule_report(inquiry, FINDING_LATENCY_BOUND, lost);
    if (!finding)
        return;
    finding->spot = rule_dominant_loop(inquiry);
    SAY(finding->evidence,
        "A thread missed all caches once every %s, and waited for each access in "
        "turn: the cores stood still for about %.0f%% of their time, with the memory mostly idle.",
        SECONDS(inquiry->survey->uses[USE_COMPUTE] / misses),
        100 * stalled_share(&inquiry->findings->counted));
    SAY(finding->advice,
        "Store data in the order in which it is used: arrays instead of linked "
        "lists, sorted indices, and the first index innermost in Fortran, the last in C.");
    rule_say_counting(inquiry, finding, "CACHE");
}

void rule_memory(struct inquiry *inquiry)
{
    const struct counted *counted = &inquiry->findings->counted;
    const struct survey *survey = inquiry->survey;
    double computing = survey->uses[USE_COMPUTE], stalled = stalled_share(counted);
    double misses = counted_figure(counted, COUNTED_CACHE_MISSES), ceiling = ceiling_of(inquiry);
    double own = misses * LINE_BYTES / survey->elapsed;
    double bandwidth = fmax(counted_figure(counted, COUNTED_BANDWIDTH), own);
    double each = bandwidth * survey->elapsed / computing;
    /* A socket's traffic may be other programs'. Prefetches are missing from a thread's misses. */
    if (!(stalled >= STALLED) || 20 * own < bandwidth ||
        rule_has_found(inquiry, FINDING_UNOPTIMISED))
        return;
    if (bandwidth >= NEAR_CEILING * ceiling || each >= STREAMING)
        tell_bandwidth(inquiry, stalled * computing / inquiry->total, bandwidth, ceiling);
    else if (each < ONE_AT_A_TIME && !(bandwidth > FAR_FROM_CEILING * ceiling) &&
             misses * MEMORY_LATENCY_SECONDS >= STALLED * computing)
        tell_latency(inquiry, stalled * computing / inquiry->total, misses);
}
