/*
 * The board is a System V segment: that needs no descriptor, and no file system that could be full.
 * Ranks join before MPI_Init(), which none leaves until all have entered. Then the key is removed,
 * so that the memory goes with the last rank, however that ends.
 */
#include "intercept/mpi/board.h"

#include "base/array.h"
#include "launch/rank.h"
#include "result/live/format.h"
#include "result/waits/format.h"
#include "runtime/core/tag.h"
#include "runtime/profiler/profiler.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FEWEST_SEATS = 256, MOST_SEATS = 4096 };

/* Another processor may see a notice overwritten a little before it sees the count rise. */
enum { MARGIN = 48 };

struct board {
    _Atomic uint64_t job;
    atomic_uint taken;
    atomic_int ranks[MOST_SEATS]; /* each plus one */
    struct seat seats[];
};

static struct seat lone_seat;
struct seat *own_seat = &lone_seat;

static struct {
    struct board *shared;
    int id, rank, size;
    unsigned seat_count;
    uint16_t *seat_of_rank; /* plus one; NULL if the rank is alone */
} board;

/* Hydra gives two jobs the same variables, but each its own proxy on a host. */
static uint64_t hydra_proxy(void)
{
    const char *descriptor = getenv("PMI_FD"), *port = getenv("PMI_PORT");
    struct ucred proxy = {0};
    socklen_t size = sizeof proxy;
    if (descriptor)
        getsockopt((int)strtol(descriptor, NULL, 10), SOL_SOCKET, SO_PEERCRED, &proxy, &size);
    return port ? tag_key(port, strlen(port)) : (uint64_t)proxy.pid;
}

static uint64_t name_job(struct rank rank)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    uint64_t name = tag_mix(tag_key(host, strlen(host)), rank.job);
    return tag_mix(tag_mix(tag_mix(name, hydra_proxy()), (uint64_t)rank.job_size), geteuid()) | 1;
}

static struct board *attach(uint64_t job)
{
    struct shmid_ds status;
    size_t size = sizeof(struct board) + board.seat_count * sizeof(struct seat);
    board.id = shmget((key_t)(job >> 33 | 1), size, IPC_CREAT | SHM_NORESERVE | S_IRUSR | S_IWUSR);
    if (board.id < 0 || shmctl(board.id, IPC_STAT, &status) < 0 || status.shm_segsz != size ||
        status.shm_perm.cuid != geteuid())
        return NULL;
    struct board *shared = shmat(board.id, NULL, 0);
    uint64_t found = 0;
    if ((intptr_t)shared == -1) {
        shmctl(board.id, IPC_RMID, NULL);
        return NULL;
    }
    if (atomic_compare_exchange_strong(&shared->job, &found, job) || found == job)
        return shared;
    shmdt(shared);
    return NULL;
}

static void tell_name(const char *key, uint64_t name)
{
    char text[2 * sizeof name + 1];
    snprintf(text, sizeof text, "%" PRIx64, name);
    corescope_metadata(key, text);
}

void board_join(void)
{
    struct rank rank = rank_read();
    uint64_t name = name_job(rank);
    tell_name(WAITS_JOB_KEY, tag_mix(tag_mix(0, rank.job), (uint64_t)rank.job_size));
    tell_name(WAITS_BOARD_KEY, name);
    long cpus = sysconf(_SC_NPROCESSORS_CONF);
    long room = cpus < FEWEST_SEATS ? FEWEST_SEATS : cpus < MOST_SEATS ? cpus : MOST_SEATS;
    board.seat_count = (unsigned)(rank.job_size < room ? rank.job_size : room);
    if (rank.job_size == 1 || board.shared || !(board.shared = attach(name)))
        return;
    unsigned seat = board.shared->taken++;
    if (seat >= board.seat_count)
        return;
    own_seat = &board.shared->seats[seat];
    board.shared->ranks[seat] = rank.number + 1;
}

/* False if the launcher's ranks are not MPI's, or two jobs have come to one board. */
static bool list_seats(void)
{
    if (board.shared->taken > (unsigned)board.size)
        return false;
    for (unsigned seat = 0; seat < board.seat_count; seat++) {
        int rank = board.shared->ranks[seat] - 1;
        if (rank >= board.size || (rank >= 0 && board.seat_of_rank[rank]))
            return false;
        if (rank >= 0)
            board.seat_of_rank[rank] = (uint16_t)(seat + 1);
    }
    return board_seat(board.rank) == own_seat;
}

void board_close(int rank, int size)
{
    board.rank = rank;
    board.size = size;
    if (!board.shared)
        return;
    shmctl(board.id, IPC_RMID, NULL);
    board.seat_of_rank = calloc((size_t)size, sizeof *board.seat_of_rank);
    if (board.seat_of_rank && list_seats())
        return;
    free(board.seat_of_rank);
    board.seat_of_rank = NULL;
    own_seat->is_deserted = true;
    own_seat = &lone_seat;
}

struct seat *board_seat(int rank)
{
    if (!board.seat_of_rank)
        return rank == board.rank ? own_seat : NULL;
    return rank >= 0 && rank < board.size && board.seat_of_rank[rank]
               ? &board.shared->seats[board.seat_of_rank[rank] - 1]
               : NULL;
}

/* Reads a seat from its latest notice backwards, while its rank goes on posting. */
struct reading {
    const struct seat *seat;
    uint64_t left;
    bool is_overtaken;
};

static bool read_notice(struct reading *reading, uint64_t from, struct notice *notice)
{
    if (!reading->left)
        return false;
    /* The notice must have been read before the count that says whether it was still whole. */
    const uint64_t *source = (const void *)&reading->seat->notices[--reading->left % SEAT_NOTICES];
    uint64_t words[sizeof *notice / sizeof *source];
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++)
        words[i] = __atomic_load_n(&source[i], __ATOMIC_ACQUIRE);
    memcpy(notice, words, sizeof *notice);
    reading->is_overtaken = reading->seat->posted - reading->left >= SEAT_NOTICES - MARGIN;
    return !reading->is_overtaken && notice->time > from;
}

/*
 * Channels that share a lane may be received in another order than they were sent, and then the
 * numbers differ. The channel's first message of the period stands in for the one that is wanted.
 */
enum board_answer board_find(const struct seat *seat, uint64_t from, uint64_t to,
                             struct notice *wanted)
{
    struct reading reading = {seat, seat->posted};
    struct notice notice, first = {.follows_own = true};
    while (read_notice(&reading, from, &notice)) {
        if (notice.type != wanted->type || notice.key != wanted->key || notice.time > to)
            continue;
        if (notice.number == wanted->number) {
            *wanted = notice;
            return BOARD_LATE;
        }
        first = notice;
    }
    if (reading.is_overtaken || seat->is_deserted)
        return BOARD_FORGOT;
    if (first.follows_own)
        return BOARD_IN_TIME;
    *wanted = first;
    return BOARD_LATE;
}

int32_t board_activity(const struct seat *seat, uint64_t from, const struct notice *late)
{
    struct share {
        int32_t activity;
        uint64_t ticks;
    } shares[16], most = {LIVE_NONE, (late->time - from) / 4};
    struct reading reading = {seat, seat->posted};
    struct notice notice;
    size_t count = 0;
    while (read_notice(&reading, from, &notice)) {
        if (notice.type != NOTICE_SPELL || notice.thread != late->thread ||
            notice.time > late->time)
            continue;
        size_t at = 0;
        while (at < count && shares[at].activity != notice.subject)
            at++;
        if (at == ARRAY_LENGTH(shares))
            continue;
        if (at == count)
            shares[count++] = (struct share){notice.subject};
        shares[at].ticks += notice.key < notice.time - from ? notice.key : notice.time - from;
        if (shares[at].ticks > most.ticks)
            most = shares[at];
    }
    return most.activity;
}
