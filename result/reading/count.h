/* The one way from readings to an event's count, in every mode. Needs only the C library. */
#ifndef RESULT_READING_COUNT_H
#define RESULT_READING_COUNT_H

#include "result/reading/source.h"

#include <stddef.h>

/* What has been added up for one place. */
struct reading_totals {
    const struct count_source *sources;
    size_t source_count;
    int error; /* the errno of a failed read, after which no count is valid */
    const uint64_t *words;
    size_t width; /* fewer than the sources use, if it leaves out the shared counters */
    double seconds, seconds_per_pass; /* INFINITY where they are no bound */
};

enum count_verdict {
    COUNT_NO_SOURCE,
    COUNT_MEASURED,
    COUNT_ELSEWHERE, /* a shared counter, of which this place holds no part */
    COUNT_FAILED,
    COUNT_NEVER_RAN,
    COUNT_GAVE_WAY,
    COUNT_LEFT_OUT,  /* a shared counter, which this region does not read */
    COUNT_TIME_ONLY, /* a wait that another thread has ended */
    COUNT_TOO_BRIEF,
    COUNT_STANDS_STILL,
    COUNT_TOO_COARSE,
    COUNT_OTHER_KIND,
};

struct count {
    enum count_verdict verdict;
    long double number; /* also of energy that is too brief or stands still */
    float coverage;
    int32_t unit;
    int error;            /* of COUNT_FAILED */
    uint64_t nanoseconds; /* for which its counters were wanted */
    uint32_t flags;       /* of its sources */
};

struct count count_of_event(const struct reading_totals *totals, uint32_t event);

/* A sum of differences. The clocks of two CPUs can disagree a little, which makes one negative. */
static inline uint64_t count_of_word(uint64_t word)
{
    return (int64_t)word < 0 ? 0 : word;
}

#endif
