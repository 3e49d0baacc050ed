#include "intercept/mpi/communicator.h"

#include "base/map.h"
#include "intercept/mpi/board.h"
#include "runtime/core/tag.h"
#include "runtime/profiler/profiler.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MEMBERSHIP_ROOM = 16 << 20, RECENT_BITS = 2 };

/* A communicator's attribute. */
struct description {
    struct living_communicator living;
    uint64_t collectives;
};

/* MPI is slow to find an attribute. An entry holds until any communicator is freed. */
static __thread struct recent {
    MPI_Comm comm;
    uint64_t era;
    const struct description *description;
} recents[1 << RECENT_BITS] __attribute__((tls_model("initial-exec")));
static _Atomic uint64_t era = 1;

static size_t room_left;
static const struct living_communicator UNKNOWN;
struct living_communicator world_communicator;
static MPI_Group world_group;
static int attribute;
static struct map memberships = MAP_OF(struct membership *);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Frees the group, and returns a hash of its members. */
static uint64_t translate(MPI_Group group, int count, int *ranks)
{
    /* A bare count would cancel out against a first member with that number. */
    uint64_t hash = tag_mix(0, (uint64_t)count);
    int *own = ranks + count;
    for (int i = 0; i < count; i++)
        own[i] = ranks[i] = i;
    /* A library may search the world for each member. The world's duplicates share its group. */
    if (group != world_group)
        PMPI_Group_translate_ranks(group, count, own, world_group, ranks);
    PMPI_Group_free(&group);
    for (int i = 0; i < count; i++) {
        ranks[i] = ranks[i] == MPI_UNDEFINED ? FOREIGN_PEER : ranks[i];
        hash = tag_mix(hash, (uint64_t)ranks[i]);
    }
    return hash;
}

static struct membership *read_membership(MPI_Comm comm)
{
    MPI_Group group;
    int is_inter, local_count, remote_count = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    PMPI_Comm_size(comm, &local_count);
    if (is_inter)
        PMPI_Comm_remote_size(comm, &remote_count);
    int count = local_count + remote_count;
    /* The second half is room for translate(). */
    struct membership *membership = malloc(sizeof *membership + 2 * (size_t)count * sizeof(int));
    if (!membership)
        return NULL;
    *membership =
        (struct membership){.peer_count = is_inter ? remote_count : count, .count = count};
    PMPI_Comm_rank(comm, &membership->own_position);
    if (is_inter) {
        PMPI_Comm_remote_group(comm, &group);
        membership->hash = translate(group, remote_count, membership->ranks);
    }
    PMPI_Comm_group(comm, &group);
    membership->hash += translate(group, local_count, membership->ranks + remote_count);
    return membership;
}

/* Needs the lock. Takes over the membership, and returns the one that is kept. */
static struct membership *share(struct membership *membership)
{
    size_t size = sizeof *membership + 2 * (size_t)membership->count * sizeof(int);
    struct membership **kept = size <= room_left ? map_add(&memberships, membership->hash | 1)
                                                 : map_find(&memberships, membership->hash | 1);
    if (kept && !*kept) {
        room_left -= size;
        return *kept = membership;
    }
    free(membership);
    return kept ? *kept : NULL;
}

/* One that was not seen being made, as by MPI_Comm_idup(), has the number 0 in all its ranks. */
static const struct living_communicator *describe(MPI_Comm comm, bool is_new)
{
    int saved = profiler_shield();
    struct description *description = calloc(1, sizeof *description);
    struct membership *membership = description ? read_membership(comm) : NULL;
    pthread_mutex_lock(&lock);
    if (membership && (membership = share(membership)))
        description->living = (struct living_communicator){
            {membership, tag_mix(membership->hash, is_new ? ++membership->created : 0)},
            is_new ? &description->collectives : &membership->collectives};
    pthread_mutex_unlock(&lock);
    if (description)
        PMPI_Comm_set_attr(comm, attribute, description);
    /* Other ranks may know it, and would take this one's silence for being in time. */
    if (!membership)
        own_seat->is_deserted = true;
    profiler_unshield(saved);
    if (membership && profiler_message_listener())
        profiler_message_listener()->communicator(description->living.communicator.identity,
                                                  membership->ranks, membership->count);
    return description ? &description->living : &UNKNOWN;
}

static int forget(MPI_Comm comm, int key, void *description, void *unused)
{
    (void)comm, (void)key, (void)unused;
    era++;
    free(description);
    return MPI_SUCCESS;
}

void communicators_start(bool keeps_all)
{
    room_left = keeps_all ? SIZE_MAX : MEMBERSHIP_ROOM;
    PMPI_Comm_group(MPI_COMM_WORLD, &world_group);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &attribute, NULL);
    world_communicator = *describe(MPI_COMM_WORLD, false);
}

void communicator_add(MPI_Comm comm)
{
    if (world_communicator.communicator.membership && comm != MPI_COMM_NULL)
        describe(comm, true);
}

const struct living_communicator *communicator_find(MPI_Comm comm)
{
    struct description *known;
    int found;
    if (!world_communicator.communicator.membership)
        return &UNKNOWN;
    struct recent *recent = &recents[(uintptr_t)comm * 0x9e3779b97f4a7c15U >> (64 - RECENT_BITS)];
    if (recent->comm == comm && recent->era == era)
        return &recent->description->living;
    if (comm == MPI_COMM_NULL || PMPI_Comm_get_attr(comm, attribute, &known, &found) != MPI_SUCCESS)
        return &UNKNOWN;
    if (!found)
        return describe(comm, false);
    *recent = (struct recent){comm, era, known};
    return &known->living;
}
