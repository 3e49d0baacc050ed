#include "perfctr/measure/whole.h"

#include "base/clock.h"
#include "perfctr/counters/probe.h"
#include "perfctr/whole/set.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How often to look whether a process that is not our child has ended. */
#define PROCESS_POLL_SECONDS 0.01

struct counted_run {
    struct experiment *experiment;
    const struct measure_request *request;
    struct result *result;
    /* The distinct groups, and their numbers in the result. */
    const struct event_set **groups;
    int32_t *numbers;
    size_t group_count;
    /* One that counts all groups, or one for each if they take turns. */
    struct counter_set **sets;
    size_t set_count;
    size_t active; /* whose turn it is */
    bool pooled;
    int process; /* the open stat file of the process that ends the run, or -1 */
    uint64_t start;
};

/* Deadlines are multiples of a period from the start, so that lateness does not add up. */
struct timer {
    uint64_t period, due;
};

static struct timer timer_every(double seconds, uint64_t start)
{
    static const double CENTURY = 3.2e9;
    if (!(seconds > 0 && seconds < CENTURY))
        return (struct timer){.due = CHILD_NO_DEADLINE};
    uint64_t period = (uint64_t)ceil(seconds * NANOSECONDS_PER_SECOND);
    return (struct timer){period, start + period};
}

static bool timer_fired(struct timer *timer, uint64_t now)
{
    if (timer->period == 0 || now < timer->due)
        return false;
    timer->due += ((now - timer->due) / timer->period + 1) * timer->period;
    return true;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static struct result_rank *current_rank(const struct counted_run *run)
{
    return &run->result->ranks[run->result->rank_count - 1];
}

static bool takes_turns(const struct counted_run *run)
{
    return run->set_count > 1;
}

static void fill_row(const struct counted_run *run, enum counter_period period, size_t group,
                     size_t column, struct value *row)
{
    counter_set_row(run->sets[takes_turns(run) ? group : 0], period, takes_turns(run) ? 0 : group,
                    column, row);
}

/* A group that is named twice is counted once. */
static int define_groups(struct counted_run *run, struct error *err)
{
    const struct experiment *experiment = run->experiment;
    run->groups = calloc(experiment->set_count, sizeof(struct event_set *));
    run->numbers = calloc(experiment->set_count, sizeof *run->numbers);
    run->sets = calloc(experiment->set_count, sizeof(struct counter_set *));
    if (!run->groups || !run->numbers || !run->sets)
        return error_no_memory(err);
    for (size_t i = 0; i < experiment->set_count; i++) {
        int32_t number = event_set_define(experiment->sets[i], run->result, err);
        if (number < 0)
            return -1;
        bool known = false;
        for (size_t n = 0; n < run->group_count; n++)
            known |= run->numbers[n] == number;
        run->groups[run->group_count] = experiment->sets[i];
        run->numbers[run->group_count] = number;
        run->group_count += !known;
    }
    run->set_count =
        run->request->rotation > 0 || run->request->interval > 0 ? run->group_count : 1;
    return 0;
}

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

/* What is counted: a process, the waiting command, or all that runs on the CPUs. */
static int scope_site(const struct experiment *experiment, struct counter_site *site,
                      struct error *err)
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

static int open_on(struct counted_run *run, struct counter_site site, struct error *err)
{
    site.pooled = run->pooled;
    for (; site.number < run->set_count; site.number++, site.on_exec = false) {
        run->sets[site.number] =
            counter_set_open(run->groups + site.number, takes_turns(run) ? 1 : run->group_count,
                             &site, run->result, err);
        if (!run->sets[site.number])
            return -1;
    }
    return 0;
}

static void close_sets(struct counted_run *run)
{
    for (size_t i = 0; i < run->set_count; i++) {
        counter_set_close(run->sets[i]);
        run->sets[i] = NULL;
    }
}

/* After a failure to open: a process can do without a descriptor for each CPU and event. */
static int open_pooled(struct counted_run *run, struct counter_site site, struct error *err)
{
    if (err->code != EMFILE || site.pid == COUNTER_EVERYTHING || site.job || run->request->strict)
        return -1;
    strlist_add_once(&run->result->notes, "there is one column for all CPUs, as %s", err->message);
    close_sets(run);
    run->pooled = true;
    return open_on(run, site, err);
}

/* Notes what cannot be counted as asked. Before the run, --strict makes that an error. */
static int tell_gaps(const struct counted_run *run, bool ended, struct error *err)
{
    struct gaps gaps = {0};
    for (size_t i = 0; i < run->set_count; i++)
        counter_set_add_gaps(run->sets[i], ended, &gaps);
    int status = run->request->strict && !ended ? gaps_refuse(&gaps, err) : 0;
    if (status == 0)
        gaps_note(&gaps, run->result);
    gaps_clear(&gaps);
    return status;
}

static int open_groups(struct counted_run *run, struct error *err)
{
    struct counter_site site;
    if (scope_site(run->experiment, &site, err) < 0)
        return -1;
    site.whole_life =
        site.on_exec && !takes_turns(run) && !run->request->duration && !run->request->interval;
    site.watched = site.on_exec && run->request->interval ? &run->experiment->child : NULL;
    if (open_on(run, site, err) < 0 && open_pooled(run, site, err) < 0)
        return -1;
    return tell_gaps(run, false, err);
}

static int watch_process(struct counted_run *run, struct error *err)
{
    const struct measure_request *request = run->request;
    if (request->scope != MEASURE_PROCESS)
        return 0;
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/stat", (int)request->pid);
    run->process = open(path, O_RDONLY | O_CLOEXEC);
    if (run->process < 0)
        return error_system(err, errno == ENOENT ? ESRCH : errno, "cannot measure process %d",
                            (int)request->pid);
    return 0;
}

/* The main thread is a zombie also while others go on. Linux 4.18 has no pidfd to poll. */
static bool process_has_ended(const struct counted_run *run)
{
    enum { FIELDS_FROM_STATE_TO_THREADS = 17 };
    char text[1024] = "";
    if (run->process < 0)
        return false;
    const char *field =
        pread(run->process, text, sizeof text - 1, 0) > 0 ? strrchr(text, ')') : NULL;
    if (!field)
        return true;
    if (field[2] != 'Z')
        return false;
    for (int i = 0; field && i <= FIELDS_FROM_STATE_TO_THREADS; i++)
        field = strchr(field + 1, ' ');
    return !field || strtol(field, NULL, 10) <= 1;
}

/* A column for each CPU; or one for the command, if nothing is known of single CPUs. */
static int add_places(const struct counted_run *run, struct error *err)
{
    const struct cpulist *cpus = &run->experiment->cpus;
    if (run->pooled || (cpus->count > 1 && counter_set_is_usage_only(*run->sets)))
        return result_add_place(current_rank(run), PLACE_PROCESS, RESULT_NONE, 0, err) ? 0 : -1;
    for (size_t i = 0; i < cpus->count; i++)
        if (!result_add_place(current_rank(run), PLACE_CPU, cpus->ids[i], (int)i, err))
            return -1;
    return 0;
}

/* In a timeline, reports the interval that the group has just ended. */
static void add_sample(const struct counted_run *run, size_t group)
{
    const struct measure_observer *observer = &run->request->observer;
    struct result *result = run->result;
    if (!run->request->interval)
        return;
    struct result_rank *rank = current_rank(run);
    double end = (double)(clock_nanoseconds(CLOCK_MONOTONIC) - run->start) / NANOSECONDS_PER_SECOND;
    struct error err;
    struct result_interval *interval =
        result_add_interval(result, rank, run->numbers[group], end, &err);
    if (!interval) {
        strlist_add_once(&result->notes, "the timeline lacks samples: %s", err.message);
        return;
    }
    size_t width = result_value_count(result, run->numbers[group]);
    for (size_t column = 0; column < rank->place_count; column++)
        fill_row(run, COUNTER_LAST, group, column, interval->values + column * width);
    if (observer->sampled)
        observer->sampled(result, observer->context);
}

static void end_turn(struct counted_run *run)
{
    size_t ended = run->active;
    if (takes_turns(run)) {
        counter_set_stop(run->sets[ended]);
        run->active = (run->active + 1) % run->set_count;
        counter_set_start(run->sets[run->active]);
    } else {
        counter_set_read(run->sets[ended]);
    }
    add_sample(run, ended);
}

static double poll_period(const struct counted_run *run)
{
    double period = run->process >= 0 ? PROCESS_POLL_SECONDS : INFINITY;
    for (size_t i = 0; i < run->set_count; i++)
        period = fmin(period, counter_set_poll_period(run->sets[i]));
    return period;
}

static void count_until_over(struct counted_run *run)
{
    const struct measure_request *request = run->request;
    double turn_period =
        request->interval || !takes_turns(run) ? request->interval : request->rotation;
    struct timer over = timer_every(request->duration, run->start);
    struct timer turn = timer_every(turn_period, run->start);
    struct timer polls = timer_every(poll_period(run), run->start);
    while (!child_wait(&run->experiment->child, earlier(over.due, earlier(turn.due, polls.due)))) {
        uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
        if (timer_fired(&over, now) || process_has_ended(run))
            break;
        if (timer_fired(&turn, now))
            end_turn(run);
        if (timer_fired(&polls, now))
            counter_set_poll(run->sets[run->active]);
    }
    counter_set_stop(run->sets[run->active]);
    add_sample(run, run->active);
}

static int add_rows(const struct counted_run *run, struct error *err)
{
    struct result_rank *rank = current_rank(run);
    int32_t path = result_program_path(run->result, err);
    if (path < 0)
        return -1;
    for (size_t column = 0; column < rank->place_count; column++) {
        for (size_t i = 0; i < run->group_count; i++) {
            struct result_row *row =
                result_add_row(run->result, &rank->places[column], path, run->numbers[i], err);
            if (!row)
                return -1;
            row->calls = 1;
            fill_row(run, COUNTER_TOTAL, i, column, row->values);
        }
    }
    return 0;
}

static void note_straying(const struct counted_run *run)
{
    for (size_t i = 0; i < run->set_count; i++)
        if (counter_set_has_strayed(run->sets[i]))
            strlist_add_once(&run->result->notes,
                             "the program also ran on CPUs outside the list, and was not counted "
                             "there; %s",
                             run->request->placement ? "it changed its own affinity"
                                                     : "list them too, or pin it with -C");
}

static int count(struct counted_run *run, struct error *err)
{
    struct experiment *experiment = run->experiment;
    if (add_places(run, err) < 0 || experiment_announce(experiment, err) < 0)
        return -1;
    counter_set_start(run->sets[run->active]);
    run->start = clock_nanoseconds(CLOCK_MONOTONIC);
    if (experiment_release(experiment, err) < 0)
        return -1;
    count_until_over(run);
    if (run->request->command) {
        if (!experiment->child.ended && run->request->duration)
            strlist_add_once(&run->result->notes,
                             "the command ran for longer than the %g s that were measured",
                             run->request->duration);
        child_wait(&experiment->child, CHILD_NO_DEADLINE);
        for (size_t i = 0; i < run->set_count; i++)
            counter_set_finish(run->sets[i], &experiment->child.usage);
    }
    tell_gaps(run, true, err);
    note_straying(run);
    return add_rows(run, err);
}

int whole_run(struct experiment *experiment, struct error *err)
{
    struct counted_run run = {experiment, experiment->request, experiment->result, .process = -1};
    int status = -1;
    if (define_groups(&run, err) == 0 && watch_process(&run, err) == 0 &&
        experiment_start(experiment, err) == 0 && open_groups(&run, err) == 0 &&
        result_add_rank(experiment->result, experiment->request->rank, experiment->host,
                        experiment->machine, err)) {
        status = count(&run, err);
        if (status < 0)
            result_drop_last_rank(experiment->result);
    }
    close_sets(&run);
    free(run.groups);
    free(run.numbers);
    free(run.sets);
    if (run.process >= 0)
        close(run.process);
    return status;
}
