/* The front end's end of the contact: stores each rank's run file as it arrives. */
#ifndef MPIRUN_GATHER_RECEIVER_H
#define MPIRUN_GATHER_RECEIVER_H

#include "mpirun/gather/contact.h"

#include <pthread.h>
#include <stdbool.h>

struct receiver {
    /* Read these after receiver_stop(). */
    size_t results;
    int first_failure;        /* the status of the first rank that failed by itself, or 0 */
    struct error first_cause; /* of the first that gave one; else the message is "" */

    /* Private. */
    const struct strlist *stores;
    size_t ranks;
    struct contact contact;
    int listener, stop;
    struct caller *callers; /* the open connections, oldest first */
    size_t caller_count;
    bool is_deaf; /* it can accept no more */
    pthread_t thread;
    bool running;
};

/*
 * Listens, on the loopback interface only unless ranks are `remote`, and publishes the contact.
 * Without a network it does neither: ranks then write to the folder themselves. `stores` is
 * borrowed, and empty if no results are to come. Close the receiver even after a failure.
 */
int receiver_open(struct receiver *receiver, const struct strlist *stores, size_t ranks,
                  bool remote, struct error *err);

/* Receives in a thread, which inherits the caller's blocked signals. */
int receiver_start(struct receiver *receiver, struct error *err);

/* With `linger`, it waits a moment for results: a killed rank's may outlast the launcher. */
void receiver_stop(struct receiver *receiver, bool linger);

void receiver_close(struct receiver *receiver);

#endif
