/*
 * Three ranks that are late in known ways. The clock is the machine's, so rank 0 can print what
 * each scene really cost: "SCENE WAITER LINE LATE_RANK LATE_LINE SECONDS".
 */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { RANKS = 3, ROUNDS = 3, NAP_MICROSECONDS = 100000, LARGE = 32 << 20 };

static int rank, in, out, round_number;
static struct entry {
    double times[ROUNDS];
    int line;
} entry;
static MPI_Comm pair; /* of ranks 2 and 1, in that order */

__attribute__((no_instrument_function)) static void stamp(int line)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    entry.times[round_number] = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    entry.line = line;
}

#define TIMED(call) (stamp(__LINE__), call)
#define WORLD MPI_COMM_WORLD

__attribute__((noinline)) static void dawdle(void)
{
    usleep(NAP_MICROSECONDS);
}

__attribute__((noinline)) static void pack(void)
{
    usleep(1000);
}

static void send_late(int tag)
{
    MPI_Request request;
    dawdle();
    pack();
    TIMED(MPI_Isend(&out, 1, MPI_INT, 0, tag, WORLD, &request));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void receive(void)
{
    if (rank == 0)
        TIMED(MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE));
    if (rank == 1)
        send_late(1);
}

/* The later of two messages with one tag is waited for first. */
static void reversed(void)
{
    MPI_Request requests[2];
    if (rank == 0) {
        MPI_Irecv(&out, 1, MPI_INT, 1, 2, WORLD, &requests[0]);
        MPI_Irecv(&in, 1, MPI_INT, 1, 2, WORLD, &requests[1]);
        TIMED(MPI_Wait(&requests[1], MPI_STATUS_IGNORE));
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Send(&out, 1, MPI_INT, 0, 2, WORLD);
        send_late(2);
    }
}

static void several(void)
{
    MPI_Request requests[2];
    if (rank == 0) {
        MPI_Irecv(&in, 1, MPI_INT, 2, 3, WORLD, &requests[0]);
        MPI_Irecv(&out, 1, MPI_INT, 1, 3, WORLD, &requests[1]);
        TIMED(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    } else if (rank == 1) {
        MPI_Send(&out, 1, MPI_INT, 0, 3, WORLD);
    } else {
        send_late(3);
    }
}

/* These tags share a lane, and are received in the other order. */
static void overtaken(void)
{
    if (rank == 0) {
        TIMED(MPI_Recv(&in, 1, MPI_INT, 1, 68, WORLD, MPI_STATUS_IGNORE));
        MPI_Recv(&in, 1, MPI_INT, 1, 5, WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Send(&out, 1, MPI_INT, 0, 5, WORLD);
        send_late(68);
    }
}

static void probe(void)
{
    MPI_Message message;
    if (rank == 0) {
        TIMED(MPI_Mprobe(1, 6, WORLD, &message, MPI_STATUS_IGNORE));
        MPI_Mrecv(&in, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        send_late(6);
    }
}

static void persistent(void)
{
    MPI_Request request;
    if (rank == 0) {
        MPI_Recv_init(&in, 1, MPI_INT, 1, 7, WORLD, &request);
        MPI_Start(&request);
        TIMED(MPI_Wait(&request, MPI_STATUS_IGNORE));
        MPI_Request_free(&request);
    } else if (rank == 1) {
        MPI_Send_init(&out, 1, MPI_INT, 0, 7, WORLD, &request);
        dawdle();
        TIMED(MPI_Start(&request));
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
}

/* Nobody is late, but the receive takes long, and a second message is sent meanwhile. */
static void transfer(void)
{
    static char bytes[LARGE];
    MPI_Request request;
    if (rank == 1)
        TIMED(MPI_Isend(bytes, LARGE, MPI_CHAR, 0, 8, WORLD, &request));
    MPI_Barrier(WORLD);
    if (rank == 0) {
        TIMED(MPI_Recv(bytes, LARGE, MPI_CHAR, 1, 8, WORLD, MPI_STATUS_IGNORE));
        MPI_Recv(bytes, 1, MPI_CHAR, 1, 8, WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        pack();
        MPI_Send(&out, 1, MPI_CHAR, 0, 8, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void all(void)
{
    if (rank == 2)
        dawdle();
    TIMED(MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, WORLD));
}

static void subset(void)
{
    if (rank == 2)
        dawdle();
    if (rank != 0)
        TIMED(MPI_Barrier(pair));
}

static void broadcast(void)
{
    if (rank == 2)
        dawdle();
    if (rank != 0)
        TIMED(MPI_Bcast(&in, 1, MPI_INT, 0, pair));
}

static void gather(void)
{
    if (rank == 1)
        dawdle();
    TIMED(MPI_Reduce(&out, &in, 1, MPI_INT, MPI_SUM, 0, WORLD));
}

static void overlapped(void)
{
    MPI_Request request;
    if (rank == 2) {
        dawdle();
        TIMED(MPI_Iallreduce(&out, &in, 1, MPI_INT, MPI_SUM, pair, &request));
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Iallreduce(&out, &in, 1, MPI_INT, MPI_SUM, pair, &request);
        TIMED(MPI_Wait(&request, MPI_STATUS_IGNORE));
    }
}

/* Rank 0 has posted a receive that no message ever matches. */
static void cancelled(void)
{
    MPI_Request request;
    if (rank == 0) {
        MPI_Irecv(&in, 1, MPI_INT, 1, 9, WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    if (rank == 0)
        TIMED(MPI_Recv(&in, 1, MPI_INT, 1, 9, WORLD, MPI_STATUS_IGNORE));
    if (rank == 1)
        send_late(9);
}

static const struct scene {
    const char *name;
    void (*play)(void);
    int waiter, late;
} SCENES[] = {{"receive", receive, 0, 1},     {"reversed", reversed, 0, 1},
              {"several", several, 0, 2},     {"overtaken", overtaken, 0, 1},
              {"probe", probe, 0, 1},         {"persistent", persistent, 0, 1},
              {"transfer", transfer, 0, 1},   {"all", all, 1, 2},
              {"subset", subset, 1, 2},       {"broadcast", broadcast, 1, 2},
              {"gather", gather, 0, 1},       {"overlapped", overlapped, 1, 2},
              {"cancelled", cancelled, 0, 1}, {0}};

static void perform(const struct scene *scene)
{
    struct entry entries[RANKS], *waiter = &entries[scene->waiter], *late = &entries[scene->late];
    double seconds = 0;
    for (round_number = 0; round_number < ROUNDS; round_number++) {
        MPI_Barrier(WORLD);
        scene->play();
    }
    MPI_Allgather(&entry, sizeof entry, MPI_BYTE, entries, sizeof entry, MPI_BYTE, WORLD);
    /* In a scene in which all take part, rank 0 waits as well. */
    for (int other = 0; other <= (scene->play == all); other++)
        for (int i = 0; i < ROUNDS; i++)
            if (late->times[i] > waiter[-other].times[i])
                seconds += late->times[i] - waiter[-other].times[i];
    if (rank == 0)
        printf("%s %s %d %d %d %.6f\n", scene->name,
               scene->play == all ? "0-1"
               : scene->waiter    ? "1"
                                  : "0",
               waiter->line, scene->late, late->line, seconds);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(NULL, NULL, getenv("MULTIPLE") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_split(WORLD, rank > 0, -rank, &pair);
    for (int i = 1; i < argc; i++)
        for (const struct scene *scene = SCENES; scene->name; scene++)
            if (strcmp(argv[i], scene->name) == 0)
                perform(scene);
    if (getenv("KILLED")) {
        MPI_Barrier(WORLD);
        raise(SIGKILL);
    }
    return MPI_Finalize();
}
