/*
 * Timers, events and metadata for a profile, with the macros of TAU. For C and C++; Fortran calls
 * subroutines of the same names. The compiler wrappers define PROFILING_ON and link -lTAU. Without
 * PROFILING_ON the macros do nothing, and the program needs no library.
 *
 * Texts are copied. Any thread may make any call. Programs use the macros, not the functions.
 * As in TAU, most macros end in a semicolon of their own, so one before `else` needs braces.
 */
#ifndef CORESCOPE_TAU_H
#define CORESCOPE_TAU_H

/* Programs that were written for TAU count on these. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>
#ifdef __cplusplus
extern "C++" {
#include <map>
#include <string>
#include <typeinfo>
#include <vector>
#ifdef __has_include
#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#define TAU_CAN_DEMANGLE_
#endif
#endif

/* Not all of std, whose `size` and `data` would clash with a program's own. */
namespace Tau_standard
{
using std::map;
using std::string;
using std::vector;
} // namespace Tau_standard
using namespace Tau_standard;
}
#endif

typedef unsigned long TauGroup_t;

#define TAU_DEFAULT 0xffffffffUL
#define TAU_DISABLE 0x00000000UL
#define TAU_MESSAGE 0x00000001UL
#define TAU_PETE 0x00000002UL
#define TAU_VIZ 0x00000004UL
#define TAU_ASSIGN 0x00000008UL
#define TAU_IO 0x00000010UL
#define TAU_FIELD 0x00000020UL
#define TAU_LAYOUT 0x00000040UL
#define TAU_SPARSE 0x00000080UL
#define TAU_DOMAINMAP 0x00000100UL
#define TAU_UTILITY 0x00000200UL
#define TAU_REGION 0x00000400UL
#define TAU_PARTICLE 0x00000800UL
#define TAU_MESHES 0x00001000UL
#define TAU_SUBFIELD 0x00002000UL
#define TAU_COMMUNICATION 0x00004000UL
#define TAU_DESCRIPTOR_OVERHEAD 0x00008000UL
#define TAU_BLITZ 0x00010000UL
#define TAU_HPCXX 0x00020000UL
#define TAU_PYTHON 0x00040000UL
#define TAU_KOKKOS 0x00080000UL
#define TAU_FFT 0x00100000UL
#define TAU_ACLMPL 0x00200000UL
#define TAU_PAWS1 0x00400000UL
#define TAU_PAWS2 0x00800000UL
#define TAU_PAWS3 0x01000000UL
#define TAU_EXCLUDE 0x04000000UL
#define TAU_USER 0x80000000UL
#define TAU_USER1 0x40000000UL
#define TAU_USER2 0x20000000UL
#define TAU_USER3 0x10000000UL
#define TAU_USER4 0x08000000UL

#define TAU_GROUP_0 0x80000000UL
#define TAU_GROUP_1 0x40000000UL
#define TAU_GROUP_2 0x20000000UL
#define TAU_GROUP_3 0x10000000UL
#define TAU_GROUP_4 0x08000000UL
#define TAU_GROUP_5 0x04000000UL
#define TAU_GROUP_6 0x02000000UL
#define TAU_GROUP_7 0x01000000UL
#define TAU_GROUP_8 0x00800000UL
#define TAU_GROUP_9 0x00400000UL
#define TAU_GROUP_10 0x00200000UL
#define TAU_GROUP_11 0x00100000UL
#define TAU_GROUP_12 0x00080000UL
#define TAU_GROUP_13 0x00040000UL
#define TAU_GROUP_14 0x00020000UL
#define TAU_GROUP_15 0x00010000UL
#define TAU_GROUP_16 0x00008000UL
#define TAU_GROUP_17 0x00004000UL
#define TAU_GROUP_18 0x00002000UL
#define TAU_GROUP_19 0x00001000UL
#define TAU_GROUP_20 0x00000800UL
#define TAU_GROUP_21 0x00000400UL
#define TAU_GROUP_22 0x00000200UL
#define TAU_GROUP_23 0x00000100UL
#define TAU_GROUP_24 0x00000080UL
#define TAU_GROUP_25 0x00000040UL
#define TAU_GROUP_26 0x00000020UL
#define TAU_GROUP_27 0x00000010UL
#define TAU_GROUP_28 0x00000008UL
#define TAU_GROUP_29 0x00000004UL
#define TAU_GROUP_30 0x00000002UL
#define TAU_GROUP_31 0x00000001UL

/* What TAU_REGISTER_FORK takes. A child's profile always starts at the fork. */
enum TauFork_t { TAU_INCLUDE_PARENT_DATA, TAU_EXCLUDE_PARENT_DATA };

/* The most values that TAU_PROFILER_GET_INCLUSIVE_VALUES and its sibling store. */
#define TAU_MAX_COUNTERS 25

typedef struct Tau_metadata_value Tau_metadata_value_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

void Tau_start(const char *name);
void Tau_stop(const char *name);
void Tau_dynamic_start(const char *name);
void Tau_dynamic_stop(const char *name);
void *Tau_get_timer(const char *name, const char *type, TauGroup_t group, const char *label);
void *Tau_start_timer(void *timer);
void Tau_stop_timer(void *timer);
void Tau_stop_scope(void *const *timer);
void Tau_start_current_timer(void *timer);
void Tau_stop_current_timer(void);
void Tau_parameter(const char *name, long value);

void *Tau_get_named_timer(const char *name);
void *Tau_get_dynamic_timer(const char *name);
void *Tau_get_numbered_timer(const char *name, const char *gap, long number, const char *type,
                             TauGroup_t group, const char *label);
void *Tau_get_next_timer(const char *name, const char *gap, const char *type, TauGroup_t group,
                         const char *label);
void *Tau_get_mapped_timer(TauGroup_t key);

/* These return the timer. */
void *Tau_as_phase(void *timer);
void *Tau_in_function(void *timer, const char *function);
void *Tau_map_timer(void *timer, TauGroup_t key);

/* A text that is NULL stays as it is. */
void Tau_rename_timer(void *timer, const char *name, const char *type, const char *label);
void Tau_relabel_scope(const char *function, const char *label);
void Tau_set_timer_group(void *timer, TauGroup_t group);
const char *Tau_get_timer_name(void *timer);
const char *Tau_get_timer_type(void *timer);
const char *Tau_get_timer_label(void *timer);
TauGroup_t Tau_get_timer_group(void *timer);

void *Tau_get_open_timer(void);
void *Tau_get_outer_timer(void *open);
const char *Tau_get_open_name(void *open);

int Tau_create_task(void);
void Tau_start_task_timer(void *timer, int task);
void Tau_stop_task_timer(void *timer, int task);
void Tau_task_event(void *event, double value, int task);
void Tau_task_metadata(const char *key, const char *value, int task);
void Tau_dump_task(const char *prefix, int task);
void Tau_get_task_calls(void *timer, long *calls, long *child_calls, int task);
void Tau_get_task_values(void *timer, double *inclusive, double *exclusive, int task);
void Tau_set_task_calls(void *timer, long calls, int are_child_calls, int task);
void Tau_set_task_values(void *timer, const double *inclusive, const double *exclusive, int task);

void *Tau_get_event(const char *name, int with_context);
void Tau_event(void *event, double value);
void Tau_rename_event(void *event, const char *name);
void Tau_set_event_context(void *event, int on);
void Tau_report_statistics(int by_thread);
void Tau_message(int tag, int peer, long bytes, int is_sent);
unsigned long Tau_create_trigger(const char *name);

void Tau_metadata(const char *key, const char *value);
void Tau_context_metadata(const char *key, const char *value);
void Tau_iteration_metadata(const char *key, long iteration, const char *value);
void Tau_structured_metadata(const char *key, Tau_metadata_value_t *value);
Tau_metadata_value_t *Tau_new_text(const char *text);
Tau_metadata_value_t *Tau_new_number(double number, int decimals);
Tau_metadata_value_t *Tau_new_array(int length);
Tau_metadata_value_t *Tau_new_object(const char *key, Tau_metadata_value_t *value);
void Tau_put_element(Tau_metadata_value_t *array, int index, Tau_metadata_value_t *value);
void Tau_put_member(Tau_metadata_value_t *object, const char *key, Tau_metadata_value_t *value);

void Tau_init(void);
void Tau_set_node(int node);
int Tau_get_node(void);
void Tau_set_thread(int number);
void Tau_exit(const char *message);
void Tau_dump(const char *prefix);
void Tau_dump_incremental(void);
void Tau_dump_timers(const char *const *names, int count);
void Tau_dump_timers_incremental(const char *const *names, int count);
void Tau_dump_names(void);
void Tau_snapshot(const char *label);
void Tau_numbered_snapshot(const char *label, long number);
void Tau_purge(void);

void Tau_set_instrumentation(int on);
void Tau_set_groups(TauGroup_t mask, int on);
void Tau_set_group_name(const char *name, int on);
TauGroup_t Tau_get_group(const char *name);

enum Tau_reading {
    TAU_READING_HEAP,
    TAU_READING_FOOTPRINT,
    TAU_READING_HEADROOM,
    TAU_READING_POWER,
    TAU_READING_LOAD
};
void Tau_read_memory(enum Tau_reading reading, int periodically);
void Tau_set_reading(enum Tau_reading reading, int on);
void Tau_set_interrupt_interval(double seconds);

/* Queries give the calling thread's totals. The caller frees the arrays, but not the names. */
void Tau_get_calls(void *timer, long *calls, long *child_calls);
void Tau_get_values(void *timer, double *inclusive, double *exclusive);
void Tau_get_counter_names(const char ***names, int *count);
void Tau_get_timer_names(const char ***names, int *count);
void Tau_get_timer_values(const char *const *names, int count, double ***exclusive,
                          double ***inclusive, int **calls, int **child_calls,
                          const char ***counter_names, int *counter_count);
void Tau_get_event_names(const char ***names, int *count);
void Tau_get_event_values(const char *const *names, int count, int **counts, double **maxima,
                          double **minima, double **means, double **sums_of_squares);

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* A text may also be a std::string. */
extern "C++" {
__attribute__((no_instrument_function)) inline const char *Tau_text(const char *text)
{
    return text;
}

template <class String>
__attribute__((no_instrument_function)) inline const char *Tau_text(const String &text,
                                                                    typename String::size_type = 0)
{
    return text.c_str();
}

__attribute__((no_instrument_function)) inline std::string Tau_type_name(const char *symbol)
{
#ifdef TAU_CAN_DEMANGLE_
    char *readable = abi::__cxa_demangle(symbol, 0, 0, 0);
#else
    char *readable = 0;
#endif
    std::string name(readable ? readable : symbol);
    free(readable);
    return name;
}
}
#define TAU_TEXT_(text) Tau_text(text)

/* For a timer's type: an object's class; and the declaration of a text that is made once. */
#define TAU_CT(object) TAU_VALUE_(Tau_type_name(typeid(object).name()), std::string())
#define TAU_TYPE_STRING(var, text) static std::string var __attribute__((unused)) (text);
#else
#define TAU_TEXT_(text) (text)
#define TAU_CT(object) ""
#define TAU_TYPE_STRING(var, text) const char *var __attribute__((unused)) = text;
#endif

#define TAU_JOIN_NOW_(left, right) left##right
#define TAU_JOIN_(left, right) TAU_JOIN_NOW_(left, right)
#define TAU_UNIQUE_ TAU_JOIN_(tau_timer_, __COUNTER__)

#ifdef PROFILING_ON
#define TAU_VALUE_(call, otherwise) call
#define TAU_PROFILE_STMT(...) __VA_ARGS__;
#define TAU_SCOPE_(timer)                                                                          \
    void *const TAU_UNIQUE_ __attribute__((cleanup(Tau_stop_scope), unused)) =                     \
        Tau_start_timer(timer);
#else
#define TAU_VALUE_(call, otherwise) otherwise
#define TAU_PROFILE_STMT(...) ;
#define TAU_SCOPE_(timer)
#endif

#define TAU_DO_(call) TAU_VALUE_(call, (void)0);
#define TAU_DECLARE_(var, handle) void *var __attribute__((unused)) = TAU_VALUE_(handle, 0);

/* Threads that meet here for the first time all store the same handle. */
#define TAU_FILL_ONCE_(var, handle)                                                                \
    (__atomic_load_n(&var, __ATOMIC_ACQUIRE) ? (void)0                                             \
                                             : __atomic_store_n(&var, handle, __ATOMIC_RELEASE))
#if defined(__cplusplus)
#define TAU_DECLARE_ONCE_(var, handle) static TAU_DECLARE_(var, handle)
#elif defined(PROFILING_ON)
#define TAU_DECLARE_ONCE_(var, handle)                                                             \
    static void *TAU_JOIN_(tau_known_, var);                                                       \
    TAU_DECLARE_(var, (TAU_FILL_ONCE_(TAU_JOIN_(tau_known_, var), handle),                         \
                       __atomic_load_n(&TAU_JOIN_(tau_known_, var), __ATOMIC_ACQUIRE)))
#else
#define TAU_DECLARE_ONCE_(var, handle) TAU_DECLARE_(var, 0)
#endif

#define TAU_SCOPE_ONCE_(var, timer)                                                                \
    TAU_DECLARE_ONCE_(var, Tau_in_function(timer, __func__)) TAU_SCOPE_(var)
#define TAU_TIMER_(name, type, group, label)                                                       \
    Tau_get_timer(TAU_TEXT_(name), TAU_TEXT_(type), group, label)
#define TAU_NEXT_TIMER_(name, gap, type, group, label)                                             \
    Tau_get_next_timer(TAU_TEXT_(name), gap, TAU_TEXT_(type), group, label)
#define TAU_NAMED_(name) Tau_get_named_timer(TAU_TEXT_(name))

/* ---- Timers. A phase is a timer too, and only a phase profile tells them apart. ---- */

#define TAU_START(name) TAU_VALUE_(Tau_start(TAU_TEXT_(name)), (void)0)
#define TAU_STOP(name) TAU_VALUE_(Tau_stop(TAU_TEXT_(name)), (void)0)
#define TAU_STATIC_TIMER_START(name) TAU_START(name);
#define TAU_STATIC_TIMER_STOP(name) TAU_STOP(name);
#define TAU_STATIC_PHASE_START(name) TAU_PROFILE_START(Tau_as_phase(TAU_NAMED_(name)))
#define TAU_STATIC_PHASE_STOP(name) TAU_STOP(name);

/* A row for each execution: name[0], name[1]... */
#define TAU_DYNAMIC_TIMER_START(name) TAU_DO_(Tau_dynamic_start(TAU_TEXT_(name)))
#define TAU_DYNAMIC_TIMER_STOP(name) TAU_DO_(Tau_dynamic_stop(TAU_TEXT_(name)))
#define TAU_DYNAMIC_PHASE_START(name)                                                              \
    TAU_PROFILE_START(Tau_as_phase(Tau_get_dynamic_timer(TAU_TEXT_(name))))
#define TAU_DYNAMIC_PHASE_STOP(name) TAU_DYNAMIC_TIMER_STOP(name)

/* These time the rest of the enclosing block. The dynamic ones make name [1], name [2]... */
#define TAU_PROFILE(name, type, group)                                                             \
    TAU_SCOPE_ONCE_(TAU_UNIQUE_, TAU_TIMER_(name, type, group, #group))
#define TAU_PHASE(name, type, group)                                                               \
    TAU_SCOPE_ONCE_(TAU_UNIQUE_, Tau_as_phase(TAU_TIMER_(name, type, group, #group)))
#define TAU_DYNAMIC_PROFILE(name, type, group)                                                     \
    TAU_SCOPE_(Tau_in_function(TAU_NEXT_TIMER_(name, " ", type, group, #group), __func__))
#define TAU_DYNAMIC_PHASE(name, type, group)                                                       \
    TAU_SCOPE_(                                                                                    \
        Tau_in_function(Tau_as_phase(TAU_NEXT_TIMER_(name, " ", type, group, #group)), __func__))

/* Relabels the innermost of those in the same function. */
#define TAU_PROFILE_SET_GROUP_NAME(label) TAU_DO_(Tau_relabel_scope(__func__, TAU_TEXT_(label)))

/* These declare `var`. The dynamic ones look at the name each time, the others only once. */
#define TAU_PROFILE_TIMER(var, name, type, group)                                                  \
    TAU_DECLARE_ONCE_(var, TAU_TIMER_(name, type, group, #group))
#define TAU_PHASE_CREATE_STATIC(var, name, type, group)                                            \
    TAU_DECLARE_ONCE_(var, Tau_as_phase(TAU_TIMER_(name, type, group, #group)))
#define TAU_PROFILE_TIMER_DYNAMIC(var, name, type, group)                                          \
    TAU_DECLARE_(var, TAU_TIMER_(name, type, group, #group))
#define TAU_PHASE_CREATE_DYNAMIC(var, name, type, group)                                           \
    TAU_DECLARE_(var, Tau_as_phase(TAU_TIMER_(name, type, group, #group)))

/* These two make name[1], name[2]... */
#define TAU_PROFILE_CREATE_DYNAMIC_AUTO(var, name, type, group)                                    \
    TAU_DECLARE_(var, TAU_NEXT_TIMER_(name, "", type, group, #group))
#define TAU_PHASE_CREATE_DYNAMIC_AUTO(var, name, type, group)                                      \
    TAU_DECLARE_(var, Tau_as_phase(TAU_NEXT_TIMER_(name, "", type, group, #group)))

/* The two halves of TAU_PROFILE_TIMER, for C89. */
#define TAU_PROFILE_DECLARE_TIMER(var) static void *var __attribute__((unused))
#define TAU_PROFILE_CREATE_TIMER(var, name, type, group)                                           \
    TAU_DO_(TAU_FILL_ONCE_(var, TAU_TIMER_(name, type, group, #group)))

#define TAU_PROFILE_START(var) TAU_DO_((void)Tau_start_timer(var))
#define TAU_PROFILE_STOP(var) TAU_DO_(Tau_stop_timer(var))
#define TAU_PHASE_START(var) TAU_PROFILE_START(var)
#define TAU_PHASE_STOP(var) TAU_PROFILE_STOP(var)

/* `handle` is the program's own `void *`. */
#define TAU_PROFILER_CREATE(handle, name, type, group)                                             \
    (handle) = TAU_VALUE_(TAU_TIMER_(name, type, group, #group), 0), (void)(handle);
#define TAU_PROFILER_START(handle) TAU_PROFILE_START(handle)
#define TAU_PROFILER_STOP(handle) TAU_PROFILE_STOP(handle)

/* At file scope: these define a function, which other files declare with the next two. */
#define TAU_GLOBAL_TIMER(var, name, type, group)                                                   \
    TAU_GLOBAL_(var, TAU_TIMER_(name, type, group, #group))
#define TAU_GLOBAL_PHASE(var, name, type, group)                                                   \
    TAU_GLOBAL_(var, Tau_as_phase(TAU_TIMER_(name, type, group, #group)))
#define TAU_GLOBAL_TIMER_EXTERNAL(var)                                                             \
    extern void *tau_global_##var(void) __asm__("tau_global_" #var)                                \
        __attribute__((no_instrument_function));
#define TAU_GLOBAL_PHASE_EXTERNAL(var) TAU_GLOBAL_TIMER_EXTERNAL(var)
#define TAU_GLOBAL_(var, timer)                                                                    \
    TAU_GLOBAL_TIMER_EXTERNAL(var)                                                                 \
    void *tau_global_##var(void)                                                                   \
    {                                                                                              \
        TAU_DECLARE_ONCE_(tau_handle, timer)                                                       \
        return tau_handle;                                                                         \
    }
#define TAU_GLOBAL_TIMER_START(var) TAU_DO_(Tau_start_current_timer(tau_global_##var()))
#define TAU_GLOBAL_TIMER_STOP() TAU_DO_(Tau_stop_current_timer()) /* the innermost timer */
#define TAU_GLOBAL_PHASE_START(var) TAU_PROFILE_START(tau_global_##var())
#define TAU_GLOBAL_PHASE_STOP(var) TAU_PROFILE_STOP(tau_global_##var())

/* These change a timer's row, with all that it has measured so far. */
#define TAU_PROFILE_TIMER_SET_NAME(var, name) TAU_DO_(Tau_rename_timer(var, TAU_TEXT_(name), 0, 0))
#define TAU_PROFILE_TIMER_SET_TYPE(var, type) TAU_DO_(Tau_rename_timer(var, 0, TAU_TEXT_(type), 0))
#define TAU_PROFILE_TIMER_SET_GROUP_NAME(var, label)                                               \
    TAU_DO_(Tau_rename_timer(var, 0, 0, TAU_TEXT_(label)))
#define TAU_PROFILE_TIMER_SET_GROUP(var, mask) TAU_DO_(Tau_set_timer_group(var, mask))
#define TAU_PROFILE_TIMER_GET_NAME(var) TAU_VALUE_(Tau_get_timer_name(var), "")
#define TAU_PROFILE_TIMER_GET_TYPE(var) TAU_VALUE_(Tau_get_timer_type(var), "")
#define TAU_PROFILE_TIMER_GET_GROUP_NAME(var) TAU_VALUE_(Tau_get_timer_label(var), "")
#define TAU_PROFILE_TIMER_GET_GROUP(var) TAU_VALUE_(Tau_get_timer_group(var), 0UL)

/* Books the present call of the innermost timer or function to "f [ <name> = <value> ]" too. */
#define TAU_PROFILE_PARAM1L(value, name) TAU_DO_(Tau_parameter(TAU_TEXT_(name), value))

/* ---- Mappings: timers that are filed under an integer, which is also their mask ---- */

#define TAU_MAPPING_CREATE(name, type, key, label, thread)                                         \
    TAU_DO_((void)Tau_map_timer(TAU_TIMER_(name, type, key, TAU_TEXT_(label)), key))
#define TAU_MAPPING_OBJECT(var) void *var __attribute__((unused));
#define TAU_MAPPING_LINK(var, key) (var) = TAU_VALUE_(Tau_get_mapped_timer(key), 0);
#define TAU_MAPPING_PROFILE(var) TAU_SCOPE_(var)
#define TAU_MAPPING_PROFILE_TIMER(timer, var, thread) TAU_DECLARE_(timer, var)
#define TAU_MAPPING_PROFILE_START(timer, thread) TAU_DO_(Tau_start_current_timer(timer))
#define TAU_MAPPING_PROFILE_STOP(thread) TAU_GLOBAL_TIMER_STOP()

/* Times a statement under its own text. */
#define TAU_MAPPING(statement, key)                                                                \
    {                                                                                              \
        TAU_SCOPE_ONCE_(TAU_UNIQUE_, Tau_map_timer(Tau_get_timer(#statement, "", key, #key), key)) \
        statement;                                                                                 \
    }

/* ---- Tasks: thread numbers with no thread behind them, each with a profile of its own ---- */

#define TAU_CREATE_TASK(task) (task) = TAU_VALUE_(Tau_create_task(), 0), (void)(task);
#define TAU_PROFILER_START_TASK(handle, task) TAU_DO_(Tau_start_task_timer(handle, task))
#define TAU_PROFILER_STOP_TASK(handle, task) TAU_DO_(Tau_stop_task_timer(handle, task))
#define TAU_START_TASK(name, task) TAU_PROFILER_START_TASK(TAU_NAMED_(name), task)
#define TAU_STOP_TASK(name, task) TAU_PROFILER_STOP_TASK(TAU_NAMED_(name), task)
#define TAU_EVENT_THREAD(var, value, task) TAU_DO_(Tau_task_event(var, value, task))
#define TAU_METADATA_TASK(key, value, task)                                                        \
    TAU_DO_(Tau_task_metadata(TAU_TEXT_(key), TAU_TEXT_(value), task))
#define TAU_DB_DUMP_PREFIX_TASK(prefix, task) TAU_DO_(Tau_dump_task(TAU_TEXT_(prefix), task))

#define TAU_PROFILER_GET_CALLS_TASK(handle, calls, task)                                           \
    TAU_VALUE_(Tau_get_task_calls(handle, calls, 0, task), (void)(*(calls) = 0));
#define TAU_PROFILER_GET_CHILD_CALLS_TASK(handle, calls, task)                                     \
    TAU_VALUE_(Tau_get_task_calls(handle, 0, calls, task), (void)(*(calls) = 0));
#define TAU_PROFILER_GET_INCLUSIVE_VALUES_TASK(handle, values, task)                               \
    TAU_DO_(Tau_get_task_values(handle, (double *)(values), 0, task))
#define TAU_PROFILER_GET_EXCLUSIVE_VALUES_TASK(handle, values, task)                               \
    TAU_DO_(Tau_get_task_values(handle, 0, (double *)(values), task))
#define TAU_PROFILER_GET_COUNTER_INFO_TASK(names, count, task)                                     \
    TAU_PROFILER_GET_COUNTER_INFO(names, count)

/* Later calls add to what is set. Of the values, only the wall time counts. */
#define TAU_PROFILER_SET_CALLS_TASK(handle, calls, task)                                           \
    TAU_DO_(Tau_set_task_calls(handle, calls, 0, task))
#define TAU_PROFILER_SET_CHILD_CALLS_TASK(handle, calls, task)                                     \
    TAU_DO_(Tau_set_task_calls(handle, calls, 1, task))
#define TAU_PROFILER_SET_INCLUSIVE_VALUES_TASK(handle, values, task)                               \
    TAU_DO_(Tau_set_task_values(handle, (const double *)(values), 0, task))
#define TAU_PROFILER_SET_EXCLUSIVE_VALUES_TASK(handle, values, task)                               \
    TAU_DO_(Tau_set_task_values(handle, 0, (const double *)(values), task))

/* ---- User events and metadata ---- */

#define TAU_REGISTER_EVENT(var, name) TAU_DECLARE_ONCE_(var, Tau_get_event(TAU_TEXT_(name), 0))
#define TAU_EVENT(var, value) TAU_DO_(Tau_event(var, value))
#define TAU_TRIGGER_EVENT(name, value) TAU_EVENT(Tau_get_event(TAU_TEXT_(name), 0), value)

/* These also feed an event named after the open timers: "name : main => solve". */
#define TAU_REGISTER_CONTEXT_EVENT(var, name)                                                      \
    TAU_DECLARE_ONCE_(var, Tau_get_event(TAU_TEXT_(name), 1))
#define TAU_CONTEXT_EVENT(var, value) TAU_EVENT(var, value)
#define TAU_TRIGGER_CONTEXT_EVENT(name, value) TAU_EVENT(Tau_get_event(TAU_TEXT_(name), 1), value)
#define TAU_ENABLE_CONTEXT_EVENT(var) TAU_DO_(Tau_set_event_context(var, 1))
#define TAU_DISABLE_CONTEXT_EVENT(var) TAU_DO_(Tau_set_event_context(var, 0))

#define TAU_EVENT_SET_NAME(var, name) TAU_DO_(Tau_rename_event(var, TAU_TEXT_(name)))

/* A row has all four columns, and no word for "not kept", so all four stay true. */
#define TAU_EVENT_DISABLE_MIN(var) (void)(var);
#define TAU_EVENT_DISABLE_MAX(var) (void)(var);
#define TAU_EVENT_DISABLE_MEAN(var) (void)(var);
#define TAU_EVENT_DISABLE_STDDEV(var) (void)(var);

/* These print the process's events on stdout; the second also each thread's. */
#define TAU_REPORT_STATISTICS() TAU_DO_(Tau_report_statistics(0))
#define TAU_REPORT_THREAD_STATISTICS() TAU_DO_(Tau_report_statistics(1))

/* A message that MPI's wrappers do not see. */
#define TAU_TRACE_SENDMSG(tag, peer, bytes) TAU_DO_(Tau_message(tag, peer, bytes, 1))
#define TAU_TRACE_RECVMSG(tag, peer, bytes) TAU_DO_(Tau_message(tag, peer, bytes, 0))

/* Triggers call plug-ins, and none can be loaded. */
#define TAU_CREATE_TRIGGER(name) TAU_VALUE_(Tau_create_trigger(TAU_TEXT_(name)), 0UL)
#define TAU_TRIGGER(trigger, data) (void)(trigger), (void)(data);

#define TAU_METADATA(key, value) TAU_DO_(Tau_metadata(TAU_TEXT_(key), TAU_TEXT_(value)))
#define TAU_CONTEXT_METADATA(key, value)                                                           \
    TAU_DO_(Tau_context_metadata(TAU_TEXT_(key), TAU_TEXT_(value)))
#define TAU_PHASE_METADATA(key, value) TAU_CONTEXT_METADATA(key, value)
#define TAU_METADATA_ITERATION(key, iteration, value)                                              \
    TAU_DO_(Tau_iteration_metadata(TAU_TEXT_(key), iteration, TAU_TEXT_(value)))

/* These declare `var`. A value lasts for ever, and may be a part of several others. */
#define TAU_METADATA_STRING(var, text) TAU_DECLARE_VALUE_(var, Tau_new_text(TAU_TEXT_(text)))
#define TAU_METADATA_INTEGER(var, number) TAU_DECLARE_VALUE_(var, Tau_new_number(number, 0))
#define TAU_METADATA_DOUBLE(var, number) TAU_DECLARE_VALUE_(var, Tau_new_number(number, 6))
#define TAU_METADATA_TRUE(var) TAU_METADATA_STRING(var, "TRUE")
#define TAU_METADATA_FALSE(var) TAU_METADATA_STRING(var, "FALSE")
#define TAU_METADATA_NULL(var) TAU_METADATA_STRING(var, "NULL")
#define TAU_METADATA_ARRAY(var, length) TAU_DECLARE_VALUE_(var, Tau_new_array(length))
#define TAU_METADATA_OBJECT(var, key, value)                                                       \
    TAU_DECLARE_VALUE_(var, Tau_new_object(TAU_TEXT_(key), value))
#define TAU_DECLARE_VALUE_(var, value)                                                             \
    Tau_metadata_value_t *var __attribute__((unused)) = TAU_VALUE_(value, 0);
#define TAU_METADATA_ARRAY_PUT(array, index, value) TAU_DO_(Tau_put_element(array, index, value))
#define TAU_METADATA_OBJECT_PUT(object, key, value)                                                \
    TAU_DO_(Tau_put_member(object, TAU_TEXT_(key), value))
#define TAU_STRUCTURED_METADATA(key, value) TAU_DO_(Tau_structured_metadata(TAU_TEXT_(key), value))

#define TAU_TRACK_MEMORY_HERE() TAU_DO_(Tau_read_memory(TAU_READING_HEAP, 0))
#define TAU_TRACK_MEMORY_FOOTPRINT_HERE() TAU_DO_(Tau_read_memory(TAU_READING_FOOTPRINT, 0))
#define TAU_TRACK_MEMORY_HEADROOM_HERE() TAU_DO_(Tau_read_memory(TAU_READING_HEADROOM, 0))
#define TAU_TRACK_MEMORY() TAU_DO_(Tau_read_memory(TAU_READING_HEAP, 1))
#define TAU_TRACK_MEMORY_FOOTPRINT() TAU_DO_(Tau_read_memory(TAU_READING_FOOTPRINT, 1))
#define TAU_TRACK_MEMORY_HEADROOM() TAU_DO_(Tau_read_memory(TAU_READING_HEADROOM, 1))
#define TAU_TRACK_POWER() TAU_DO_(Tau_read_memory(TAU_READING_POWER, 1))
#define TAU_TRACK_POWER_HERE() TAU_DO_(Tau_read_memory(TAU_READING_POWER, 0))
#define TAU_TRACK_LOAD() TAU_DO_(Tau_read_memory(TAU_READING_LOAD, 1))
#define TAU_TRACK_LOAD_HERE() TAU_DO_(Tau_read_memory(TAU_READING_LOAD, 0))
#define TAU_ENABLE_TRACKING_MEMORY() TAU_DO_(Tau_set_reading(TAU_READING_HEAP, 1))
#define TAU_DISABLE_TRACKING_MEMORY() TAU_DO_(Tau_set_reading(TAU_READING_HEAP, 0))
#define TAU_ENABLE_TRACKING_MEMORY_HEADROOM() TAU_DO_(Tau_set_reading(TAU_READING_HEADROOM, 1))
#define TAU_DISABLE_TRACKING_MEMORY_HEADROOM() TAU_DO_(Tau_set_reading(TAU_READING_HEADROOM, 0))
#define TAU_SET_INTERRUPT_INTERVAL(seconds) TAU_DO_(Tau_set_interrupt_interval(seconds))

/* ---- The process. The runtime starts, and finds threads and children, by itself. ---- */

#define TAU_PROFILE_INIT(argc, argv) (void)(argc), (void)(argv), TAU_DO_(Tau_init())
#define TAU_INIT(argc, argv) TAU_PROFILE_INIT(argc, argv)
#define TAU_REGISTER_THREAD() TAU_DO_(Tau_init())
#define TAU_PROFILE_SET_NODE(node) TAU_DO_(Tau_set_node(node))
#define TAU_PROFILE_GET_NODE() TAU_VALUE_(Tau_get_node(), 0)
#define TAU_PROFILE_SET_CONTEXT(context) (void)(context);
#define TAU_PROFILE_SET_THREAD(number) TAU_DO_(Tau_set_thread(number))
#define TAU_PROFILE_CALLSTACK() TAU_DO_((void)0)
#define TAU_REGISTER_FORK(node, inheritance) TAU_PROFILE_SET_NODE(node)
#define TAU_PROFILE_EXIT(message) TAU_DO_(Tau_exit(TAU_TEXT_(message)))

#define TAU_DB_DUMP() TAU_DB_DUMP_PREFIX("dump")
#define TAU_DB_DUMP_PREFIX(prefix) TAU_DO_(Tau_dump(TAU_TEXT_(prefix)))
#define TAU_DB_DUMP_INCR() TAU_DO_(Tau_dump_incremental())
#define TAU_DUMP_FUNC_VALS(names, count) TAU_DO_(Tau_dump_timers(names, count))
#define TAU_DUMP_FUNC_VALS_INCR(names, count) TAU_DO_(Tau_dump_timers_incremental(names, count))
#define TAU_DUMP_FUNC_NAMES() TAU_DO_(Tau_dump_names())
#define TAU_DB_PURGE() TAU_DO_(Tau_purge())
#define TAU_PROFILE_SNAPSHOT(label) TAU_DO_(Tau_snapshot(TAU_TEXT_(label)))
#define TAU_PROFILE_SNAPSHOT_1L(label, number)                                                     \
    TAU_DO_(Tau_numbered_snapshot(TAU_TEXT_(label), number))

/* ---- Switches. A timer runs if its group shares a bit with the enabled ones. ---- */

#define TAU_ENABLE_INSTRUMENTATION() TAU_DO_(Tau_set_instrumentation(1))
#define TAU_DISABLE_INSTRUMENTATION() TAU_DO_(Tau_set_instrumentation(0))
#define TAU_ENABLE_GROUP(mask) TAU_DO_(Tau_set_groups(mask, 1))
#define TAU_DISABLE_GROUP(mask) TAU_DO_(Tau_set_groups(mask, 0))
#define TAU_ENABLE_ALL_GROUPS() TAU_ENABLE_GROUP(~0UL)
#define TAU_DISABLE_ALL_GROUPS() TAU_DISABLE_GROUP(~0UL)
#define TAU_GET_PROFILE_GROUP(name) TAU_VALUE_(Tau_get_group(TAU_TEXT_(name)), 0UL)
#define TAU_ENABLE_GROUP_NAME(name) TAU_DO_(Tau_set_group_name(TAU_TEXT_(name), 1))
#define TAU_DISABLE_GROUP_NAME(name) TAU_DO_(Tau_set_group_name(TAU_TEXT_(name), 0))

/* ---- Queries. Times are in microseconds; what was not measured is NaN. ---- */

#define TAU_PROFILER_GET_CALLS(handle, calls)                                                      \
    TAU_VALUE_(Tau_get_calls(handle, calls, 0), (void)(*(calls) = 0));
#define TAU_PROFILER_GET_CHILD_CALLS(handle, calls)                                                \
    TAU_VALUE_(Tau_get_calls(handle, 0, calls), (void)(*(calls) = 0));
#define TAU_PROFILER_GET_INCLUSIVE_VALUES(handle, values)                                          \
    TAU_DO_(Tau_get_values(handle, (double *)(values), 0))
#define TAU_PROFILER_GET_EXCLUSIVE_VALUES(handle, values)                                          \
    TAU_DO_(Tau_get_values(handle, 0, (double *)(values)))
#define TAU_PROFILER_GET_COUNTER_INFO(names, count)                                                \
    TAU_VALUE_(Tau_get_counter_names(names, count), (void)(*(names) = 0, *(count) = 0));
#define TAU_GET_COUNTER_NAMES(names, count) TAU_PROFILER_GET_COUNTER_INFO(&(names), &(count))
#define TAU_GET_FUNC_NAMES(names, count)                                                           \
    TAU_VALUE_(Tau_get_timer_names(&(names), &(count)), (void)((names) = 0, (count) = 0));
#define TAU_GET_FUNC_VALS(names, count, exclusive, inclusive, calls, child_calls, counter_names,   \
                          counter_count)                                                           \
    TAU_VALUE_(Tau_get_timer_values(names, count, &(exclusive), &(inclusive), &(calls),            \
                                    &(child_calls), &(counter_names), &(counter_count)),           \
               (void)((counter_count) = 0));
#define TAU_GET_EVENT_NAMES(names, count)                                                          \
    TAU_VALUE_(Tau_get_event_names(&(names), &(count)), (void)((names) = 0, (count) = 0));
#define TAU_GET_EVENT_VALS(names, count, counts, maxima, minima, means, squares)                   \
    TAU_VALUE_(                                                                                    \
        Tau_get_event_values(names, count, &(counts), &(maxima), &(minima), &(means), &(squares)), \
        (void)((counts) = 0, (maxima) = (minima) = (means) = (squares) = 0));

/* These walk the caller's open timers and functions outwards. Beyond the root, both are NULL. */
#define TAU_QUERY_DECLARE_EVENT(var) TAU_DECLARE_(var, 0)
#define TAU_QUERY_GET_CURRENT_EVENT(var) (var) = TAU_VALUE_(Tau_get_open_timer(), 0);
#define TAU_QUERY_GET_PARENT_EVENT(var) (var) = TAU_VALUE_(Tau_get_outer_timer(var), 0);
#define TAU_QUERY_GET_EVENT_NAME(var, name) (name) = TAU_VALUE_(Tau_get_open_name(var), 0);

#endif
