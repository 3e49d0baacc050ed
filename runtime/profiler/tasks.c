#include "runtime/profiler/tasks.h"

#include "runtime/profiler/profiler.h"
#include "runtime/profiler/sparse.h"
#include "runtime/profiler/switches.h"
#include "runtime/profiler/timers.h"
#include "runtime/profiler/turn.h"

enum { MOST_NUMBERS = SPARSE_PAGE * SPARSE_PAGES };

/* Of `struct thread *`, by number. It needs the turn. */
static struct sparse tasks;

static void forget_tasks(void)
{
    for (size_t i = 0; i < SPARSE_PAGES; i++)
        tasks.pages[i] = NULL;
}

/* Needs the turn. */
static struct thread *add_task(int number)
{
    static bool watches_forks;
    if (!watches_forks)
        corescope_on_fork(forget_tasks);
    watches_forks = true;
    struct thread *task = corescope_add_task(number);
    struct thread **slot = task ? sparse_at(&tasks, (size_t)task->number, sizeof *slot) : NULL;
    return slot ? *slot = task : NULL;
}

int tasks_create(void)
{
    if (!profiler_is_measuring() || !turn_take())
        return TASKS_CALLER;
    const struct thread *task = add_task(LIVE_NONE);
    turn_end();
    return task ? task->number : TASKS_CALLER;
}

static bool is_caller(int number)
{
    /* A thread gets its number as it is first held. */
    struct thread *thread = number == TASKS_CALLER ? NULL : thread_hold(true);
    if (!thread)
        return number == TASKS_CALLER;
    thread_release(thread);
    return thread->number == number;
}

static void note_refusal(int number)
{
    static atomic_bool is_noted;
    if (!atomic_exchange(&is_noted, true))
        profiler_note("calls for the task %d are ignored: its number must be below %d, and not "
                      "that of another thread; use TAU_CREATE_TASK",
                      number, MOST_NUMBERS);
}

/* Takes the turn, unless it returns NULL. */
static struct thread *take_task(int number)
{
    if (!profiler_is_measuring() || profiler_is_busy() || !turn_take())
        return NULL;
    struct thread **known = sparse_find(&tasks, (size_t)number, sizeof *known);
    struct thread *task = known && *known                        ? *known
                          : number >= 0 && number < MOST_NUMBERS ? add_task(number)
                                                                 : NULL;
    if (task)
        return task;
    turn_end();
    note_refusal(number);
    return NULL;
}

void tasks_enter(int number, struct region *timer)
{
    if (is_caller(number)) {
        profiler_enter(timer);
        return;
    }
    struct thread *task = timer ? take_task(number) : NULL;
    if (!task)
        return;
    struct node *node = timers_add_node(task, timer);
    if (node && (node->recursive ||
                 (timer_mode(timer) != TIMER_EXCLUDED && switches_admit(timers_group(timer)))))
        tree_enter(task, node, 0);
    turn_end();
}

void tasks_leave(int number, struct region *timer)
{
    if (is_caller(number)) {
        profiler_leave(timer);
        return;
    }
    struct thread *task = timer ? take_task(number) : NULL;
    if (!task)
        return;
    timers_stop(task, timer);
    turn_end();
}

void tasks_trigger(int number, struct region *event, double value, bool with_context)
{
    if (is_caller(number)) {
        profiler_trigger(event, value, with_context);
        return;
    }
    struct thread *task = event ? take_task(number) : NULL;
    if (!task)
        return;
    corescope_user_event(task, event, value, false);
    if (with_context && profiler_settings.keeps_contexts)
        corescope_user_event(task, event, value, true);
    turn_end();
}

void tasks_correct(int number, struct region *timer, struct live_difference difference)
{
    bool is_own = is_caller(number);
    struct thread *thread = !timer ? NULL : is_own ? thread_hold(true) : take_task(number);
    if (!thread)
        return;
    /* A node must not be made for a timer that has not been judged. */
    if (timer_mode(timer) != TIMER_NEW || timers_add_node(thread, timer))
        corescope_correct(thread, timer, difference);
    if (is_own)
        thread_release(thread);
    else
        turn_end();
}

void tasks_renumber_caller(int number)
{
    static atomic_bool is_noted;
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    bool is_done = number >= 0 && number < MOST_NUMBERS && corescope_renumber(thread, number);
    thread_release(thread);
    if (!is_done && !atomic_exchange(&is_noted, true))
        profiler_note("thread %d keeps its number: a new one must be from 0 to %d, in a run that "
                      "has no trace, samples or TAU_TRACK_HEAP",
                      thread->number, MOST_NUMBERS - 1);
}
