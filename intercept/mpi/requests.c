/* Receives that complete in a later call, and persistent sends. */
#include "base/map.h"
#include "intercept/mpi/actions.h"

#include <stdatomic.h>
#include <stdlib.h>

/* MPI uses its handles again, so the entries of this many stay when their requests are gone. */
enum { KEPT_ENTRIES = 1024 };

static struct map pending = MAP_OF(struct pending), matches = MAP_OF(struct communicator);
static uint64_t last_serial;
static atomic_bool has_cancelled;

/* The entry to fill in, with the lock taken; NULL if memory is short. */
static inline struct pending *remember(MPI_Request request)
{
    lock_calls();
    struct pending *entry = map_find(&pending, (uintptr_t)request);
    if (!entry && !(entry = map_add(&pending, (uintptr_t)request))) {
        unlock_calls();
        lose_count();
        return NULL;
    }
    entry->request = request;
    entry->serial = ++last_serial;
    entry->communicator.membership = NULL;
    entry->send.peer = NO_PEER;
    entry->awaited.type = AWAITS_NOTHING;
    entry->is_matched = false;
    return entry;
}

/* As remember(), for a receive. */
static struct pending *remember_receive(struct communicator communicator, MPI_Request request)
{
    struct pending *entry = communicator.membership ? remember(request) : NULL;
    if (entry)
        entry->communicator = communicator;
    return entry;
}

/* Receives are matched in the order in which they are posted. One with a wildcard tells later. */
void expect(MPI_Comm comm, int source, int tag, MPI_Request request)
{
    struct communicator communicator = communicator_of(comm);
    struct pending *entry = remember_receive(communicator, request);
    if (!entry)
        return;
    await_message(&entry->awaited, communicator, source, tag, true);
    unlock_calls();
}

void plan_receive(MPI_Comm comm, MPI_Request request)
{
    if (remember_receive(communicator_of(comm), request))
        unlock_calls();
}

void defer(struct call *call, MPI_Request request)
{
    struct pending *entry = call->awaited.type ? remember(request) : NULL;
    if (!entry)
        return;
    entry->awaited = call->awaited;
    call->awaited.type = AWAITS_NOTHING;
    unlock_calls();
}

/* MPI_Isendrecv() may leave its status empty, so a wildcard's message can never be numbered. */
void expect_unseen(struct call *call, MPI_Comm comm, int source, int tag, MPI_Request request)
{
    await_message(&call->awaited, communicator_of(comm), source, tag, true);
    if (!call->awaited.type && source != MPI_PROC_NULL)
        lose_count();
    defer(call, request);
}

void cancel(const MPI_Request *request)
{
    has_cancelled = true;
    lock_calls();
    const struct pending *entry = request ? map_find(&pending, (uintptr_t)*request) : NULL;
    if (!entry || !entry->serial || !entry->communicator.membership || entry->awaited.type)
        lose_count();
    unlock_calls();
}

void plan_send(MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
               MPI_Request request)
{
    struct profiler_message send;
    describe_send(&send, count, type, dest, tag, comm);
    struct pending *entry = remember(request);
    if (!entry)
        return;
    entry->send = send;
    unlock_calls();
}

/* For many requests, their statuses follow in the same block. */
static struct pending *make_room(struct call *call, int count)
{
    if (count <= FEW_REQUESTS)
        return call->few;
    int saved = profiler_shield();
    struct pending *room = malloc((size_t)count * (sizeof *room + sizeof(MPI_Status)));
    profiler_unshield(saved);
    return room;
}

void watch(struct call *call, int count, const MPI_Request *requests)
{
    struct pending *room = telling_waits && requests ? make_room(call, count) : NULL;
    if (!room)
        return;
    call->moves_messages = true;
    call->watched = room;
    call->requests = requests;
    call->request_count = count;
    lock_calls();
    for (int i = 0; i < count; i++) {
        struct pending *entry = map_find(&pending, (uintptr_t)requests[i]);
        if (entry && entry->serial) {
            room[i] = *entry;
            room[i].origin = entry;
        } else {
            room[i].serial = 0;
            room[i].awaited.type = AWAITS_NOTHING;
        }
        room[i].is_complete = false;
    }
    unlock_calls();
}

void watch_many(struct call *call, int count, const MPI_Request *requests, MPI_Status **statuses)
{
    watch(call, count, requests);
    if (call->watched && *statuses == MPI_STATUSES_IGNORE)
        *statuses = count <= FEW_REQUESTS ? call->statuses : (MPI_Status *)(call->watched + count);
}

/* Another thread may have been given a freed handle already. */
void end_watch(struct call *call)
{
    bool stays_in_place = !calls_overlap && pending.count <= KEPT_ENTRIES;
    for (int i = 0; i < call->request_count; i++) {
        const struct pending *watched = &call->watched[i];
        if (!watched->serial || call->requests[i] != MPI_REQUEST_NULL)
            continue;
        if (stays_in_place) {
            watched->origin->serial = 0;
            continue;
        }
        lock_calls();
        struct pending *entry = map_find(&pending, (uintptr_t)watched->request);
        if (entry && entry->serial == watched->serial) {
            entry->serial = 0;
            if (pending.count > KEPT_ENTRIES)
                map_remove(&pending, entry);
        }
        unlock_calls();
    }
    if (call->watched != call->few)
        free(call->watched);
}

void start_begins(struct call *call, int count, const MPI_Request *requests)
{
    watch(call, count, requests);
    for (int i = 0; call->watched && i < count; i++) {
        if (!call->watched[i].serial)
            continue;
        trace_message(&call->watched[i].send, true);
        announce_send(call, &call->watched[i].send);
    }
}

void start_ends(const struct call *call)
{
    for (int i = 0; call->watched && i < call->request_count; i++)
        if (call->watched[i].serial && call->watched[i].send.peer != NO_PEER)
            profiler_message_sent(call->watched[i].send.peer, (double)call->watched[i].send.bytes);
}

/* A persistent request that was not started has an empty status, which names no peer. */
void completed(const struct call *call, int index, const MPI_Status *status)
{
    struct pending *watched =
        call->watched && index != MPI_UNDEFINED ? &call->watched[index] : NULL;
    int cancelled = 0;
    if (!watched)
        return;
    if (watched->serial && watched->communicator.membership) {
        if (has_cancelled && (PMPI_Test_cancelled(status, &cancelled) != MPI_SUCCESS || cancelled))
            return;
        if (!watched->awaited.type && !watched->is_matched)
            await_message(&watched->awaited, watched->communicator, status->MPI_SOURCE,
                          status->MPI_TAG, true);
        watched->awaited.status = status;
        received_in(watched->communicator, status, true);
    }
    watched->is_complete = true;
}

void completed_many(const struct call *call, int count, const int *indices,
                    const MPI_Status *statuses)
{
    for (int i = 0; call->watched && count != MPI_UNDEFINED && i < count; i++)
        completed(call, indices ? indices[i] : i, &statuses[i]);
}

void matched(MPI_Comm comm, MPI_Message message)
{
    if (!tracking_messages || message == MPI_MESSAGE_NO_PROC)
        return;
    struct communicator communicator = communicator_of(comm);
    lock_calls();
    struct communicator *slot = map_add(&matches, (uintptr_t)message);
    if (slot)
        *slot = communicator;
    unlock_calls();
}

void claim_match(struct call *call, const MPI_Message *message)
{
    call->match = (struct communicator){0};
    if (!tracking_messages || !message)
        return;
    lock_calls();
    struct communicator *slot = map_find(&matches, (uintptr_t)*message);
    if (slot) {
        call->match = *slot;
        map_remove(&matches, slot);
    }
    unlock_calls();
}

void match_received(const struct call *call, const MPI_Status *status)
{
    received_in(call->match, status, false);
}

void expect_match(const struct call *call, MPI_Request request)
{
    struct pending *entry = remember_receive(call->match, request);
    if (!entry)
        return;
    entry->is_matched = true;
    unlock_calls();
}
