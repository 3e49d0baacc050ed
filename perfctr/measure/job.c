#include "perfctr/measure/job.h"

#include "base/host.h"
#include "result/machine.h"

#include <stdlib.h>
#include <string.h>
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

static int resolve_groups(struct job *job, struct error *err)
{
    const struct strlist *arguments = job->request->groups;
    const struct result_machine *machine = &job->result->machines[job->machine];
    struct event_target target = {.architecture = machine->architecture,
                                  .clock_hz = machine->clock_hz};
    job->sets = calloc(arguments->count, sizeof(struct event_set *));
    if (!job->sets)
        return error_no_memory(err);
    for (; job->set_count < arguments->count; job->set_count++) {
        struct event_set *set = event_set_resolve(&target, arguments->items[job->set_count], err);
        if (!set)
            return -1;
        job->sets[job->set_count] = set;
        for (size_t i = 0; i < set->notes.count; i++)
            strlist_add_once(&job->result->notes, "%s", set->notes.items[i]);
        /* Without the note, zeros in a NUMA node's columns would be read as no traffic. */
        if (job->cpus.count > 1 && has_socket_events(set) && spans_numa_nodes(machine))
            strlist_add_once(&job->result->notes,
                             "socket-wide counts are not split by NUMA node: the column of a "
                             "socket's first listed CPU has them all");
    }
    return 0;
}

static int prepare_command(struct job *job, struct error *err)
{
    const struct measure_request *request = job->request;
    if (launch_init(&job->launch, request->command, err) < 0) {
        job->failure_status = launch_failure_status(err);
        return -1;
    }
    strlist_clear(&job->result->command);
    if (strlist_add_all(&job->result->command, request->command) < 0)
        return error_no_memory(err);
    if (!request->placement)
        return 0;
    return placement_apply(request->placement, request->topology, &job->cpus, &job->launch,
                           &job->result->notes, err);
}

int job_prepare(struct job *job, const struct measure_request *request, struct result *result,
                struct error *err)
{
    *job = (struct job){.request = request, .result = result, .failure_status = EXIT_FAILURE};
    if (!request->topology->is_this_system)
        return error_set(err, "cannot measure a machine that is only described; unset "
                              "HWLOC_XMLFILE and HWLOC_SYNTHETIC to run on this one");
    int repeated = cpulist_repeated(request->cpus);
    if (repeated >= 0)
        return error_set(err, "CPU %d is in the list twice, and would be counted twice", repeated);
    host_name(job->host);
    job->host[strcspn(job->host, ".")] = '\0';
    job->machine = result_add_machine(result, request->topology, err);
    if (job->machine < 0 || cpulist_append(&job->cpus, request->cpus, err) < 0 ||
        resolve_groups(job, err) < 0)
        return -1;
    return request->command ? prepare_command(job, err) : 0;
}

struct counter_site job_site(const struct job *job, pid_t pid)
{
    return (struct counter_site){.machine = &job->result->machines[job->machine],
                                 .cpus = job->cpus.ids,
                                 .cpu_count = job->cpus.count,
                                 .pid = pid,
                                 .flags = job->request->perf_flags,
                                 .in_tool = true,
                                 .job = job->request->job};
}

int job_start(struct job *job, struct error *err)
{
    return child_start(&job->child, job->request->command ? &job->launch : NULL, err);
}

int job_announce(struct job *job, struct error *err)
{
    const struct measure_observer *observer = &job->request->observer;
    return observer->starting ? observer->starting(job->result, observer->context, err) : 0;
}

int job_release(struct job *job, struct error *err)
{
    if (child_release(&job->child, err) == 0)
        return 0;
    job->failure_status = launch_failure_status(err);
    return -1;
}

void job_clear(struct job *job)
{
    child_finish(&job->child);
    launch_clear(&job->launch);
    for (size_t i = 0; i < job->set_count; i++)
        event_set_free(job->sets[i]);
    free(job->sets);
    cpulist_clear(&job->cpus);
}
