/* TAU.h: a program reads and sets its own totals. They are those that its profile would show now.
 */
#include "profile/api/TAU.h"
#include "profile/api/lookup.h"
#include "profile/library/writing.h"
#include "runtime/profiler/handles.h"
#include "runtime/profiler/profiler.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Where the answers about one timer go. Each may be NULL. */
struct question {
    const char *name;
    long *calls, *child_calls;
    double *inclusive, *exclusive;
    int thread;
};

struct name_list {
    const char ***names;
    int *count;
};

struct table_question {
    const char *const *names;
    int count;
    double **inclusive, **exclusive;
    int *calls, *child_calls;
    struct name_list counters;
};

static void answer(const struct question *question, const struct lookup *lookup,
                   const struct metrics *metrics)
{
    const struct total *total = lookup_find(lookup, question->name);
    if (total && question->calls)
        *question->calls = (long)(total->calls + total->untimed_calls);
    if (total && question->child_calls)
        *question->child_calls = (long)total->child_calls;
    for (size_t i = 0; i < metrics->count; i++) {
        if (question->inclusive)
            question->inclusive[i] =
                total ? metrics_value(&metrics->items[i], total->inclusive) : 0;
        if (question->exclusive)
            question->exclusive[i] =
                total ? metrics_value(&metrics->items[i], total->exclusive) : 0;
    }
}

static int answer_one(struct profile *profile, const void *question, struct error *err)
{
    struct lookup lookup;
    int status = lookup_open(&lookup, profile, ((const struct question *)question)->thread, err);
    if (status == 0)
        answer(question, &lookup, &profile->metrics);
    lookup_clear(&lookup);
    return status;
}

static const char *name_of(const struct region *timer)
{
    return timer ? timer->name : NULL;
}

void Tau_get_task_calls(void *timer, long *calls, long *child_calls, int task)
{
    if (calls)
        *calls = 0;
    if (child_calls)
        *child_calls = 0;
    writing_with_profile(answer_one,
                         &(struct question){name_of(timer), calls, child_calls, .thread = task});
}

void Tau_get_calls(void *timer, long *calls, long *child_calls)
{
    Tau_get_task_calls(timer, calls, child_calls, TASKS_CALLER);
}

void Tau_get_task_values(void *timer, double *inclusive, double *exclusive, int task)
{
    struct question question = {name_of(timer), .inclusive = inclusive, .exclusive = exclusive,
                                .thread = task};
    if (writing_with_profile(answer_one, &question))
        return;
    if (inclusive)
        *inclusive = NAN;
    if (exclusive)
        *exclusive = NAN;
}

void Tau_get_values(void *timer, double *inclusive, double *exclusive)
{
    Tau_get_task_values(timer, inclusive, exclusive, TASKS_CALLER);
}

/* What a timer is to have. Each may be NULL. */
struct demand {
    const char *name;
    const long *calls, *child_calls;
    const double *inclusive, *exclusive;
    int thread;
    struct live_difference *difference; /* gets what it lacks */
};

/* 0 unless the program gives a time, and that of the timer is known. */
static double missing_seconds(const struct metrics *metrics, const double *wanted,
                              const struct value *values)
{
    static bool is_noted;
    if (wanted && !is_noted && (metrics->count > 1 || metrics->items->value != ROW_TIME)) {
        is_noted = true;
        profiler_note("a program can set a timer's wall time, but none of its other metrics");
    }
    for (size_t i = 0; wanted && i < metrics->count; i++) {
        double seconds = wanted[i] / metrics->items[i].scale -
                         (values ? (double)value_number(values[ROW_TIME]) : 0);
        if (metrics->items[i].value == ROW_TIME && isfinite(seconds))
            return seconds;
    }
    return 0;
}

static int find_difference(struct profile *profile, const void *argument, struct error *err)
{
    const struct demand *demand = argument;
    SCOPED(lookup_clear) struct lookup lookup = {0};
    if (lookup_open(&lookup, profile, demand->thread, err) < 0)
        return -1;
    const struct total *found = lookup_find(&lookup, demand->name);
    struct total total = found ? *found : (struct total){0};
    *demand->difference = (struct live_difference){
        demand->calls ? (double)*demand->calls - (double)(total.calls + total.untimed_calls) : 0,
        demand->child_calls ? (double)*demand->child_calls - (double)total.child_calls : 0,
        missing_seconds(&profile->metrics, demand->inclusive, total.inclusive),
        missing_seconds(&profile->metrics, demand->exclusive, total.exclusive)};
    return 0;
}

static void set_totals(struct region *timer, struct demand demand)
{
    struct live_difference difference;
    demand.name = name_of(timer);
    demand.difference = &difference;
    if (timer && writing_with_profile(find_difference, &demand))
        tasks_correct(demand.thread, timer, difference);
}

void Tau_set_task_calls(void *timer, long calls, int are_child_calls, int task)
{
    calls = calls < 0 ? 0 : calls;
    set_totals(timer, (struct demand){.calls = are_child_calls ? NULL : &calls,
                                      .child_calls = are_child_calls ? &calls : NULL,
                                      .thread = task});
}

void Tau_set_task_values(void *timer, const double *inclusive, const double *exclusive, int task)
{
    set_totals(timer,
               (struct demand){.inclusive = inclusive, .exclusive = exclusive, .thread = task});
}

static const char *keep(const char *name)
{
    return handles_keep(name, strlen(name));
}

static int allocate_names(const struct name_list *list, size_t count, struct error *err)
{
    if (!(*list->names = calloc(count + 1, sizeof **list->names)))
        return error_no_memory(err);
    *list->count = (int)count;
    return 0;
}

static int list_counters(struct profile *profile, const void *argument, struct error *err)
{
    const struct name_list *list = argument;
    if (allocate_names(list, profile->metrics.count, err) < 0)
        return -1;
    for (size_t i = 0; i < profile->metrics.count; i++)
        (*list->names)[i] = keep(profile->metrics.items[i].name);
    return 0;
}

static int list_timers(struct profile *profile, const void *argument, struct error *err)
{
    const struct name_list *list = argument;
    struct lookup lookup;
    int status = lookup_open(&lookup, profile, TASKS_CALLER, err) < 0
                     ? -1
                     : allocate_names(list, lookup.count, err);
    for (size_t i = 0; status == 0 && i < lookup.count; i++)
        (*list->names)[i] = keep(keyset_key(&lookup.names, i));
    lookup_clear(&lookup);
    return status;
}

static void list_names(profile_action *action, const char ***names, int *count)
{
    *names = NULL;
    *count = 0;
    writing_with_profile(action, &(struct name_list){names, count});
}

void Tau_get_counter_names(const char ***names, int *count)
{
    list_names(list_counters, names, count);
}

void Tau_get_timer_names(const char ***names, int *count)
{
    list_names(list_timers, names, count);
}

static int answer_table(struct profile *profile, const void *argument, struct error *err)
{
    const struct table_question *table = argument;
    struct lookup lookup;
    int status = lookup_open(&lookup, profile, TASKS_CALLER, err);
    for (int i = 0; status == 0 && i < table->count; i++) {
        long calls = 0, child_calls = 0;
        table->inclusive[i] = calloc(TAU_MAX_COUNTERS, sizeof(double));
        table->exclusive[i] = calloc(TAU_MAX_COUNTERS, sizeof(double));
        if (!table->inclusive[i] || !table->exclusive[i])
            status = error_no_memory(err);
        answer(&(struct question){table->names[i], &calls, &child_calls, table->inclusive[i],
                                  table->exclusive[i]},
               &lookup, &profile->metrics);
        table->calls[i] = calls < INT_MAX ? (int)calls : INT_MAX;
        table->child_calls[i] = child_calls < INT_MAX ? (int)child_calls : INT_MAX;
    }
    lookup_clear(&lookup);
    return status < 0 ? -1 : list_counters(profile, &table->counters, err);
}

void Tau_get_timer_values(const char *const *names, int count, double ***exclusive,
                          double ***inclusive, int **calls, int **child_calls,
                          const char ***counter_names, int *counter_count)
{
    size_t room = (count > 0 ? (size_t)count : 0) + 1;
    struct table_question table = {names, count, .counters = {counter_names, counter_count}};
    *counter_names = NULL;
    *counter_count = 0;
    *inclusive = table.inclusive = calloc(room, sizeof *table.inclusive);
    *exclusive = table.exclusive = calloc(room, sizeof *table.exclusive);
    *calls = table.calls = calloc(room, sizeof *table.calls);
    *child_calls = table.child_calls = calloc(room, sizeof *table.child_calls);
    if (*inclusive && *exclusive && *calls && *child_calls)
        writing_with_profile(answer_table, &table);
}
