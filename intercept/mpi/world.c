/* The start and the end of MPI in a process. */
#include "intercept/mpi/actions.h"
#include "intercept/mpi/board.h"

#include <errno.h>

void hush(struct call *call)
{
    profiler_shield();
    call->hushed = true;
}

void prepare_world(struct call *call)
{
    hush(call);
    call->starts_mpi = true;
    board_join();
}

void join_world(struct call *call)
{
    char name[MPI_MAX_PROCESSOR_NAME];
    int rank, size, length, level;
    PMPI_Query_thread(&level);
    calls_overlap = level == MPI_THREAD_MULTIPLE;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    PMPI_Get_processor_name(name, &length);
    corescope_metadata("MPI Processor Name", name);
    profiler_join_world(rank, size);
    waits_start(rank, size);
    profiler_unshield(errno);
    call->hushed = false;

    tracer = profiler_message_listener();
    if (tracer)
        tracer->world(rank, size);
    synchronising = profiler_synchronises();
    tracking_messages = profiler_tracks_messages();
    communicators_start(tracking_messages);
}

/* The process will not get to write its profile, but its live record then counts up to here. */
void prepare_abort(void)
{
    corescope_checkpoint(false);
}

void control(int level)
{
    if (level == 1)
        profiler_end_start_up();
}
