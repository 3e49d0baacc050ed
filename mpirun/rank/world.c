#include "mpirun/rank/world.h"

#include "intercept/singleton.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int world_watch(void)
{
    int ends[2];
    struct stat status;
    char address[64];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0 || fstat(ends[0], &status) < 0)
        return -1;
    /* The writing end stays open, since closing the last one would send the signal too. */
    fcntl(ends[0], F_SETOWN, getpid());
    fcntl(ends[0], F_SETSIG, SIGTERM);
    fcntl(ends[0], F_SETFL, O_ASYNC | O_NONBLOCK);
    snprintf(address, sizeof address, "%llu /proc/%d/fd/%d", (unsigned long long)status.st_ino,
             (int)getpid(), ends[1]);
    setenv(WORLD_VARIABLE, address, true);
    return ends[0];
}

int world_check(int pipe, const struct adapter *adapter, struct error *err)
{
    char flavour;
    if (pipe < 0 || fcntl(pipe, F_SETFL, O_NONBLOCK) < 0 || read(pipe, &flavour, 1) != 1)
        return 0;
    bool is_open_mpi = flavour == FLAVOUR_OPEN_MPI;
    const char *cure = adapter != &SLURM_ADAPTER
                           ? is_open_mpi ? "give -mpi openmpi" : "give -mpi mpich or -mpi intelmpi"
                       : is_open_mpi
                           ? "set SLURM_MPI_TYPE=pmix, or give -mpi openmpi"
                           : "set SLURM_MPI_TYPE=pmi2, or give -mpi mpich or -mpi intelmpi";
    return error_set(err,
                     "the ranks did not form one MPI world, as the program's MPI cannot talk "
                     "to the launcher; %s",
                     cure);
}
