/* A rule looks for one cause, and adds a finding if that costs enough. */
#ifndef FINDINGS_RULES_RULE_H
#define FINDINGS_RULES_RULE_H

#include "findings/finding.h"
#include "result/waits.h"

#include <stdio.h>

/* The share of a run from which a loss is worth a user's attention. */
#define RULE_THRESHOLD 0.1

/* A wait or call that is briefer than these seconds on average is all overhead. */
#define BRIEF_BARRIER 15e-6
#define BRIEF_MESSAGE 50e-6

struct inquiry {
    struct verdict *verdict;
    const struct findings *findings;
    const struct survey *survey;
    const struct waits *waits;
    const char *program; /* and a sign of its arguments, for a command line */
    double total;        /* the seconds of all threads */

    /* What earlier rules have explained, so that no loss is told twice. */
    double sharing;       /* the share of the run that is lost to waiting for a CPU */
    double barrier_waits; /* seconds of threads */
    double serial_time;   /* likewise */
    double sender_waits;  /* seconds of ranks */
};

/* NULL unless that share is worth telling. The rule fills in the rest. */
struct finding *rule_report(struct inquiry *inquiry, enum finding_kind kind, double lost);

bool rule_has_found(const struct inquiry *inquiry, enum finding_kind kind);

#define SAY(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

/* A figure in a text, such as "1.5 s", "3 us", "64 MB" or "2.1 million". */
struct figure_text {
    char text[32];
};
struct figure_text figure_of_seconds(double seconds);
struct figure_text figure_of_bytes(double bytes);
struct figure_text figure_of_count(double count);
#define SECONDS(seconds) figure_of_seconds(seconds).text
#define BYTES(bytes) figure_of_bytes(bytes).text
#define COUNT(count) figure_of_count(count).text

/* Sums of the timers of an activity that take from `least` to `most` seconds a call. */
struct call_sums {
    double calls, seconds, held_up;
    const struct surveyed_calls *longest; /* NULL if there are none */
};
struct call_sums rule_sum_calls(const struct inquiry *inquiry, enum activity activity, double least,
                                double most);

/* The time for which threads may have waited for another that was waiting for a CPU. */
double rule_waits_for_displaced(const struct inquiry *inquiry);

/* The same for ranks. */
double rule_ranks_wait_for_displaced(const struct inquiry *inquiry);

/* Whether the waits are more than the latency of many small messages. */
bool rule_is_long_wait(const struct waits *waits, const struct wait_cause *cause);

/* A loop's share of the run. */
double rule_loop_share(const struct inquiry *inquiry, const struct hot_loop *loop);
struct spot rule_loop_spot(const struct hot_loop *loop);

/* The hottest loop, if it has so much of the computing that the run's counts are mostly its own. */
struct spot rule_dominant_loop(const struct inquiry *inquiry);

/* The command that pins one thread to each of `cores` cores of a host. */
void rule_say_pinning(const struct inquiry *inquiry, struct finding *finding, size_t cores);

/* Commands that look closer. */
void rule_say_sampling(const struct inquiry *inquiry, struct finding *finding);
void rule_say_profiling(const struct inquiry *inquiry, struct finding *finding, const char *options,
                        const char *reader);
void rule_say_counting(const struct inquiry *inquiry, struct finding *finding, const char *group);

#endif
