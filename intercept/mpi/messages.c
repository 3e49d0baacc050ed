/* Point-to-point messages. */
#include "intercept/mpi/actions.h"

inline void describe_send(struct profiler_message *message, MPI_Count count, MPI_Datatype type,
                          int dest, int tag, MPI_Comm comm)
{
    struct communicator communicator = communicator_of(comm);
    message->peer = tag < 0 ? NO_PEER : communicator_peer(communicator, dest);
    message->tag = tag;
    message->communicator = communicator.identity;
    message->bytes = message->peer == NO_PEER ? 0 : bytes_of(count, type);
}

void send_begins(struct call *call, MPI_Count count, MPI_Datatype type, int dest, int tag,
                 MPI_Comm comm)
{
    if (!telling_waits)
        return;
    /* Finding the size takes a call of MPI, and the waits need none of a send that blocks. */
    describe_send(&call->send, call->only_sends && !tracking_messages ? 0 : count, type, dest, tag,
                  comm);
    call->moves_messages = true;
    if (tracking_messages && call->send.peer != NO_PEER)
        profiler_message_leaves(call->send.bytes);
    trace_message(&call->send, true);
    announce_send(call, &call->send);
}

void send_ends(const struct call *call)
{
    if (tracking_messages && call->send.peer != NO_PEER)
        profiler_message_sent(call->send.peer, (double)call->send.bytes);
}

void keep_status(struct call *call, MPI_Status **status)
{
    call->moves_messages = true;
    if (*status == MPI_STATUS_IGNORE)
        *status = call->statuses;
}

void received_in(struct communicator communicator, const MPI_Status *status, bool in_wait)
{
    static struct region *_Atomic wait_event;
    int peer = tracking_messages ? communicator_peer(communicator, status->MPI_SOURCE) : NO_PEER;
    if (peer == NO_PEER)
        return;
    struct profiler_message message = {peer, status->MPI_TAG, bytes_in(status),
                                       communicator.identity};
    trace_message(&message, false);
    profiler_message_received((double)message.bytes);
    if (!in_wait)
        return;
    if (!wait_event)
        wait_event = profiler_event("Message size received in wait");
    profiler_trigger_for_mpi(wait_event, (double)message.bytes);
}

void probed(struct call *call, MPI_Comm comm, const MPI_Status *status, bool takes_it)
{
    await_message(&call->awaited, communicator_of(comm), status->MPI_SOURCE, status->MPI_TAG,
                  takes_it);
}

void received(struct call *call, MPI_Comm comm, const MPI_Status *status)
{
    struct communicator communicator = communicator_of(comm);
    await_message(&call->awaited, communicator, status->MPI_SOURCE, status->MPI_TAG, true);
    call->awaited.status = status;
    received_in(communicator, status, false);
}
