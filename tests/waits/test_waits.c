/* From the ranks' metadata to causes, with jobs whose every call is known. */
#include "result/waits.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 4, CALLS = 5000 };

static struct waits waits;
static struct error err;
static long durations[RANKS][CALLS]; /* in nanoseconds */

static void add_rank(int number, const char *text)
{
    struct result_rank rank = {.rank = number};
    strlist_add(&rank.metadata, WAITS_KEY);
    strlist_add(&rank.metadata, text);
    ck_assert_int_eq(waits_add_rank(&waits, &rank, &err), 0);
    strlist_clear(&rank.metadata);
}

/* The specimens are the first calls, which are as random as any. */
static void add_collectives(void)
{
    for (int rank = 0; rank < RANKS; rank++) {
        char *text;
        size_t size;
        FILE *out = open_memstream(&text, &size);
        long sum = 0;
        for (int i = 0; i < CALLS; i++)
            sum += durations[rank][i];
        fprintf(out,
                "{\"sites\":[[\"MPI_Barrier\",\"f\",\"a.c\",7,%d,%ld,0,%d,%ld]],"
                "\"activities\":[],\"waits\":[],\"specimens\":[",
                CALLS, sum, CALLS, sum);
        for (int i = 0; i < SITE_SPECIMENS; i++)
            fprintf(out, "%s[0,2,%d,-1,%d,5,%ld]", i ? "," : "", i, RANKS, durations[rank][i]);
        fputs("]}", out);
        fclose(out);
        add_rank(rank, text);
        free(text);
    }
    ck_assert_int_eq(waits_finish(&waits, &err), 0);
}

static struct wait_amount waited_for(int late_rank)
{
    for (size_t i = 0; i < waits.cause_count; i++)
        if (waits.causes[i].reason.late_rank == late_rank)
            return waits.causes[i].amount;
    return (struct wait_amount){0};
}

START_TEST(a_sample_shares_the_blame_within_its_error)
{
    int misses = 0;
    for (unsigned seed = 1; seed <= 40; seed++) {
        uint64_t state = seed;
        double truth[RANKS] = {0};
        for (int i = 0; i < CALLS; i++) {
            int late = unit_random(&state, 10) < 7 ? 1 : 3;
            long transfer = 10000 + unit_random(&state, 10000), wait = unit_random(&state, 2000000);
            for (int rank = 0; rank < RANKS; rank++)
                durations[rank][i] = transfer + (rank == late ? 0 : wait);
            truth[late] += (RANKS - 1) * (double)wait / 1e9;
        }
        add_collectives();
        ck_assert_double_eq_tol(waits.sites->waited.seconds, truth[1] + truth[3], 0.05);
        ck_assert_double_lt(waits.sites->waited.error, 0.03 * waits.sites->waited.seconds);
        ck_assert_int_eq(waited_for(1).basis, WAIT_ESTIMATED);
        ck_assert_double_lt(waited_for(1).error, 0.4 * truth[1]);
        ck_assert_double_eq(waited_for(0).seconds, 0);
        misses += fabs(waited_for(1).seconds - truth[1]) > waited_for(1).error;
        waits_clear(&waits);
    }
    ck_assert_int_le(misses, 4);
}
END_TEST

START_TEST(a_long_wait_that_the_sample_missed_is_blamed_on_nobody)
{
    for (int rank = 0; rank < RANKS; rank++) {
        for (int i = 0; i < CALLS; i++)
            durations[rank][i] = rank == 1 ? 1000 : 101000;
        durations[rank][CALLS - 1] = rank == 2 ? 1000 : 10000001000;
    }
    add_collectives();
    ck_assert_double_eq_tol(waited_for(1).seconds, 1.5, 0.01);
    ck_assert_double_eq_tol(waited_for(RESULT_NONE).seconds, 30, 0.01);
    waits_clear(&waits);
}
END_TEST

static const char WAITER[] =
    "{\"sites\":[[\"MPI_Recv\",\"f\",\"a.c\",7,4,9000000000,5,0,0]],\"activities\":[],"
    "\"waits\":[[0,0,1,1,0,0,3,2000000000,0],[0,0,1,-1,-1,1,1,1000000000,200]],"
    "\"specimens\":[[0,1,77,-1,1,0,1000000000]]}";
static const char SENDER[] =
    "{\"sites\":[[\"MPI_Init\",\"main\",\"a.c\",2,0,0,0,0,0],[\"MPI_Send\",\"g\",\"b.c\",9,0,0,0,0,"
    "0]"
    "],\"activities\":[[\"solve\",0,0]],\"waits\":[],\"specimens\":[[1,0,77,0,0,0,0]]}";

START_TEST(the_late_rank_gives_its_own_names)
{
    add_rank(0, WAITER);
    add_rank(1, SENDER);
    ck_assert_int_eq(waits_finish(&waits, &err), 0);
    ck_assert_uint_eq(waits.cause_count, 1);
    ck_assert_double_eq_tol(waits.causes->amount.seconds, 3, 1e-9);
    ck_assert_int_eq(waits.causes->amount.basis, WAIT_ESTIMATED);
    ck_assert_str_eq(waits.sites[waits.causes->reason.late_site].call, "MPI_Send");
    const struct wait_activity *activity = &waits.activities[waits.causes->reason.activity];
    ck_assert_str_eq(activity->timer, "solve");
    ck_assert_int_eq(waits.sites[activity->site].line, 2);
    waits_clear(&waits);
}
END_TEST

START_TEST(damaged_metadata_is_counted_or_gives_sound_causes)
{
    uint64_t state = 1;
    size_t damaged = 0;
    for (int round = 0; round < 3000; round++) {
        char *texts[] = {strdup(WAITER), strdup(SENDER)};
        for (int rank = 0; rank < 2; rank++) {
            texts[rank][unit_random(&state, (uint32_t)strlen(texts[rank]))] =
                "0129-.,e[]\""[unit_random(&state, 11)];
            add_rank(rank, texts[rank]);
            free(texts[rank]);
        }
        ck_assert_int_eq(waits_finish(&waits, &err), 0);
        ck_assert_uint_eq(waits.rank_count + waits.damaged_count, 2);
        for (size_t i = 0; i < waits.cause_count; i++) {
            const struct wait_cause *cause = &waits.causes[i];
            ck_assert(cause->amount.seconds > 0 && isfinite(cause->amount.error));
            ck_assert_int_lt(cause->reason.late_site, (int)waits.site_count);
            ck_assert_int_lt(cause->reason.activity, (int)waits.activity_count);
        }
        damaged += waits.damaged_count;
        waits_clear(&waits);
    }
    ck_assert(damaged > 0 && damaged < 6000);
}
END_TEST

UNIT_SUITE("waits", a_sample_shares_the_blame_within_its_error,
           a_long_wait_that_the_sample_missed_is_blamed_on_nobody,
           the_late_rank_gives_its_own_names, damaged_metadata_is_counted_or_gives_sound_causes)
