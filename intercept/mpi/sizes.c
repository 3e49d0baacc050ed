/* The bytes of collectives, one-sided calls and MPI-IO. */
#include "base/clock.h"
#include "intercept/mpi/actions.h"

#include <stdio.h>

uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size;
    /* Asking about a null type is an error, which need not be one in the program's own call. */
    if (count <= 0 || type == MPI_DATATYPE_NULL || PMPI_Type_size_x(type, &size) != MPI_SUCCESS)
        return 0;
    return (uint64_t)count * (uint64_t)size;
}

uint64_t sum_of(const void *counts, size_t count_size, const MPI_Datatype *types, int step, int n)
{
    uint64_t sum = 0;
    for (int i = 0; i < n; i++) {
        MPI_Count count =
            count_size == sizeof(int) ? ((const int *)counts)[i] : ((const MPI_Count *)counts)[i];
        sum += step ? bytes_of(count, types[i]) : (uint64_t)count;
    }
    return step ? sum : bytes_of((MPI_Count)sum, *types);
}

static bool is_inter(MPI_Comm comm)
{
    int answer;
    PMPI_Comm_test_inter(comm, &answer);
    return answer;
}

bool is_root(int root, MPI_Comm comm)
{
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return root == MPI_ROOT || (root == rank && !is_inter(comm));
}

int members(MPI_Comm comm)
{
    int size;
    PMPI_Comm_size(comm, &size);
    return size;
}

int peers(MPI_Comm comm)
{
    int size;
    if (!is_inter(comm))
        return members(comm);
    PMPI_Comm_remote_size(comm, &size);
    return size;
}

void collect(struct call *call, MPI_Comm comm, enum flow flow, int root)
{
    static struct region *_Atomic timer;
    arrive(call, comm, flow, root);
    if (!synchronising || call->site->nonblocking || comm == MPI_COMM_NULL)
        return;
    if (!timer)
        timer = profiler_timer("MPI Collective Sync  ", GROUP_MESSAGE, "MPI");
    profiler_enter(timer);
    PMPI_Barrier(comm);
    profiler_leave(timer);
}

void sized(struct call *call, const char *operation, uint64_t bytes)
{
    struct timed_call *site = call->site;
    if (!site->size_event) {
        char name[64];
        snprintf(name, sizeof name, "Message size for %s%s", site->nonblocking ? "i" : "",
                 operation);
        site->size_event = profiler_event(name);
    }
    profiler_trigger(site->size_event, (double)bytes, false);
    call->awaited.bytes = bytes;
}

void accessed(struct call *call, const char *operation, int target, MPI_Count count,
              MPI_Datatype type)
{
    if (target != MPI_PROC_NULL)
        sized(call, operation, bytes_of(count, type));
}

static const struct {
    const char *bytes, *bandwidth;
} FILE_EVENTS[] = {
    [FILE_READ] = {"MPI-IO Bytes Read", "MPI-IO Read Bandwidth (MB/s)"},
    [FILE_WRITE] = {"MPI-IO Bytes Written", "MPI-IO Write Bandwidth (MB/s)"},
};

void file_begins(struct call *call, MPI_Status **status)
{
    /* A library may leave the status alone when there is nothing to do. */
    call->statuses[0] = (MPI_Status){0};
    if (*status == MPI_STATUS_IGNORE)
        *status = call->statuses;
    call->started = clock_nanoseconds(CLOCK_MONOTONIC);
}

void file_ends(const struct call *call, enum file_access access, const MPI_Status *status)
{
    double microseconds = (double)(clock_nanoseconds(CLOCK_MONOTONIC) - call->started) / 1000;
    double bytes = (double)bytes_in(status);
    profiler_trigger_for_mpi(profiler_event(FILE_EVENTS[access].bytes), bytes);
    if (bytes > 0 && microseconds > 0)
        profiler_trigger_for_mpi(profiler_event(FILE_EVENTS[access].bandwidth),
                                 bytes / microseconds);
}

void file_requested(enum file_access access, MPI_Count count, MPI_Datatype type)
{
    profiler_trigger_for_mpi(profiler_event(FILE_EVENTS[access].bytes),
                             (double)bytes_of(count, type));
}
