/* Receives that complete in a later call, and persistent sends. */
#include "base/map.h"
#include "intercept/mpi/actions.h"

#include <pthread.h>
#include <stdlib.h>

static struct map pending = MAP_OF(struct pending), matches = MAP_OF(struct communicator);
static uint64_t last_serial;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    if (calls_overlap)
        pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    if (calls_overlap)
        pthread_mutex_unlock(&mutex);
}

static void remember(struct pending entry)
{
    lock();
    struct pending *slot = map_add(&pending, (uintptr_t)entry.request);
    entry.serial = ++last_serial;
    if (slot)
        *slot = entry;
    unlock();
}

static void expect_in(struct communicator communicator, MPI_Request request)
{
    if (communicator.membership)
        remember((struct pending){request, .communicator = communicator, .send.peer = NO_PEER});
}

void expect(MPI_Comm comm, MPI_Request request)
{
    if (tracking_messages)
        expect_in(communicator_of(comm), request);
}

void plan_send(MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
               MPI_Request request)
{
    if (tracking_messages)
        remember((struct pending){request, .send = describe_send(count, type, dest, tag, comm)});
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
    struct pending *room = tracking_messages && requests ? make_room(call, count) : NULL;
    if (!room)
        return;
    call->watched = room;
    call->requests = requests;
    call->request_count = count;
    lock();
    for (int i = 0; i < count; i++) {
        const struct pending *entry = map_find(&pending, (uintptr_t)requests[i]);
        room[i] = entry ? *entry : (struct pending){.send.peer = NO_PEER};
    }
    unlock();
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
    for (int i = 0; i < call->request_count; i++) {
        const struct pending *watched = &call->watched[i];
        if (!watched->serial || call->requests[i] != MPI_REQUEST_NULL)
            continue;
        lock();
        struct pending *entry = map_find(&pending, (uintptr_t)watched->request);
        if (entry && entry->serial == watched->serial)
            map_remove(&pending, entry);
        unlock();
    }
    if (call->watched != call->few)
        free(call->watched);
}

void start_begins(struct call *call, int count, const MPI_Request *requests)
{
    watch(call, count, requests);
    for (int i = 0; call->watched && i < count; i++)
        trace_message(&call->watched[i].send, true);
}

void start_ends(const struct call *call)
{
    for (int i = 0; call->watched && i < call->request_count; i++)
        if (call->watched[i].send.peer != NO_PEER)
            profiler_message_sent(call->watched[i].send.peer, (double)call->watched[i].send.bytes);
}

/* A persistent request that was not started has an empty status, which names no peer. */
void completed(const struct call *call, int index, const MPI_Status *status)
{
    int cancelled;
    if (call->watched && index != MPI_UNDEFINED && call->watched[index].communicator.membership &&
        PMPI_Test_cancelled(status, &cancelled) == MPI_SUCCESS && !cancelled)
        received_in(call->watched[index].communicator, status, true);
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
    lock();
    struct communicator *slot = map_add(&matches, (uintptr_t)message);
    if (slot)
        *slot = communicator;
    unlock();
}

void claim_match(struct call *call, const MPI_Message *message)
{
    call->match = (struct communicator){0};
    if (!tracking_messages || !message)
        return;
    lock();
    struct communicator *slot = map_find(&matches, (uintptr_t)*message);
    if (slot) {
        call->match = *slot;
        map_remove(&matches, slot);
    }
    unlock();
}

void match_received(const struct call *call, const MPI_Status *status)
{
    received_in(call->match, status, false);
}

void expect_match(const struct call *call, MPI_Request request)
{
    expect_in(call->match, request);
}
