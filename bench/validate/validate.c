#include "bench/validate/validate.h"

#include "base/array.h"
#include "base/clock.h"
#include "bench/levels.h"
#include "bench/streams.h"
#include "bench/validate/expectation.h"
#include "perfctr/whole/set.h"
#include "result/metrics.h"
#include "topology/binding.h"

#include <stdlib.h>
#include <unistd.h>

/* Between two looks at the clock; so many that the looks do not show in the counts. */
#define INSTRUCTIONS_PER_CALL 1000000
enum { FIRST_LEVEL_BYTES = 8192 };

/* One group under test. Its items are its events, then its metrics. */
struct trial {
    struct validation *validation;
    int32_t number;
    const struct result_group *group;
    struct counter_set *counters;
    struct value *values; /* the time, then the items */
    bool *unavailable;    /* for each item: it has been reported so */
    size_t item_count;
};

static const char *item_name(const struct trial *trial, size_t item)
{
    const struct result_group *group = trial->group;
    return item < group->event_count ? group->events[item].name
                                     : group->metrics[item - group->event_count].name;
}

static struct expectation expect(const struct trial *trial, size_t item,
                                 const struct workload *workload, const struct known_run *run)
{
    const struct result_group *group = trial->group;
    struct meaning meaning = item < group->event_count
                                 ? (struct meaning){.role = group->events[item].role}
                                 : group->metrics[item - group->event_count].meaning;
    return expectation_of(&meaning, group, workload, run);
}

static bool is_tried(const struct trial *trial, size_t item, const struct workload *workload)
{
    static const struct known_run any = {{1, 1, 1, 1, 1, 1}, 1, 1};
    return !trial->unavailable[item] && expect(trial, item, workload, &any).tolerance > 0;
}

static int add_check(struct validation *validation, struct check check, struct error *err)
{
    return ARRAY_PUSH(validation->checks, validation->check_count, check) < 0 ? error_no_memory(err)
                                                                              : 0;
}

static int add_unavailable(struct validation *validation, const char *group, const char *name,
                           const char *reason, struct error *err)
{
    strlist_add_once(&validation->result->notes, "not available: %s", reason);
    return add_check(validation,
                     (struct check){group, name, "-", NAN, NAN, NAN, VERDICT_NOT_AVAILABLE}, err);
}

/* Reports the workload's items as not available: all for `reason`, or else the absent ones. */
static int retire(struct trial *trial, const struct workload *workload, const char *reason,
                  struct error *err)
{
    for (size_t i = 0; i < trial->item_count; i++) {
        struct value value = trial->values[ROW_EVENTS + i];
        if (!is_tried(trial, i, workload) || (!reason && value.state == VALUE_MEASURED))
            continue;
        trial->unavailable[i] = true;
        const char *why = reason ? reason : result_string(trial->validation->result, value.reason);
        if (add_unavailable(trial->validation, trial->group->name, item_name(trial, i), why, err))
            return -1;
    }
    return 0;
}

static int evaluate_metrics(struct trial *trial, struct error *err)
{
    const struct result *result = trial->validation->result;
    return metrics_evaluate(result, trial->number,
                            &(struct metric_input){result->ranks, trial->values}, 1,
                            trial->values + ROW_EVENTS + trial->group->event_count, err);
}

/* Finds out which items the counters cannot give, so that no kernel runs for them in vain. */
static int foresee_gaps(struct trial *trial, struct error *err)
{
    trial->values[ROW_TIME] = value_measured(1);
    for (size_t i = 0; i < trial->group->event_count; i++) {
        uint32_t reason = counter_set_gap(trial->counters, i, false);
        /* Any numbers will do that no formula's divisor turns into 0. */
        trial->values[ROW_EVENTS + i] =
            reason ? value_absent(reason) : value_measured(sqrt(i + 2.5));
    }
    return evaluate_metrics(trial, err);
}

static struct known_run count_kernel(struct trial *trial, const struct kernel *kernel,
                                     void *const parts[], size_t elements)
{
    size_t bytes = elements * kernel->element_size;
    uint64_t passes = INSTRUCTIONS_PER_CALL / kernel_count(kernel, elements, 1).instructions + 1;
    struct kernel_registers registers;
    struct known_run run = {0};
    kernel_prepare(kernel, &registers);
    kernel->run(parts, bytes, passes, &registers); /* settles the caches */

    double deadline = clock_seconds() + trial->validation->seconds;
    counter_set_start(trial->counters);
    do {
        kernel->run(parts, bytes, passes, &registers);
        kernel_work_add(&run.work, kernel_count(kernel, elements, passes));
    } while (clock_seconds() < deadline);
    counter_set_stop(trial->counters);

    counter_set_row(trial->counters, COUNTER_LAST, 0, 0, trial->values);
    long cycles = expectation_cycles_event(trial->group);
    run.seconds = (double)value_number(trial->values[ROW_TIME]);
    run.cycles = cycles < 0 ? NAN : (double)value_number(trial->values[ROW_EVENTS + cycles]);
    return run;
}

static int judge(struct trial *trial, const struct workload *workload, const struct known_run *run,
                 struct error *err)
{
    if (evaluate_metrics(trial, err) < 0 || retire(trial, workload, NULL, err) < 0)
        return -1;
    for (size_t i = 0; i < trial->item_count; i++) {
        if (!is_tried(trial, i, workload))
            continue;
        const char *name = item_name(trial, i);
        struct expectation expected = expect(trial, i, workload, run);
        double measured = (double)trial->values[ROW_EVENTS + i].number;
        bool right = fabs(measured / expected.value - 1) <= expected.tolerance;
        struct check check = {trial->group->name,
                              name,
                              workload->kernel->name,
                              expected.value,
                              measured,
                              expected.tolerance,
                              right ? VERDICT_PASS : VERDICT_FAIL};
        if (add_check(trial->validation, check, err) < 0)
            return -1;
    }
    return 0;
}

static int try_workload(struct trial *trial, const struct workload *workload, struct error *err)
{
    struct validation *validation = trial->validation;
    const struct kernel *kernel = workload->kernel;
    if (foresee_gaps(trial, err) < 0 || retire(trial, workload, NULL, err) < 0)
        return -1;
    bool needed = false;
    for (size_t i = 0; i < trial->item_count; i++)
        needed |= is_tried(trial, i, workload);
    if (!needed)
        return 0;

    struct workgroup group = {.cpus = {&validation->cpu, 1}};
    workgroup_fit(&group, kernel,
                  workload->level == 1
                      ? FIRST_LEVEL_BYTES
                      : level_working_set(validation->topology, &group.cpus, workload->level,
                                          streams_available_memory()));
    if (!group.elements)
        return retire(trial, workload, "a cache's size is not known, or memory is too small", err);
    validation->progress(trial->group->name, kernel->name);
    SCOPED(streams_unmap) struct streams streams = {0};
    if (streams_map(&streams, &group, kernel, validation->topology, err) < 0)
        return -1;
    void *parts[KERNEL_MOST_STREAMS];
    streams_claim(&streams, &group, 0, kernel, parts);
    struct known_run run = count_kernel(trial, kernel, parts, group.elements);
    return judge(trial, workload, &run, err);
}

/* A pass must not seem to vouch for the metrics that nothing was expected of. */
static void note_untried(const struct trial *trial, const struct workload *workloads, size_t count)
{
    for (size_t item = trial->group->event_count; item < trial->item_count; item++) {
        bool known = trial->unavailable[item];
        for (size_t i = 0; i < count; i++)
            known |= is_tried(trial, item, &workloads[i]);
        if (!known)
            strlist_add_once(&trial->validation->untried, "%s", item_name(trial, item));
    }
}

static int try_workloads(struct trial *trial, struct error *err)
{
    struct workload workloads[WORKLOAD_MOST];
    size_t count = workload_list(workloads), before = trial->validation->check_count;
    for (size_t i = 0; i < count; i++)
        if (try_workload(trial, &workloads[i], err) < 0)
            return -1;
    note_untried(trial, workloads, count);
    if (trial->validation->check_count > before)
        return 0;
    return add_unavailable(trial->validation, trial->group->name, "-",
                           "a group has no metric or event whose value the kernels fix", err);
}

static int validate_set(struct validation *validation, const struct event_set *events,
                        struct error *err)
{
    struct result *result = validation->result;
    struct trial trial = {validation, event_set_define(events, result, err)};
    if (trial.number < 0)
        return -1;
    struct counter_site site = {result->machines, &validation->cpu, 1, .pid = getpid()};
    trial.counters = counter_set_open_one(events, &site, result, err);
    if (!trial.counters)
        return -1;
    trial.group = &result->groups[trial.number];
    trial.item_count = trial.group->event_count + trial.group->metric_count;
    trial.values = calloc(ROW_EVENTS + trial.item_count, sizeof *trial.values);
    trial.unavailable = calloc(trial.item_count + 1, sizeof *trial.unavailable);
    int status =
        trial.values && trial.unavailable ? try_workloads(&trial, err) : error_no_memory(err);
    free(trial.values);
    free(trial.unavailable);
    counter_set_close(trial.counters);
    return status;
}

int validate_groups(struct validation *validation, char *const groups[], struct error *err)
{
    static char *const shipped[] = {"CLOCK", "BRANCH", "DATA",   "FLOPS_DP", "FLOPS_SP", "L2",
                                    "L3",    "MEM",    "MEM_DP", "MEM_SP",   NULL};
    const struct result_machine *machine = validation->result->machines;
    struct event_target target = {machine->architecture, machine->clock_hz};
    if (bind_thread_to_cpu(validation->topology, validation->cpu, err) < 0)
        return -1;
    for (char *const *name = *groups ? groups : shipped; *name; name++) {
        struct event_set *events = event_set_resolve(&target, *name, err);
        int status = events    ? validate_set(validation, events, err)
                     : *groups ? -1
                               : add_unavailable(validation, *name, "-", err->message, err);
        event_set_free(events);
        if (status < 0)
            return -1;
    }
    return 0;
}

size_t validate_count(const struct validation *validation, enum verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < validation->check_count; i++)
        count += validation->checks[i].verdict == verdict;
    return count;
}
