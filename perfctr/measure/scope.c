#include "perfctr/measure/scope.h"

#include "perfctr/counters/probe.h"

#include <errno.h>

static bool is_denied(int failure)
{
    return failure == EACCES || failure == EPERM;
}

static int check_process(pid_t pid, struct error *err)
{
    struct counter_target target = {.pid = pid, .cpu = -1};
    if (is_denied(counter_probe(&COUNTER_DUMMY, &target)) &&
        counter_probe(&COUNTER_DUMMY, &COUNTER_THIS_THREAD) == 0)
        return error_set(err, "process %d may be measured only by its owner or by root", (int)pid);
    return 0;
}

static bool has_thread_events(const struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->set_count; i++)
        for (size_t event = 0; event < experiment->sets[i]->event_count; event++)
            if (experiment->sets[i]->events[event].scope == EVENT_THREAD)
                return true;
    return false;
}

/* Sets `*narrowed` if the command must stand in for all that runs on the CPUs. */
static int check_cpus(const struct experiment *experiment, bool *narrowed, struct error *err)
{
    struct counter_target target = {.pid = -1, .cpu = experiment->cpus.ids[0]};
    int failure = has_thread_events(experiment) ? counter_probe(&COUNTER_DUMMY, &target) : 0;
    *narrowed = is_denied(failure) || failure == ENOSYS;
    if (!*narrowed)
        return 0;
    char reason[COUNTER_FAILURE_SIZE];
    counter_failure_text(reason, failure, COUNTER_ACCESS_CPUS);
    if (experiment->request->strict)
        return error_set(err, "--strict: %s", reason);
    strlist_add_once(&experiment->result->notes,
                     "only the command is counted, not all that runs on its CPUs: %s", reason);
    return 0;
}

int scope_site(const struct experiment *experiment, struct counter_site *site, struct error *err)
{
    const struct measure_request *request = experiment->request;
    if (request->scope == MEASURE_PROCESS) {
        *site = experiment_site(experiment, request->pid);
        return check_process(request->pid, err);
    }
    bool command_only = request->command;
    if (command_only && request->scope == MEASURE_CPUS &&
        check_cpus(experiment, &command_only, err) < 0)
        return -1;
    *site = experiment_site(experiment, command_only ? experiment->child.pid : COUNTER_EVERYTHING);
    site->on_exec = command_only;
    return 0;
}
