/* What the wrappers of calls.table do before and after a call, besides timing it. */
#ifndef INTERCEPT_MPI_ACTIONS_H
#define INTERCEPT_MPI_ACTIONS_H

#include "intercept/mpi/communicator.h"
#include "intercept/mpi/sites.h"

#include <pthread.h>

/* One MPI function. */
struct timed_call {
    const char *name;
    bool nonblocking;
    struct region *_Atomic timer, *_Atomic size_event;
};

/* What a call cannot finish without. */
struct awaited {
    enum {
        AWAITS_NOTHING,
        AWAITS_MESSAGE,
        AWAITS_ROOT,
        AWAITS_MEMBERS, /* the first `party` of them */
        AWAITS_ALL,     /* and they all wait as well, so they leave together */
    } type;
    int party; /* the rank in the world, or a count */
    uint32_t number;
    uint64_t key; /* as in the notices of board.h */
    const struct membership *membership;
    const MPI_Status *status; /* tells the bytes; or NULL */
    uint64_t bytes;
};

/* What is known of a request for a receive, a collective or a persistent send. */
struct pending {
    MPI_Request request;
    uint64_t serial; /* tells it from a later one with the same handle; 0 if it is not tracked */
    struct communicator communicator; /* of a receive */
    struct profiler_message send;     /* its peer is NO_PEER unless it is one */
    struct awaited awaited;
    struct pending *origin; /* of a copy; it stays in place unless another thread adds an entry */
    bool is_matched;        /* a probe has waited for its message */
    bool is_complete;       /* in the present call */
};

enum { FEW_REQUESTS = 8 };

/* One call of it. Actions set the fields that they use. */
struct call {
    struct timed_call *site;
    struct site *where; /* may be NULL */
    struct region *timer;
    bool hushed, starts_mpi, moves_messages, only_sends;
    bool is_timed, has_posted, has_succeeded;
    uint64_t entered; /* ticks */
    struct awaited awaited;
    struct profiler_message send;
    struct communicator match;
    uint64_t started; /* nanoseconds */

    const MPI_Request *requests;
    int request_count;
    struct pending *watched; /* one for each request; may be NULL */
    struct pending few[FEW_REQUESTS];
    MPI_Status statuses[FEW_REQUESTS];
};

/* ---- The start and the end (world.c) ---- */

extern HIDDEN bool tracking_messages, synchronising;
extern HIDDEN const struct message_listener *tracer; /* NULL unless the process is traced */

static inline void trace_message(const struct profiler_message *message, bool sent)
{
    if (tracer)
        tracer->message(message, sent);
}
extern HIDDEN bool calls_overlap; /* MPI_THREAD_MULTIPLE */

/* Guards what the calls of several threads share. It nests. */
extern pthread_mutex_t calls_mutex;

static inline void lock_calls(void)
{
    if (calls_overlap)
        pthread_mutex_lock(&calls_mutex);
}

static inline void unlock_calls(void)
{
    if (calls_overlap)
        pthread_mutex_unlock(&calls_mutex);
}

/* MPI's own threads, files and memory are not the program's. */
void hush(struct call *call);
void prepare_world(struct call *call);
void join_world(struct call *call);
void prepare_abort(void);
void control(int level);

/* ---- Who waits for whom (waits.c) ---- */

extern HIDDEN bool telling_waits;

/* After MPI_Init(). */
void waits_start(int rank, int size);

void announce_send(struct call *call, const struct profiler_message *message);

/* Fills in the next message of this source and tag, if they name one. A probe does not take it. */
void await_message(struct awaited *awaited, struct communicator communicator, int source, int tag,
                   bool takes_it);

/* After a message has failed or was cancelled: the two ends may no longer number theirs alike. */
void lose_count(void);

/* Whom a rank depends on in a collective. Among some, it may get nothing from a member. */
enum flow { AMONG_ALL, AMONG_SOME, FROM_ROOT, TO_ROOT, FROM_LOWER };
void arrive(struct call *call, MPI_Comm comm, enum flow flow, int root);

/* ---- Busy waiting (polls.c) ---- */

/* Before a call that only asks whether something has happened. It feeds PARALLEL_POLLING_TIME. */
void polls(const struct call *call);

/* ---- Point to point (messages.c) ---- */

void describe_send(struct profiler_message *message, MPI_Count count, MPI_Datatype type, int dest,
                   int tag, MPI_Comm comm);

/* A trace has a message from before it is sent. The profile counts it once that has succeeded. */
void send_begins(struct call *call, MPI_Count count, MPI_Datatype type, int dest, int tag,
                 MPI_Comm comm);
void send_ends(const struct call *call);

/* Puts a status in place of MPI_STATUS_IGNORE. */
void keep_status(struct call *call, MPI_Status **status);

void received(struct call *call, MPI_Comm comm, const MPI_Status *status);
void probed(struct call *call, MPI_Comm comm, const MPI_Status *status, bool takes_it);
void received_in(struct communicator communicator, const MPI_Status *status, bool in_wait);

/* ---- Requests and matched probes (requests.c) ---- */

void expect(MPI_Comm comm, int source, int tag, MPI_Request request);
void plan_receive(MPI_Comm comm, MPI_Request request);

/* What a non-blocking call depends on is waited for by the call that completes its request. */
void defer(struct call *call, MPI_Request request);
void expect_unseen(struct call *call, MPI_Comm comm, int source, int tag, MPI_Request request);
void cancel(const MPI_Request *request);
void plan_send(MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
               MPI_Request request);
void start_begins(struct call *call, int count, const MPI_Request *requests);
void start_ends(const struct call *call);

/* Looks the requests up before a call that may free them. end_watch() forgets those that it did. */
void watch(struct call *call, int count, const MPI_Request *requests);
void watch_many(struct call *call, int count, const MPI_Request *requests, MPI_Status **statuses);
void end_watch(struct call *call);

/* An index or a count may be MPI_UNDEFINED. Without `indices`, they are the first `count`. */
void completed(const struct call *call, int index, const MPI_Status *status);
void completed_many(const struct call *call, int count, const int *indices,
                    const MPI_Status *statuses);

void matched(MPI_Comm comm, MPI_Message message);
void claim_match(struct call *call, const MPI_Message *message);
void match_received(const struct call *call, const MPI_Status *status);
void expect_match(const struct call *call, MPI_Request request);

/* ---- Collectives, windows and files (sizes.c) ---- */

uint64_t bytes_of(MPI_Count count, MPI_Datatype type);
static inline uint64_t bytes_in(const MPI_Status *status)
{
    int few;
    MPI_Count bytes = 0;
    /* This is the quicker way, up to 2 GB. */
    if (PMPI_Get_count(status, MPI_BYTE, &few) == MPI_SUCCESS && few >= 0)
        return (uint64_t)few;
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes < 0 ? 0 : (uint64_t)bytes;
}

/* The bytes of `n` counts, which are ints or MPI_Counts. With a `step` of 1, each has its type. */
#define SUM(counts, types, step, n) sum_of(counts, sizeof *(counts), types, step, n)
uint64_t sum_of(const void *counts, size_t count_size, const MPI_Datatype *types, int step, int n);

bool is_root(int root, MPI_Comm comm);
int members(MPI_Comm comm);
int peers(MPI_Comm comm); /* the other side of an intercommunicator */

/* As arrive(). It also times a barrier before a blocking call, if that was asked for. */
void collect(struct call *call, MPI_Comm comm, enum flow flow, int root);

/* These feed "Message size for OPERATION". */
void sized(struct call *call, const char *operation, uint64_t bytes);
void accessed(struct call *call, const char *operation, int target, MPI_Count count,
              MPI_Datatype type);

enum file_access { FILE_READ, FILE_WRITE };
void file_begins(struct call *call, MPI_Status **status);
void file_ends(const struct call *call, enum file_access access, const MPI_Status *status);
void file_requested(enum file_access access, MPI_Count count, MPI_Datatype type);

#endif
