#include "pin/placement.h"

#include "launch/executable.h"
#include "pin/openmp.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PRELOAD_LIBRARY "liblikwidpin.so"

static const char *mask_digits(const char *mask)
{
    return strncasecmp(mask, "0x", 2) == 0 ? mask + 2 : mask;
}

int placement_check_skip_mask(const char *mask, struct error *err)
{
    const char *digits = mask_digits(mask);
    if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return error_set(err, "the skip mask '%.80s' is not a hexadecimal number such as 0x3",
                         mask);
    return 0;
}

static void fit_to_threads(struct cpulist *cpus, struct launch *launch, struct strlist *notes)
{
    size_t threads = openmp_team_size(launch_getenv(launch, "OMP_NUM_THREADS"));
    if (!threads) {
        launch_setenv(launch, "OMP_NUM_THREADS", "%zu", cpus->count);
    } else if (threads < cpus->count) {
        strlist_addf(notes, "OMP_NUM_THREADS is %zu, so the list of %zu CPUs is cut to that length",
                     threads, cpus->count);
        cpus->count = threads;
    } else if (threads > cpus->count) {
        strlist_addf(notes, "OMP_NUM_THREADS is %zu and the list has %zu, so threads share CPUs",
                     threads, cpus->count);
    }
    if (!launch_getenv(launch, "CILK_NWORKERS"))
        launch_setenv(launch, "CILK_NWORKERS", "%zu", cpus->count);
    if (!launch_getenv(launch, "TBB_MAX_NUM_THREADS"))
        launch_setenv(launch, "TBB_MAX_NUM_THREADS", "%zu", cpus->count);
}

static int place_openmp(const struct cpulist *cpus, struct launch *launch, struct strlist *notes,
                        struct error *err)
{
    /* LLVM's eight hidden helpers would stand between the main thread and its team. */
    if (!launch_getenv(launch, "LIBOMP_USE_HIDDEN_HELPER_TASK"))
        launch_setenv(launch, "LIBOMP_USE_HIDDEN_HELPER_TASK", "0");
    struct strlist changes = {0};
    bool failed =
        openmp_place(cpus, launch->environment.items, &changes, notes) < 0 || changes.failed;
    launch_putenv(launch, &changes);
    strlist_clear(&changes);
    return failed ? error_no_memory(err) : 0;
}

static int place_other_threads(const struct placement *placement, const struct cpulist *cpus,
                               struct launch *launch, struct strlist *notes, struct error *err)
{
    char *list = cpulist_join(cpus, ",");
    if (!list)
        return error_no_memory(err);
    launch_setenv(launch, "LIKWID_PIN", "%s", list);
    launch_setenv(launch, "LIKWID_HWTHREADS", "%s", list);
    free(list);
    if (placement->skip_mask)
        launch_setenv(launch, "LIKWID_SKIP", "0x%s", mask_digits(placement->skip_mask));
    else
        launch_unsetenv(launch, "LIKWID_SKIP");
    if (placement->quiet)
        launch_setenv(launch, "LIKWID_SILENT", "true");

    if (cpus->count == 1)
        return 0; /* The affinity mask alone pins every thread. */
    if (executable_is_static(launch->path))
        strlist_addf(notes,
                     "%s is statically linked: its OpenMP threads are pinned, but other threads "
                     "move freely within the list, and none is reported",
                     launch->argv[0]);
    return launch_preload(launch, INSTALL_PRIVATE_LIB, PRELOAD_LIBRARY, err);
}

/* What a launch keeps of its placement. */
struct binding {
    const struct topology *topology;
    enum memory_policy memory;
    size_t count;
    int cpus[];
};

static int bind_process(const void *where, struct error *err)
{
    const struct binding *binding = where;
    const struct cpulist cpus = {(int *)binding->cpus, binding->count};
    if (bind_thread(binding->topology, &cpus, err) < 0)
        return -1;
    return bind_memory_policy(binding->topology, &cpus, binding->memory, err);
}

int placement_apply(const struct placement *placement, const struct topology *topology,
                    struct cpulist *cpus, struct launch *launch, struct strlist *notes,
                    struct error *err)
{
    const char *mask = placement->skip_mask;
    if (binding_check(topology, err) < 0 || (mask && placement_check_skip_mask(mask, err) < 0))
        return -1;
    if (mask && mask_digits(mask) == mask)
        strlist_addf(notes, "the skip mask is read as 0x%s", mask);
    if (placement->memory != MEMORY_DEFAULT && topology->node_count == 1)
        strlist_add(notes, "this machine has one NUMA node, so a memory policy has no effect");
    fit_to_threads(cpus, launch, notes);
    if (!cpus->count || cpus->count > OPENMP_MOST_PLACES)
        return error_set(err, "a list to pin to must have 1 to %d entries", OPENMP_MOST_PLACES);
    if (place_openmp(cpus, launch, notes, err) < 0 ||
        place_other_threads(placement, cpus, launch, notes, err) < 0)
        return -1;
    struct binding *binding = malloc(sizeof *binding + cpus->count * sizeof *cpus->ids);
    if (!binding)
        return error_no_memory(err);
    *binding = (struct binding){topology, placement->memory, cpus->count};
    memcpy(binding->cpus, cpus->ids, cpus->count * sizeof *cpus->ids);
    launch->place = bind_process;
    launch->where = binding;
    return 0;
}
