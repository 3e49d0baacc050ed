#include "findings/finding.h"

static const struct {
    const char *key, *title;
} KINDS[FINDING_KIND_COUNT] = {
    [FINDING_SHARED_CPU] = {"shared-cpu", "Threads wait for a CPU"},
    [FINDING_IDLE_CPUS] = {"idle-cpus", "Cores are left idle"},
    [FINDING_MIGRATION] = {"migration", "Threads keep changing CPUs"},
    [FINDING_REMOTE_MEMORY] = {"remote-memory", "Data lies far from its threads"},
    [FINDING_RANK_IMBALANCE] = {"rank-imbalance", "Uneven work between ranks"},
    [FINDING_LATE_SENDER] = {"late-sender", "Ranks wait for late messages"},
    [FINDING_SMALL_MESSAGES] = {"small-messages", "Many small messages"},
    [FINDING_THREAD_IMBALANCE] = {"thread-imbalance", "Uneven work between threads"},
    [FINDING_SERIAL] = {"serial", "Serial code leaves threads idle"},
    [FINDING_LOCK_CONTENTION] = {"lock-contention", "Threads queue for a lock"},
    [FINDING_SMALL_REGIONS] = {"small-regions", "Parallel regions are too short"},
    [FINDING_SMALL_IO] = {"small-io", "Many tiny reads or writes"},
    [FINDING_PAGE_FAULTS] = {"page-faults", "Memory is mapped again and again"},
    [FINDING_ALLOCATIONS] = {"allocations", "Many small allocations"},
    [FINDING_UNOPTIMISED] = {"unoptimised", "Hot code is not optimised"},
    [FINDING_SCALAR_LOOP] = {"scalar-loop", "A hot loop is not vectorised"},
    [FINDING_NARROW_VECTORS] = {"narrow-vectors", "A hot loop uses narrow vectors"},
    [FINDING_DIVIDES] = {"divides", "A hot loop divides"},
    [FINDING_MEMORY_BOUND] = {"memory-bound", "Memory bandwidth is the limit"},
    [FINDING_LATENCY_BOUND] = {"latency-bound", "Scattered accesses wait for memory"},
    [FINDING_BRANCH_MISSES] = {"branch-misses", "Branches are hard to predict"},
};

const char *finding_key(enum finding_kind kind)
{
    return KINDS[kind].key;
}

const char *finding_title(enum finding_kind kind)
{
    return KINDS[kind].title;
}
