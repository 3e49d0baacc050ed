/* What the views of a verdict call its figures. */
#ifndef REPORT_VIEW_VERDICT_WORDS_H
#define REPORT_VIEW_VERDICT_WORDS_H

#include "findings/findings.h"

static const struct {
    const char *key, *label;
} TIME_USES[USE_COUNT] = {
    [USE_COMPUTE] = {"compute", "Computing"},
    [USE_MPI] = {"mpi", "MPI"},
    [USE_OPENMP_WAIT] = {"openmp_wait", "OpenMP waiting"},
    [USE_IO] = {"io", "I/O"},
    [USE_KERNEL] = {"kernel", "Kernel"},
    [USE_CPU_WAIT] = {"cpu_wait", "Waiting for a CPU"},
    [USE_ASLEEP] = {"asleep", "Asleep"},
};

/* `unit` goes with the figure times `scale`. Those without a label are only in JSON. */
static const struct {
    const char *key, *label, *unit;
    double scale;
} COUNTED_FIGURES[COUNTED_KIND_COUNT] = {
    [COUNTED_INSTRUCTIONS] = {"instructions"},
    [COUNTED_CYCLES] = {"cycles"},
    [COUNTED_BRANCH_MISSES] = {"branch_misses"},
    [COUNTED_CACHE_MISSES] = {"cache_misses"},
    [COUNTED_FLOP_RATE] = {"flops_per_second", "Arithmetic", " GFLOP/s", 1e-9},
    [COUNTED_BANDWIDTH] = {"memory_bytes_per_second", "Memory", " GB/s", 1e-9},
    [COUNTED_POWER] = {"watts", "Power", " W", 1},
    [COUNTED_RETIRING] = {"retiring", "Cores at work", "%", 100},
    [COUNTED_FRONT_END] = {"front_end", "waiting for instructions", "%", 100},
    [COUNTED_SPECULATION] = {"speculation", "guessing wrong", "%", 100},
    [COUNTED_BACK_END] = {"back_end", "waiting for data or units", "%", 100},
};

#endif
