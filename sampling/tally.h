/* Files each sample of one process under its thread and its timer. */
#ifndef SAMPLING_TALLY_H
#define SAMPLING_TALLY_H

#include "sampling/channel.h"
#include "sampling/stacks.h"
#include "sampling/store.h"

/* Starts zeroed, but for the first two. */
struct tally {
    struct channel *channel;
    uint64_t started;

    struct feed feed;
    struct store store;
    bool replaced; /* the process has become another program, which has its own collector */

    struct stacks stacks;
    struct keyset tids; /* numbers `threads` */
    struct tallied_thread *threads;
    size_t thread_count;
    uint64_t unstored;
};

/* Brings the store up to date. */
void tally_update(struct tally *tally);

void tally_clear(struct tally *tally);

#endif
