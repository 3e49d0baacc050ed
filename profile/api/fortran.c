/*
 * TAU.h for Fortran: external subroutines, which need no module. A string's length follows the
 * other arguments, and its trailing blanks do not count. A handle is two default integers.
 */
#include "profile/api/TAU.h"
#include "runtime/profiler/profiler.h"

#include <string.h>

enum { LONGEST_TEXT = 65535 };

#define SPELLING(lower, symbol, id)                                                                \
    EXPORTED extern __typeof__(lower) lower##id __asm__(symbol) __attribute__((alias(#lower)))

/* Defines a subroutine under the four names that compilers look for. */
#define SUBROUTINE(lower, upper, ...)                                                              \
    EXPORTED void lower(__VA_ARGS__);                                                              \
    SPELLING(lower, #lower "_", _1);                                                               \
    SPELLING(lower, #lower "__", _2);                                                              \
    SPELLING(lower, #upper, _3);                                                                   \
    void lower(__VA_ARGS__)

/* Compilers pass the length as an int or as a size_t. The low half is right for both. */
static size_t trimmed_length(const char *text, int length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length < 0 ? 0 : length < LONGEST_TEXT ? length : LONGEST_TEXT;
}

static const char *copy_text(char *room, const char *text, size_t length)
{
    room[length] = '\0';
    return memcpy(room, text, length);
}

/* Declares `name` as the C string for an argument. */
#define C_STRING(name, text, length)                                                               \
    char name##_room[trimmed_length(text, length) + 1];                                            \
    const char *(name) = copy_text(name##_room, text, sizeof name##_room - 1)

/* Threads share a handle. Integers need not be aligned for a pointer, but gfortran's are. */
static void *load(const int handle[2])
{
    void *pointer;
    if ((uintptr_t)handle % sizeof pointer == 0)
        return __atomic_load_n((void *const *)handle, __ATOMIC_ACQUIRE);
    memcpy(&pointer, handle, sizeof pointer);
    return pointer;
}

static void store(int handle[2], void *pointer)
{
    if ((uintptr_t)handle % sizeof pointer == 0)
        __atomic_store_n((void **)handle, pointer, __ATOMIC_RELEASE);
    else
        memcpy(handle, &pointer, sizeof pointer);
}

static void *timer(const char *name)
{
    return Tau_get_timer(name, NULL, TAU_DEFAULT, "TAU_DEFAULT");
}

static void *numbered_timer(const char *name, int number)
{
    return Tau_get_numbered_timer(name, " ", number, NULL, TAU_DEFAULT, "TAU_DEFAULT");
}

/* The subroutines have a few shapes. `call` may use the arguments that each one names. */
#define PLAIN(lower, upper, call)                                                                  \
    SUBROUTINE(lower, upper, void)                                                                 \
    {                                                                                              \
        call;                                                                                      \
    }
#define WITH_NUMBER(lower, upper, call)                                                            \
    SUBROUTINE(lower, upper, const int *number)                                                    \
    {                                                                                              \
        call;                                                                                      \
    }
#define WITH_HANDLE(lower, upper, call)                                                            \
    SUBROUTINE(lower, upper, const int handle[2])                                                  \
    {                                                                                              \
        call;                                                                                      \
    }
#define WITH_NAME(lower, upper, call)                                                              \
    SUBROUTINE(lower, upper, const char *text, int length)                                         \
    {                                                                                              \
        C_STRING(name, text, length);                                                              \
        call;                                                                                      \
    }
#define WITH_KEY(lower, upper, function)                                                           \
    SUBROUTINE(lower, upper, const char *first, const char *second, int first_length,              \
               int second_length)                                                                  \
    {                                                                                              \
        C_STRING(key, first, first_length);                                                        \
        C_STRING(value, second, second_length);                                                    \
        function(key, value);                                                                      \
    }
#define REGISTER(lower, upper, only_once, call)                                                    \
    SUBROUTINE(lower, upper, int handle[2], const char *text, int length)                          \
    {                                                                                              \
        if ((only_once) && load(handle))                                                           \
            return;                                                                                \
        C_STRING(name, text, length);                                                              \
        store(handle, call);                                                                       \
    }
#define ITERATION(lower, upper, call)                                                              \
    SUBROUTINE(lower, upper, const int *number, int handle[2], const char *text, int length)       \
    {                                                                                              \
        C_STRING(name, text, length);                                                              \
        store(handle, call);                                                                       \
    }
#define RENAME(lower, upper, call)                                                                 \
    SUBROUTINE(lower, upper, const int handle[2], const char *text, int length)                    \
    {                                                                                              \
        C_STRING(name, text, length);                                                              \
        call;                                                                                      \
    }
#define WITH_NAME_AND_NUMBER(lower, upper, call)                                                   \
    SUBROUTINE(lower, upper, const char *text, const int *number, int length)                      \
    {                                                                                              \
        C_STRING(name, text, length);                                                              \
        call;                                                                                      \
    }
#define WITH_TASK(lower, upper, function)                                                          \
    SUBROUTINE(lower, upper, const int handle[2], const int *task)                                 \
    {                                                                                              \
        function(load(handle), *task);                                                             \
    }
#define MESSAGE(lower, upper, is_sent)                                                             \
    SUBROUTINE(lower, upper, const int *tag, const int *peer, const int *bytes)                    \
    {                                                                                              \
        Tau_message(*tag, *peer, *bytes, is_sent);                                                 \
    }
#define QUERY(lower, upper, function, ...)                                                         \
    SUBROUTINE(lower, upper, const int handle[2], void *answer)                                    \
    {                                                                                              \
        function(load(handle), __VA_ARGS__);                                                       \
    }
#define TRIGGER(lower, upper)                                                                      \
    SUBROUTINE(lower, upper, const int handle[2], const double *value)                             \
    {                                                                                              \
        Tau_event(load(handle), *value);                                                           \
    }
#define TRIGGER_BY_NAME(lower, upper, with_context)                                                \
    SUBROUTINE(lower, upper, const char *text, const double *value, int length)                    \
    {                                                                                              \
        C_STRING(name, text, length);                                                              \
        Tau_event(Tau_get_event(name, with_context), *value);                                      \
    }

WITH_NAME(tau_start, TAU_START, Tau_start(name))
WITH_NAME(tau_stop, TAU_STOP, Tau_stop(name))
WITH_NAME(tau_static_timer_start, TAU_STATIC_TIMER_START, Tau_start(name))
WITH_NAME(tau_static_timer_stop, TAU_STATIC_TIMER_STOP, Tau_stop(name))
WITH_NAME(tau_static_phase_start, TAU_STATIC_PHASE_START,
          Tau_start_timer(Tau_as_phase(Tau_get_named_timer(name))))
WITH_NAME(tau_static_phase_stop, TAU_STATIC_PHASE_STOP, Tau_stop(name))
WITH_NAME(tau_dynamic_timer_start, TAU_DYNAMIC_TIMER_START, Tau_dynamic_start(name))
WITH_NAME(tau_dynamic_timer_stop, TAU_DYNAMIC_TIMER_STOP, Tau_dynamic_stop(name))
WITH_NAME(tau_dynamic_phase_start, TAU_DYNAMIC_PHASE_START,
          Tau_start_timer(Tau_as_phase(Tau_get_dynamic_timer(name))))
WITH_NAME(tau_dynamic_phase_stop, TAU_DYNAMIC_PHASE_STOP, Tau_dynamic_stop(name))

REGISTER(tau_profile_timer, TAU_PROFILE_TIMER, true, timer(name))
REGISTER(tau_profile_timer_dynamic, TAU_PROFILE_TIMER_DYNAMIC, false, timer(name))
REGISTER(tau_phase_create_static, TAU_PHASE_CREATE_STATIC, true, Tau_as_phase(timer(name)))
REGISTER(tau_phase_create_dynamic, TAU_PHASE_CREATE_DYNAMIC, false, Tau_as_phase(timer(name)))
ITERATION(tau_profile_dynamic_iter, TAU_PROFILE_DYNAMIC_ITER, numbered_timer(name, *number))
ITERATION(tau_phase_dynamic_iter, TAU_PHASE_DYNAMIC_ITER,
          Tau_as_phase(numbered_timer(name, *number)))
WITH_HANDLE(tau_profile_start, TAU_PROFILE_START, Tau_start_timer(load(handle)))
WITH_HANDLE(tau_profile_stop, TAU_PROFILE_STOP, Tau_stop_timer(load(handle)))
WITH_HANDLE(tau_phase_start, TAU_PHASE_START, Tau_start_timer(load(handle)))
WITH_HANDLE(tau_phase_stop, TAU_PHASE_STOP, Tau_stop_timer(load(handle)))

REGISTER(tau_profiler_create, TAU_PROFILER_CREATE, false, timer(name))
WITH_HANDLE(tau_profiler_start, TAU_PROFILER_START, Tau_start_timer(load(handle)))
WITH_HANDLE(tau_profiler_stop, TAU_PROFILER_STOP, Tau_stop_timer(load(handle)))
QUERY(tau_profiler_get_calls, TAU_PROFILER_GET_CALLS, Tau_get_calls, answer, NULL)
QUERY(tau_profiler_get_child_calls, TAU_PROFILER_GET_CHILD_CALLS, Tau_get_calls, NULL, answer)
QUERY(tau_profiler_get_inclusive_values, TAU_PROFILER_GET_INCLUSIVE_VALUES, Tau_get_values, answer,
      NULL)
QUERY(tau_profiler_get_exclusive_values, TAU_PROFILER_GET_EXCLUSIVE_VALUES, Tau_get_values, NULL,
      answer)

RENAME(tau_profile_timer_set_name, TAU_PROFILE_TIMER_SET_NAME,
       Tau_rename_timer(load(handle), name, NULL, NULL))
RENAME(tau_profile_timer_set_type, TAU_PROFILE_TIMER_SET_TYPE,
       Tau_rename_timer(load(handle), NULL, name, NULL))
RENAME(tau_profile_timer_set_group_name, TAU_PROFILE_TIMER_SET_GROUP_NAME,
       Tau_rename_timer(load(handle), NULL, NULL, name))
WITH_NAME_AND_NUMBER(tau_profile_param_1l, TAU_PROFILE_PARAM_1L, Tau_parameter(name, *number))

SUBROUTINE(tau_create_task, TAU_CREATE_TASK, int *task)
{
    *task = Tau_create_task();
}
WITH_TASK(tau_profiler_start_task, TAU_PROFILER_START_TASK, Tau_start_task_timer)
WITH_TASK(tau_profiler_stop_task, TAU_PROFILER_STOP_TASK, Tau_stop_task_timer)
WITH_NAME_AND_NUMBER(tau_start_task, TAU_START_TASK,
                     Tau_start_task_timer(Tau_get_named_timer(name), *number))
WITH_NAME_AND_NUMBER(tau_stop_task, TAU_STOP_TASK,
                     Tau_stop_task_timer(Tau_get_named_timer(name), *number))
WITH_NAME_AND_NUMBER(tau_db_dump_prefix_task, TAU_DB_DUMP_PREFIX_TASK, Tau_dump_task(name, *number))

REGISTER(tau_register_event, TAU_REGISTER_EVENT, true, Tau_get_event(name, false))
REGISTER(tau_register_context_event, TAU_REGISTER_CONTEXT_EVENT, true, Tau_get_event(name, true))
TRIGGER(tau_event, TAU_EVENT)
TRIGGER(tau_context_event, TAU_CONTEXT_EVENT)
TRIGGER_BY_NAME(tau_trigger_event, TAU_TRIGGER_EVENT, false)
TRIGGER_BY_NAME(tau_trigger_context_event, TAU_TRIGGER_CONTEXT_EVENT, true)
RENAME(tau_event_set_name, TAU_EVENT_SET_NAME, Tau_rename_event(load(handle), name))
WITH_HANDLE(tau_enable_context_event, TAU_ENABLE_CONTEXT_EVENT,
            Tau_set_event_context(load(handle), true))
WITH_HANDLE(tau_disable_context_event, TAU_DISABLE_CONTEXT_EVENT,
            Tau_set_event_context(load(handle), false))
WITH_HANDLE(tau_event_disable_min, TAU_EVENT_DISABLE_MIN, (void)handle)
WITH_HANDLE(tau_event_disable_max, TAU_EVENT_DISABLE_MAX, (void)handle)
WITH_HANDLE(tau_event_disable_mean, TAU_EVENT_DISABLE_MEAN, (void)handle)
WITH_HANDLE(tau_event_disable_stddev, TAU_EVENT_DISABLE_STDDEV, (void)handle)
PLAIN(tau_report_statistics, TAU_REPORT_STATISTICS, Tau_report_statistics(false))
PLAIN(tau_report_thread_statistics, TAU_REPORT_THREAD_STATISTICS, Tau_report_statistics(true))
MESSAGE(tau_trace_sendmsg, TAU_TRACE_SENDMSG, true)
MESSAGE(tau_trace_recvmsg, TAU_TRACE_RECVMSG, false)
WITH_KEY(tau_phase_metadata, TAU_PHASE_METADATA, Tau_context_metadata)
WITH_KEY(tau_metadata, TAU_METADATA, Tau_metadata)
WITH_KEY(tau_context_metadata, TAU_CONTEXT_METADATA, Tau_context_metadata)

PLAIN(tau_profile_init, TAU_PROFILE_INIT, Tau_init())
PLAIN(tau_init, TAU_INIT, Tau_init())
PLAIN(tau_register_thread, TAU_REGISTER_THREAD, Tau_init())
WITH_NUMBER(tau_profile_set_node, TAU_PROFILE_SET_NODE, Tau_set_node(*number))
WITH_NUMBER(tau_register_fork, TAU_REGISTER_FORK, Tau_set_node(*number))
WITH_NUMBER(tau_profile_set_context, TAU_PROFILE_SET_CONTEXT, (void)number)
WITH_NUMBER(tau_profile_set_thread, TAU_PROFILE_SET_THREAD, Tau_set_thread(*number))
PLAIN(tau_profile_callstack, TAU_PROFILE_CALLSTACK, (void)0)
WITH_NAME(tau_profile_exit, TAU_PROFILE_EXIT, Tau_exit(name))

PLAIN(tau_db_dump, TAU_DB_DUMP, Tau_dump("dump"))
PLAIN(tau_db_dump_incr, TAU_DB_DUMP_INCR, Tau_dump_incremental())
PLAIN(tau_db_purge, TAU_DB_PURGE, Tau_purge())
WITH_NAME(tau_db_dump_prefix, TAU_DB_DUMP_PREFIX, Tau_dump(name))
WITH_NAME(tau_profile_snapshot, TAU_PROFILE_SNAPSHOT, Tau_snapshot(name))
WITH_NAME_AND_NUMBER(tau_profile_snapshot_1l, TAU_PROFILE_SNAPSHOT_1L,
                     Tau_numbered_snapshot(name, *number))
PLAIN(tau_dump_func_names, TAU_DUMP_FUNC_NAMES, Tau_dump_names())

PLAIN(tau_enable_instrumentation, TAU_ENABLE_INSTRUMENTATION, Tau_set_instrumentation(true))
PLAIN(tau_disable_instrumentation, TAU_DISABLE_INSTRUMENTATION, Tau_set_instrumentation(false))
PLAIN(tau_enable_all_groups, TAU_ENABLE_ALL_GROUPS, Tau_set_groups(~0UL, true))
PLAIN(tau_disable_all_groups, TAU_DISABLE_ALL_GROUPS, Tau_set_groups(~0UL, false))
WITH_NUMBER(tau_enable_group, TAU_ENABLE_GROUP, Tau_set_groups((unsigned)*number, true))
WITH_NUMBER(tau_disable_group, TAU_DISABLE_GROUP, Tau_set_groups((unsigned)*number, false))
WITH_NAME(tau_enable_group_name, TAU_ENABLE_GROUP_NAME, Tau_set_group_name(name, true))
WITH_NAME(tau_disable_group_name, TAU_DISABLE_GROUP_NAME, Tau_set_group_name(name, false))

PLAIN(tau_track_memory, TAU_TRACK_MEMORY, Tau_read_memory(TAU_READING_HEAP, true))
PLAIN(tau_track_memory_here, TAU_TRACK_MEMORY_HERE, Tau_read_memory(TAU_READING_HEAP, false))
PLAIN(tau_track_memory_footprint, TAU_TRACK_MEMORY_FOOTPRINT,
      Tau_read_memory(TAU_READING_FOOTPRINT, true))
PLAIN(tau_track_memory_footprint_here, TAU_TRACK_MEMORY_FOOTPRINT_HERE,
      Tau_read_memory(TAU_READING_FOOTPRINT, false))
PLAIN(tau_track_memory_headroom, TAU_TRACK_MEMORY_HEADROOM,
      Tau_read_memory(TAU_READING_HEADROOM, true))
PLAIN(tau_track_memory_headroom_here, TAU_TRACK_MEMORY_HEADROOM_HERE,
      Tau_read_memory(TAU_READING_HEADROOM, false))
PLAIN(tau_track_power, TAU_TRACK_POWER, Tau_read_memory(TAU_READING_POWER, true))
PLAIN(tau_track_power_here, TAU_TRACK_POWER_HERE, Tau_read_memory(TAU_READING_POWER, false))
PLAIN(tau_enable_tracking_memory, TAU_ENABLE_TRACKING_MEMORY,
      Tau_set_reading(TAU_READING_HEAP, true))
PLAIN(tau_disable_tracking_memory, TAU_DISABLE_TRACKING_MEMORY,
      Tau_set_reading(TAU_READING_HEAP, false))
PLAIN(tau_enable_tracking_memory_headroom, TAU_ENABLE_TRACKING_MEMORY_HEADROOM,
      Tau_set_reading(TAU_READING_HEADROOM, true))
PLAIN(tau_disable_tracking_memory_headroom, TAU_DISABLE_TRACKING_MEMORY_HEADROOM,
      Tau_set_reading(TAU_READING_HEADROOM, false))
WITH_NUMBER(tau_set_interrupt_interval, TAU_SET_INTERRUPT_INTERVAL,
            Tau_set_interrupt_interval(*number))
