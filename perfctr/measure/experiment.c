#include "perfctr/measure/experiment.h"

#include "base/host.h"
#include "base/secrets.h"
#include "result/machine.h"

#include <stdlib.h>
#include <unistd.h>

static bool spans_numa_nodes(const struct result_machine *machine)
{
    for (size_t i = 1; i < machine->cpu_count; i++)
        if (machine->cpus[i].socket == machine->cpus[i - 1].socket &&
            machine->cpus[i].numa != machine->cpus[i - 1].numa)
            return true;
    return false;
}

static bool has_socket_events(const struct event_set *set)
{
    for (size_t i = 0; i < set->event_count; i++)
        if (set->events[i].scope == EVENT_SOCKET && set->events[i].status == EVENT_OK)
            return true;
    return false;
}

static int resolve_groups(struct experiment *experiment, struct error *err)
{
    const struct strlist *arguments = experiment->request->groups;
    const struct result_machine *machine = &experiment->result->machines[experiment->machine];
    struct event_target target = {.architecture = machine->architecture,
                                  .clock_hz = machine->clock_hz};
    experiment->sets = calloc(arguments->count, sizeof(struct event_set *));
    if (!experiment->sets)
        return error_no_memory(err);
    for (; experiment->set_count < arguments->count; experiment->set_count++) {
        struct event_set *set =
            event_set_resolve(&target, arguments->items[experiment->set_count], err);
        if (!set)
            return -1;
        experiment->sets[experiment->set_count] = set;
        for (size_t i = 0; i < set->notes.count; i++)
            strlist_add_once(&experiment->result->notes, "%s", set->notes.items[i]);
        /* Without the note, zeros in a NUMA node's columns would be read as no traffic. */
        if (experiment->cpus.count > 1 && has_socket_events(set) && spans_numa_nodes(machine))
            strlist_add_once(&experiment->result->notes,
                             "socket-wide counts are not split by NUMA node: the column of a "
                             "socket's first listed CPU has them all");
    }
    return 0;
}

static int prepare_command(struct experiment *experiment, struct error *err)
{
    const struct measure_request *request = experiment->request;
    if (launch_init(&experiment->launch, request->command, err) < 0) {
        experiment->failure_status = launch_failure_status(err);
        return -1;
    }
    strlist_clear(&experiment->result->command);
    if (strlist_add_all(&experiment->result->command, request->command) < 0)
        return error_no_memory(err);
    secrets_hide_command(&experiment->result->command);
    if (request->preload &&
        launch_preload(&experiment->launch, INSTALL_PRIVATE_LIB, request->preload, err) < 0)
        return -1;
    if (!request->placement)
        return 0;
    return placement_apply(request->placement, request->topology, &experiment->cpus,
                           &experiment->launch, &experiment->result->notes, err);
}

int experiment_prepare(struct experiment *experiment, const struct measure_request *request,
                       struct result *result, struct error *err)
{
    *experiment =
        (struct experiment){.request = request, .result = result, .failure_status = EXIT_FAILURE};
    if (!request->topology->is_this_system)
        return error_set(err, "cannot measure a machine that is only described; unset "
                              "HWLOC_XMLFILE and HWLOC_SYNTHETIC to run on this one");
    int repeated = cpulist_repeated(request->cpus);
    if (repeated >= 0)
        return error_set(err, "CPU %d is in the list twice, and would be counted twice", repeated);
    host_name(experiment->host);
    experiment->machine = result_add_machine(result, request->topology, err);
    if (experiment->machine < 0 || cpulist_append(&experiment->cpus, request->cpus, err) < 0 ||
        resolve_groups(experiment, err) < 0)
        return -1;
    return request->command ? prepare_command(experiment, err) : 0;
}

struct counter_site experiment_site(const struct experiment *experiment, pid_t pid)
{
    return (struct counter_site){.machine = &experiment->result->machines[experiment->machine],
                                 .cpus = experiment->cpus.ids,
                                 .cpu_count = experiment->cpus.count,
                                 .pid = pid,
                                 .flags = experiment->request->perf_flags,
                                 .in_tool = true,
                                 .job = experiment->request->job,
                                 .rank = (uint32_t)experiment->request->rank};
}

int experiment_start(struct experiment *experiment, struct error *err)
{
    return child_start(&experiment->child,
                       experiment->request->command ? &experiment->launch : NULL, err);
}

int experiment_announce(struct experiment *experiment, struct error *err)
{
    const struct measure_observer *observer = &experiment->request->observer;
    return observer->starting ? observer->starting(experiment->result, observer->context, err) : 0;
}

int experiment_release(struct experiment *experiment, struct error *err)
{
    if (child_release(&experiment->child, err) == 0)
        return 0;
    experiment->failure_status = launch_failure_status(err);
    return -1;
}

void experiment_clear(struct experiment *experiment)
{
    child_finish(&experiment->child);
    launch_clear(&experiment->launch);
    for (size_t i = 0; i < experiment->set_count; i++)
        event_set_free(experiment->sets[i]);
    free(experiment->sets);
    cpulist_clear(&experiment->cpus);
}
