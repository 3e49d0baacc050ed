/* Files each sample of one process under its thread and its timer, and accounts for the rest. */
#ifndef SAMPLING_TALLY_H
#define SAMPLING_TALLY_H

#include "sampling/channel.h"
#include "sampling/slots.h"
#include "sampling/source.h"
#include "sampling/stacks.h"
#include "sampling/store.h"

/* Starts zeroed, but for the first three. Several may share a feed and its stacks. */
struct tally {
    struct channel *channel; /* one without logs will do for a process that knows nothing of it */
    struct feed *feed;
    struct stacks *stacks;

    /*
     * If set, it reduces a stack to the frames that matter, and returns how many are left. It must
     * have opened the store by the time that it leaves any. The rows are then routines.
     */
    size_t (*select)(struct tally *tally, struct site *frames, size_t count);

    uint64_t started, accounted;
    struct store store;
    struct slots slots; /* open if the samples come from there, and not from the feed's rings */
    bool replaced;      /* the process has become another program, which has its own collector */

    struct keyset tids; /* numbers `threads` */
    struct tallied_thread *threads;
    size_t thread_count;
    uint64_t unstored;
};

/* Its context is a tally. */
extern const struct feed_listener TALLY_LISTENER;

/* Creates the file beside the channel's record, and gives the channel its answer about `source`. */
int tally_open_store(struct tally *tally, const struct source *source, bool is_clock,
                     struct error *err);

/* For a process that is running already: its threads' time counts from now on. */
void tally_start(struct tally *tally);

/* Brings the store up to date with what the listener was told. Unless `is_due`, accounts may lag.
 */
void tally_settle(struct tally *tally, bool is_due);

/* For a tally that has its feed to itself: drains that, and settles. */
void tally_update(struct tally *tally, bool is_due);

/* Leaves the feed and the stacks. */
void tally_clear(struct tally *tally);

#endif
