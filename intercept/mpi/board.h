/*
 * Memory that the measured ranks of one host share. Each has a seat, on which it posts when it
 * sends, arrives at a collective or ends a spell of work. They have one clock, so a rank that was
 * held up can read there who came late. Nobody ever waits for the board.
 */
#ifndef INTERCEPT_MPI_BOARD_H
#define INTERCEPT_MPI_BOARD_H

#include "runtime/core/hints.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum notice_type { NOTICE_MESSAGE, NOTICE_ARRIVAL, NOTICE_SPELL };

struct notice {
    uint64_t time;
    uint64_t key;    /* of the channel or the collective; of a spell, its length */
    uint32_t number; /* of a message in its lane */
    int32_t subject; /* the site, or the activity of a spell; or LIVE_NONE */
    int32_t thread;
    uint8_t type;
    bool follows_own; /* the lane's message before it was of the same channel */
};

enum { SEAT_NOTICES = 2048 };

struct seat {
    _Alignas(128) _Atomic uint64_t posted;
    atomic_bool has_lost_count; /* of its messages, as after one was cancelled */
    atomic_bool is_deserted;    /* its rank does not post all that it does */
    _Alignas(128) struct notice notices[SEAT_NOTICES];
};

/* Call these before and after MPI_Init(). A rank that finds no board is alone on one. */
void board_join(void);
void board_close(int rank, int size);

extern HIDDEN struct seat *own_seat;

/* NULL for a rank of another host, and one that is not measured. */
struct seat *board_seat(int rank);

/* The next notice, for one thread at a time to complete and post. Times never go back on a seat. */
static inline struct notice *board_begin_notice(uint64_t time, enum notice_type type, uint64_t key,
                                                int32_t subject, int thread)
{
    struct seat *seat = own_seat;
    uint64_t posted = atomic_load_explicit(&seat->posted, memory_order_relaxed);
    uint64_t latest = seat->notices[(posted - 1) % SEAT_NOTICES].time;
    struct notice *notice = &seat->notices[posted % SEAT_NOTICES];
    notice->time = time > latest ? time : latest;
    notice->key = key;
    notice->subject = subject;
    notice->thread = thread;
    notice->type = (uint8_t)type;
    return notice;
}

static inline void board_post(void)
{
    uint64_t posted = atomic_load_explicit(&own_seat->posted, memory_order_relaxed);
    atomic_store_explicit(&own_seat->posted, posted + 1, memory_order_release);
}

enum board_answer {
    BOARD_IN_TIME, /* nothing that fits was posted between `from` and `to` */
    BOARD_LATE,
    BOARD_FORGOT, /* the notices of that time are missing or overwritten */
};

/* Looks for the notice with the type, key and number of `*wanted`, and puts it there. */
enum board_answer board_find(const struct seat *seat, uint64_t from, uint64_t to,
                             struct notice *wanted);

/* The activity that had most of a thread's time from `from` up to its notice, or LIVE_NONE. */
int32_t board_activity(const struct seat *seat, uint64_t from, const struct notice *late);

#endif
