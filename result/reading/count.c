#include "result/reading/count.h"

#include "base/clock.h"

#include <stdbool.h>

/* Energy counters tick about once a millisecond. */
static const double SHORTEST_FOR_ENERGY = 0.01;

/* By how much the four kinds of slots may miss their total. */
static const double TOPDOWN_TOLERANCE = 0.03;

/* A change from one kind of core to another leaves a small gap in the counting. */
static const double LEAST_COVERAGE_BY_KIND = 0.97;

/* The count of one or more sources, before it is scaled up. */
struct portion {
    long double count;
    uint64_t enabled, running;
};

static const uint64_t *block_of(const struct reading_totals *totals,
                                const struct count_source *source)
{
    return totals->words + source->times_word - BLOCK_ENABLED;
}

static bool lies_within(const struct count_source *source, size_t width)
{
    size_t block_rest = source->flags & SOURCE_TOPDOWN ? 2 + TOPDOWN_KINDS : 1;
    return source->count_word < width && source->times_word + block_rest < width;
}

/*
 * The kernel turns the shares into counts at each context switch, and drops every decrease. Unless
 * it also resets them, their rounding errors add up, and show in the sum.
 */
static bool is_too_coarse(const uint64_t *block)
{
    double slots = (double)count_of_word(block[BLOCK_COUNTS]), kinds = 0;
    for (int kind = 1; kind <= TOPDOWN_KINDS; kind++)
        kinds += (double)count_of_word(block[BLOCK_COUNTS + kind]);
    return slots > 0 && ((double)block[BLOCK_EXTRA] > TOPDOWN_MOST_HISTORY * slots ||
                         __builtin_fabs(kinds - slots) > TOPDOWN_TOLERANCE * slots);
}

static enum count_verdict judge_source(const struct reading_totals *totals,
                                       const struct count_source *source)
{
    if (source->flags & SOURCE_GAVE_WAY)
        return COUNT_GAVE_WAY;
    if (source->error || totals->error)
        return COUNT_FAILED;
    if (source->flags & SOURCE_ELSEWHERE)
        return COUNT_ELSEWHERE;
    if (!lies_within(source, totals->width))
        return source->flags & SOURCE_SHARED ? COUNT_LEFT_OUT : COUNT_TIME_ONLY;
    if (source->times_word && source->flags & SOURCE_TOPDOWN &&
        is_too_coarse(block_of(totals, source)))
        return COUNT_TOO_COARSE;
    return COUNT_MEASURED;
}

static void add_scaled(struct count *sum, struct portion portion)
{
    if (portion.enabled > sum->nanoseconds)
        sum->nanoseconds = portion.enabled;
    if (portion.running >= portion.enabled) {
        sum->number += portion.count;
    } else if (portion.running == 0) {
        sum->verdict = COUNT_NEVER_RAN;
    } else {
        float coverage = (float)((double)portion.running / (double)portion.enabled);
        sum->number += portion.count * portion.enabled / portion.running;
        sum->coverage = coverage < sum->coverage ? coverage : sum->coverage;
    }
}

static struct portion portion_of(const struct reading_totals *totals,
                                 const struct count_source *source)
{
    struct portion portion = {(long double)count_of_word(totals->words[source->count_word]) *
                              source->scale};
    if (source->times_word) {
        portion.enabled = count_of_word(block_of(totals, source)[BLOCK_ENABLED]);
        portion.running = count_of_word(block_of(totals, source)[BLOCK_RUNNING]);
    }
    if (source->flags & SOURCE_GAUGE)
        portion.running = portion.enabled;
    /* CPU time is read a moment apart from the clock, but cannot exceed the time that passed. */
    long double most = (long double)totals->seconds * NANOSECONDS_PER_SECOND * source->scale;
    if (source->flags & SOURCE_CPU_TIME && portion.count > most)
        portion.count = (long double)(uint64_t)most;
    return portion;
}

static enum count_verdict judge_energy(const struct reading_totals *totals, const struct count *sum,
                                       uint64_t stretches)
{
    double seconds = (double)sum->nanoseconds / NANOSECONDS_PER_SECOND;
    if (seconds >= SHORTEST_FOR_ENERGY * (double)(stretches ? stretches : 1))
        return sum->number > 0 ? COUNT_MEASURED : COUNT_STANDS_STILL;
    if (totals->seconds_per_pass < SHORTEST_FOR_ENERGY)
        return COUNT_TOO_BRIEF;
    /* It is the end of a longer stretch, whose other parts tell whether the counter moves. */
    return sum->number > 0 ? COUNT_MEASURED : COUNT_ELSEWHERE;
}

struct count count_of_event(const struct reading_totals *totals, uint32_t event)
{
    struct count sum = {.coverage = 1};
    /* The PMUs of a hybrid processor take turns at a thread, so they are scaled as one. */
    struct portion in_turns = {0};
    const struct count_source *last = NULL;
    bool is_whole = true;
    for (size_t i = 0; i < totals->source_count; i++) {
        const struct count_source *source = &totals->sources[i];
        if (source->event != event)
            continue;
        sum.unit = source->unit;
        sum.flags |= source->flags;
        sum.error = source->error ? source->error : totals->error;
        if ((sum.verdict = judge_source(totals, source)) != COUNT_MEASURED)
            return sum;
        struct portion portion = portion_of(totals, source);
        if (source->flags & (SOURCE_TAKES_TURNS | SOURCE_BY_KIND)) {
            in_turns.count += portion.count;
            in_turns.running +=
                last && last->times_word == source->times_word ? 0 : portion.running;
            if (portion.enabled > in_turns.enabled)
                in_turns.enabled = portion.enabled;
        } else {
            add_scaled(&sum, portion);
        }
        if (sum.verdict != COUNT_MEASURED)
            return sum;
        is_whole &= source->scale >= 1; /* a smaller scale makes joules or MiB */
        last = source;
    }
    add_scaled(&sum, in_turns);
    /* Work on one kind of core is no sample of that on the other, so it is not scaled up. */
    if (sum.flags & SOURCE_BY_KIND &&
        (sum.verdict == COUNT_NEVER_RAN || sum.coverage < LEAST_COVERAGE_BY_KIND))
        sum.verdict = COUNT_OTHER_KIND;
    if (!last || sum.verdict != COUNT_MEASURED)
        return sum;
    /* Events are whole numbers, and parsers expect that. */
    if (is_whole && sum.number < 0x1p63L)
        sum.number = (long double)(uint64_t)(sum.number + 0.5L);
    if (sum.flags & SOURCE_SHARED && sum.nanoseconds == 0)
        sum.verdict = COUNT_ELSEWHERE;
    else if (sum.flags & SOURCE_ENERGY && last->times_word)
        sum.verdict = judge_energy(totals, &sum, block_of(totals, last)[BLOCK_EXTRA]);
    return sum;
}
