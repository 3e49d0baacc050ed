#include "mpirun/rank/check.h"

#include "perfctr/events/event_set.h"

#include <stdlib.h>

static int check_groups(const struct strlist *groups, const struct topology *topology,
                        struct error *err)
{
    struct cpu_model model;
    if (groups->count && cpu_model_find(&topology->identity, &model, err) < 0)
        return EXIT_FAILURE;
    const struct event_target target = {.architecture = model.architecture};
    for (size_t i = 0; i < groups->count; i++) {
        struct event_set *set = event_set_resolve(&target, groups->items[i], err);
        if (!set)
            return EXIT_FAILURE;
        event_set_free(set);
    }
    return 0;
}

int check_programs_and_groups(const struct mpirun_request *request, const struct topology *topology,
                              struct error *err)
{
    int status = check_groups(&request->groups, topology, err);
    char path[PATH_MAX];
    for (size_t i = 0; i < request->program_count && !status; i++)
        if (launch_find(request->programs[i].argv[0], path, err) < 0)
            status = launch_failure_status(err);
    return status;
}

static int call_off(struct result *result, void *ready, struct error *err)
{
    (void)result;
    *(bool *)ready = true;
    return error_set(err, "only a rehearsal");
}

/* Opens the first rank's counters, and stops short of running its program. */
static int rehearse(const struct mpirun_request *request, const struct topology *topology,
                    const struct cpulist *cpus, struct error *err)
{
    bool ready = false;
    struct measure_request measuring = request_measuring(request, 0, topology, cpus);
    measuring.observer = (struct measure_observer){.starting = call_off, .context = &ready};
    int status;
    struct result *result = result_new();
    if (result)
        measure(&measuring, result, &status, err);
    else
        error_format(err, 0, "out of memory");
    result_free(result);
    return ready ? 0 : EXIT_FAILURE;
}

int check_machine(const struct mpirun_request *request, const struct topology *topology,
                  const struct layout *layout, struct error *err)
{
    int status = check_programs_and_groups(request, topology, err);
    if (!status && binding_check(topology, err) < 0)
        status = EXIT_FAILURE;
    if (!status && request->strict && request->groups.count && layout->count)
        status = rehearse(request, topology, &layout->ranks[0], err);
    return status;
}
