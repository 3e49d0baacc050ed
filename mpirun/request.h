/* What the command line asks for. The ranks get the same request, and read it the same way. */
#ifndef MPIRUN_REQUEST_H
#define MPIRUN_REQUEST_H

#include "mpirun/map/pattern.h"
#include "perfctr/measure/measure.h"

/* One part of "a : b". */
struct job_program {
    char **argv; /* borrowed */
    size_t ranks;
};

/* What likwid-mpirun takes from the environment, besides the hosts. NULL if it is not set. */
struct mpirun_environment {
    const char *temporary_folder, *slurm_mpi_type, *intel_pmi_library, *probe_seconds;
    const char *described_by; /* the variable of hwloc's that describes another machine */
    bool in_slurm;
};

struct mpirun_environment request_read_environment(void);

#define PROBE_SECONDS_VARIABLE "LIKWID_MPIRUN_PROBE_SECONDS"

struct mpirun_request {
    /* The options fill these. */
    long ranks; /* of the first program; 0 to fill every host */
    struct pattern_options placing;
    struct placement placement;
    const char *hostfile, *mpi, *launcher, *record_dir;
    struct strlist launcher_options, variables, groups;
    struct strlist threads_or_interval; /* -t */
    double interval;
    long repeats;
    bool markers, functions, samples, strict, debug;

    /* Set by request_complete(). */
    struct mpirun_environment environment;
    struct pattern pattern;
    struct job_program *programs;
    size_t program_count;
    size_t total_ranks; /* 0 until the hosts are filled */
    struct run_id run;  /* set when the job starts */
};

/*
 * Checks the options, and splits `operands` in place into programs. Afterwards each of `variables`
 * is NAME=VALUE, and each of `launcher_options` one word.
 */
int request_complete(struct mpirun_request *request, char **operands, struct strlist *notes,
                     struct error *err);

/* The program that a rank runs. */
const struct job_program *request_program(const struct mpirun_request *request, size_t rank);

/* How that rank is measured on these CPUs. It borrows all that it is given. */
struct measure_request request_measuring(const struct mpirun_request *request, size_t rank,
                                         const struct topology *topology,
                                         const struct cpulist *cpus);

/*
 * Adds the options and operands that repeat the request on another host, for `only` or, if that is
 * NULL, for all programs. They are encoded, so that no launcher can take one for its own.
 */
void request_to_words(const struct mpirun_request *request, const struct job_program *only,
                      struct strlist *words);

void request_clear(struct mpirun_request *request);

#endif
