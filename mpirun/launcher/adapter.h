/* What differs between launchers. Each has one adapter, which turns a step into a call. */
#ifndef MPIRUN_LAUNCHER_ADAPTER_H
#define MPIRUN_LAUNCHER_ADAPTER_H

#include "launch/mpi.h"
#include "mpirun/launcher/call.h"

/* Consecutive ranks that run one command. */
struct rank_block {
    size_t ranks;
    struct strlist words;
};

/* Exactly `ranks` processes on each host, numbered through the hosts in order, and not bound. */
struct job_step {
    const struct hosts *hosts;
    const struct rank_block *blocks; /* one, unless the adapter `has_blocks` */
    size_t block_count;
    const struct strlist *options; /* the user's, for the launcher */
    const char *pmi;               /* srun's --mpi, or NULL */
    bool probing;                  /* the processes are no MPI program */
    bool oversubscribed;
    bool in_slurm; /* we run inside an allocation */
};

struct adapter {
    const char *names;     /* for -mpi, separated by blanks; the first is its usual one */
    const char *programs;  /* its launchers' file names, likewise */
    const char *signature; /* an extended regular expression that its --version matches */
    enum mpi_flavour flavour;
    const char *rank_variable, *local_rank_variable;
    const char *host_variable; /* if it numbers the hosts in an order of its own: a host's name */
    bool has_blocks;
    bool needs_own_name; /* it does not find this machine under an address or an alias */
    /* Adds what follows the launcher's name. */
    void (*compose)(struct launcher_call *call, const struct job_step *step);
};

extern const struct adapter OPEN_MPI_ADAPTER, MPICH_ADAPTER, INTEL_MPI_ADAPTER, SLURM_ADAPTER;

/* Whether srun needs a step of several components for the hosts' counts of ranks. */
bool slurm_step_is_heterogeneous(const struct hosts *hosts);

/* These libraries pin their ranks in MPI_Init, whoever launched them. */
#define MVAPICH_UNBOUND "MV2_ENABLE_AFFINITY=0 MVP_ENABLE_AFFINITY=0"
#define INTEL_MPI_UNBOUND "I_MPI_PIN=off"

#endif
