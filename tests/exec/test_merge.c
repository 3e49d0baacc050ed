/* Made-up raw traces, whose ranks have clocks that are set wrong and drift. */
#include "result/live/format.h"
#include "tests/support/unit.h"
#include "trace/merge/align.h"
#include "trace/merge/chrome.h"
#include "trace/merge/events.h"
#include "trace/merge/load.h"
#include "trace/merge/replay.h"

#include <stdlib.h>
#include <string.h>

enum { RANKS = 9, MESSAGES = 600, STEP = 100000, LATENCY = 2000, IDENTITY = 77 };

static struct rank {
    struct raw_process process;
    struct raw_stream stream;
} ranks[RANKS];

/* By tag, which is the message's number. */
static int64_t sent[MESSAGES], arrived[MESSAGES];

static void put(int rank, const void *bytes, size_t size)
{
    struct raw_stream *stream = &ranks[rank].stream;
    memcpy(&stream->block[stream->word_count], bytes, size);
    stream->word_count += (size + 7) / 8;
}

static void put_word(int rank, uint64_t word)
{
    put(rank, &word, sizeof word);
}

/* Ticks are true nanoseconds. The errors are in how each process converts them. */
static void put_event(int rank, enum raw_kind kind, uint64_t ticks)
{
    put_word(rank, raw_heading(RAW_CLOCK, 0, 0));
    put_word(rank, ticks);
    put_word(rank, raw_heading(kind, 0, 0));
}

static void begin_rank(int rank, uint64_t *seed, double drift)
{
    memset(&ranks[rank], 0, sizeof *ranks);
    ranks[rank].process = (struct raw_process){
        .node = rank,
        .world_size = RANKS,
        .thread_count = 1,
        .first_nanoseconds = 1700000000000000000 + 1000 * (uint64_t)unit_random(seed, 1000000000),
        .last_ticks = (MESSAGES + 1) * (uint64_t)STEP,
        .seconds_per_tick = 1e-9 * (1 + drift * unit_random(seed, 100) / 100)};
    memcpy(ranks[rank].process.magic, RAW_MAGIC, sizeof ranks->process.magic);
    put_word(rank, raw_heading(RAW_REGION, 0, sizeof(struct live_region) + 7));
    put(rank, &(struct live_region){.kind = LIVE_TIMER}, sizeof(struct live_region));
    put(rank, "main\0\0", 7);
    put_word(rank, raw_heading(RAW_COMMUNICATOR, 0, sizeof(uint64_t)));
    put_word(rank, IDENTITY);
    put_event(rank, RAW_ENTER, 0);
}

/* The sends of every `gap`th message are missing, unless that is 0. */
static void make_job(uint64_t seed, double drift, int gap)
{
    for (int rank = 0; rank < RANKS; rank++)
        begin_rank(rank, &seed, drift);
    for (int i = 0; i < MESSAGES; i++) {
        int from = (int)unit_random(&seed, RANKS), to = (int)unit_random(&seed, RANKS);
        if (!gap || i % gap) {
            put_event(from, RAW_SEND, (uint64_t)i * STEP);
            put(from, &(struct profiler_message){to, i, 8, IDENTITY},
                sizeof(struct profiler_message));
        }
        put_event(to, RAW_RECEIVE, (uint64_t)i * STEP + LATENCY);
        put(to, &(struct profiler_message){from, i, 8, IDENTITY}, sizeof(struct profiler_message));
        sent[i] = arrived[i] = -1;
    }
}

static void save(int rank, const char *suffix, const void *bytes, size_t size)
{
    char name[64];
    snprintf(name, sizeof name, "job/%d-host+1%s", rank, suffix);
    FILE *file = fopen(unit_file(name, ""), "w");
    ck_assert(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0);
}

static void save_rank(int rank)
{
    save(rank, RAW_DONE, &ranks[rank].process, sizeof ranks->process);
    save(rank, ".0", &ranks[rank].stream, 8 * (1 + ranks[rank].stream.word_count));
}

static int load(struct trace *trace, struct error *err)
{
    return trace_load(trace, (char *[]){(char *)unit_path("job"), NULL}, NULL, err);
}

static int note_event(void *duration, const struct stream_item *event, struct error *err)
{
    (void)err;
    if (event->kind == RAW_SEND || event->kind == RAW_RECEIVE)
        (event->kind == RAW_SEND ? sent : arrived)[event->message.tag] = event->time;
    else
        *(int64_t *)duration += event->kind == RAW_LEAVE ? event->time : -event->time;
    return 0;
}

/* Checks the order of all messages, and how far each rank's time is from the truth. */
static void check_job(struct trace *trace, double tolerance)
{
    struct error err;
    int64_t origin;
    for (int rank = 0; rank < RANKS; rank++)
        save_rank(rank);
    ck_assert(load(trace, &err) == 0 && align_clocks(trace, &origin, &err) == 0 &&
              replay_messages(trace, true, NULL, NULL, &err) == 0);
    for (size_t i = 0; i < RANKS; i++) {
        int64_t duration = 0;
        ck_assert_int_eq(events_visit(trace, i, note_event, &duration, &err), 0);
        ck_assert_double_eq_tol((double)duration / STEP / (MESSAGES + 1), 1, tolerance);
    }
    for (int i = 0; i < MESSAGES; i++)
        ck_assert_int_gt(arrived[i], sent[i]);
}

START_TEST(offsets_change_no_duration)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct trace trace;
        make_job(seed, 0, 0);
        check_job(&trace, 1e-7);
        for (int i = 0; i < MESSAGES; i++)
            ck_assert_int_le(arrived[i] - sent[i], RANKS * LATENCY);
        ck_assert_uint_eq(trace.result->notes.count, 0);
        trace_clear(&trace);
    }
}
END_TEST

START_TEST(drift_is_corrected_by_about_its_size)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct trace trace;
        make_job(seed, 0.001, 0);
        check_job(&trace, 0.004);
        trace_clear(&trace);
    }
}
END_TEST

START_TEST(missing_sends_hold_nothing_up)
{
    struct trace trace;
    make_job(4, 0, 7);
    check_job(&trace, 0.001);
    ck_assert_str_eq(trace.result->notes.items[0], "some receives have no send in the trace");
    trace_clear(&trace);
}
END_TEST

START_TEST(damage_gives_a_trace_or_an_error)
{
    FILE *out = fopen("/dev/null", "w");
    uint64_t seed = 5;
    int refused = 0;
    make_job(seed, 0, 0);
    for (int rank = 0; rank < RANKS; rank++)
        save_rank(rank);
    for (int round = 0; round < 150; round++) {
        struct trace trace;
        struct error err = {0};
        unsigned char *byte = (unsigned char *)ranks + unit_random(&seed, round % 2 ? 400 : 4000);
        unsigned char flip = 1 << unit_random(&seed, 8);
        uint64_t *count = &ranks->stream.word_count;
        *byte ^= flip;
        save(0, RAW_DONE, &ranks->process, sizeof ranks->process);
        save(0, ".0", count, 16000);
        *byte ^= flip;
        if (load(&trace, &err) < 0 || chrome_write(&trace, true, out, &err) < 0) {
            ck_assert_str_ne(err.message, "");
            refused++;
        }
        trace_clear(&trace);
    }
    ck_assert_int_gt(refused, 0);
    fclose(out);
}
END_TEST

UNIT_SUITE("merge", offsets_change_no_duration, drift_is_corrected_by_about_its_size,
           missing_sends_hold_nothing_up, damage_gives_a_trace_or_an_error)
