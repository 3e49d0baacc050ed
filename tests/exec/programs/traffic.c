/*
 * Known MPI traffic between two ranks. Rank 0 sends 41 messages of 1,189 ints in all, and rank 1
 * sends 3 of 59. Each step checks what MPI tells it.
 */
#include "check.h"

#include <mpi.h>

#define WORLD MPI_COMM_WORLD

static int rank, data[4096], copy[4096];

/* World rank 1 is rank 0 here. */
static void send_in_reversed_communicator(void)
{
    MPI_Comm reversed;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    for (int i = 0; i < 10; i++) {
        data[99] = rank == 0 ? i : -1;
        if (rank == 0)
            MPI_Send(data, 100, MPI_INT, 0, i, reversed);
        else
            MPI_Recv(data, 4096, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, MPI_STATUS_IGNORE);
        CHECK(data[99] == i);
    }
    /* The requests outlast their communicator. */
    MPI_Request requests[20];
    for (int i = 0; i < 20; i++)
        if (rank == 0)
            MPI_Isend(data, 5, MPI_INT, 0, 7, reversed, &requests[i]);
        else
            MPI_Irecv(data + 50 * i, 50, MPI_INT, 1, 7, reversed, &requests[i]);
    MPI_Comm_free(&reversed);
    MPI_Waitall(20, requests, MPI_STATUSES_IGNORE);
}

static void send_persistently(void)
{
    MPI_Request request;
    if (rank == 0)
        MPI_Send_init(data, 7, MPI_INT, 1, 1, WORLD, &request);
    else
        MPI_Recv_init(data, 70, MPI_INT, 0, 1, WORLD, &request);
    for (int i = 0; i < 3; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void receive_in_other_ways(void)
{
    MPI_Message message;
    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    MPI_Status status;
    int done, index, count;
    MPI_Mprobe(0, 2, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(data, 4096, MPI_INT, &message, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    CHECK(count == 11 && status.MPI_SOURCE == 0 && status.MPI_TAG == 2);
    for (done = 0; !done;)
        MPI_Improbe(0, 2, WORLD, &done, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(data, 4096, MPI_INT, &message, &requests[1]);
    for (done = 0; !done;)
        MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);

    for (int way = 0; way < 4; way++) {
        MPI_Irecv(data, 9, MPI_INT, 0, 3, WORLD, &requests[1]);
        for (done = 0; !done;)
            if (way == 0)
                done = MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE) == MPI_SUCCESS;
            else if (way == 1)
                MPI_Waitsome(2, requests, &done, &index, MPI_STATUSES_IGNORE);
            else if (way == 2)
                MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
            else
                MPI_Testany(2, requests, &index, &done, MPI_STATUS_IGNORE);
    }
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    CHECK(index == MPI_UNDEFINED);
}

static void send_for_other_ways(void)
{
    MPI_Ssend(data, 11, MPI_INT, 1, 2, WORLD);
    MPI_Ssend(data, 13, MPI_INT, 1, 2, WORLD);
    for (int way = 0; way < 4; way++)
        MPI_Send(data, 2, MPI_INT, 1, 3, WORLD);
}

static void send_nothing(void)
{
    MPI_Request request;
    MPI_Comm lenient;
    MPI_Send(data, 1000, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(data, 1000, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(data, 1000, MPI_INT, 1 - rank, 99, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_dup(WORLD, &lenient);
    MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
    CHECK(MPI_Bsend(data, 1, MPI_INT, 5, 0, lenient) != MPI_SUCCESS);
    CHECK(MPI_Bcast(data, 1, MPI_DATATYPE_NULL, 0, lenient) != MPI_SUCCESS);
    MPI_Comm_free(&lenient);
}

static void exchange(void)
{
    MPI_Comm bridge;
    MPI_Sendrecv(data, 17, MPI_INT, 1 - rank, 4, copy, 99, MPI_INT, 1 - rank, 4, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(data, 19, MPI_INT, 1 - rank, 5, 1 - rank, 5, WORLD, MPI_STATUS_IGNORE);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, 1 - rank, 6, &bridge);
    if (rank == 1)
        MPI_Ssend(data, 23, MPI_INT, 0, 0, bridge);
    else
        MPI_Recv(data, 23, MPI_INT, 0, 0, bridge, MPI_STATUS_IGNORE);
    MPI_Comm_free(&bridge);
}

/* Arguments that do not count on a rank are null there. */
static void use_collectives(void)
{
    static const int counts[] = {3, 4}, places[] = {0, 100}, same[] = {6, 6};
    MPI_Datatype at_root = rank == 0 ? MPI_INT : MPI_DATATYPE_NULL, types[] = {MPI_INT, MPI_SHORT};
    MPI_Datatype received[] = {types[rank], types[rank]};
    MPI_Request request;
    MPI_Bcast(data, 20, MPI_INT, 0, WORLD);
    MPI_Reduce(data, copy, 10, MPI_INT, MPI_MAX, 0, WORLD);
    data[0] = rank + 1;
    MPI_Allreduce(MPI_IN_PLACE, data, 6, MPI_INT, MPI_SUM, WORLD);
    CHECK(data[0] == 3);
    MPI_Gather(data, 14, MPI_INT, copy, 14, at_root, 0, WORLD);
    MPI_Gatherv(data, counts[rank], MPI_INT, copy, rank ? NULL : counts, places, at_root, 0, WORLD);
    MPI_Scatter(data, 18, at_root, copy, 18, MPI_INT, 0, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, 22, MPI_INT, WORLD);
    MPI_Alltoall(data, 26, MPI_INT, copy, 26, MPI_INT, WORLD);
    MPI_Alltoallw(data, same, places, types, copy, same, places, received, WORLD);
    MPI_Scan(data, copy, 4, MPI_INT, MPI_MAX, WORLD);
    MPI_Reduce_scatter(data, copy, counts, MPI_INT, MPI_MAX, WORLD);
    MPI_Ibcast(data, 9, MPI_INT, 1, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
}

static void use_window(void)
{
    MPI_Win window;
    int *memory;
    MPI_Win_allocate(sizeof data, sizeof *data, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(data, 30, MPI_INT, 1 - rank, 0, 30, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Get(copy, 31, MPI_INT, 1 - rank, 0, 31, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK(copy[0] == 3);
    MPI_Win_free(&window);
}

/* The file has 2,000 ints, so the read gets 500. */
static void use_file(void)
{
    MPI_File file;
    MPI_Request request;
    MPI_Offset own = rank * 1000 * (MPI_Offset)sizeof *data;
    MPI_File_open(WORLD, "shared.bin", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_iwrite_at(file, own, data, 10, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_write_at_all(file, own, data, 1000, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_File_open(WORLD, "shared.bin", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_read_at(file, 1500 * sizeof *data, copy, 4096, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    send_in_reversed_communicator();
    send_persistently();
    (rank == 0 ? send_for_other_ways : receive_in_other_ways)();
    send_nothing();
    exchange();
    use_collectives();
    use_window();
    use_file();
    MPI_Finalize();
    printf("rank %d is done\n", rank);
    return 0;
}
