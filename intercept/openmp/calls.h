/* The functions of an OpenMP runtime that are wrapped or used here. */
#ifndef INTERCEPT_OPENMP_CALLS_H
#define INTERCEPT_OPENMP_CALLS_H

/* Each has its symbol version in libgomp, and a shape: see gomp.c. */
#define FORK_CALLS(X)                                                                              \
    X(GOMP_parallel, "GOMP_4.0", PLAIN)                                                            \
    X(GOMP_parallel_sections, "GOMP_4.0", SECTIONS)                                                \
    X(GOMP_parallel_loop_static, "GOMP_4.0", CHUNKED_LOOP)                                         \
    X(GOMP_parallel_loop_dynamic, "GOMP_4.0", CHUNKED_LOOP)                                        \
    X(GOMP_parallel_loop_guided, "GOMP_4.0", CHUNKED_LOOP)                                         \
    X(GOMP_parallel_loop_runtime, "GOMP_4.0", LOOP)                                                \
    X(GOMP_parallel_loop_nonmonotonic_dynamic, "GOMP_4.5", CHUNKED_LOOP)                           \
    X(GOMP_parallel_loop_nonmonotonic_guided, "GOMP_4.5", CHUNKED_LOOP)                            \
    X(GOMP_parallel_loop_nonmonotonic_runtime, "GOMP_5.0", LOOP)                                   \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime, "GOMP_5.0", LOOP)

/* These take at most two arguments, each a pointer or an integer. The third field is the row. */
#define WAIT_CALLS(X)                                                                              \
    X(GOMP_barrier, "GOMP_1.0", BARRIER)                                                           \
    X(GOMP_barrier_cancel, "GOMP_4.0", BARRIER)                                                    \
    X(GOMP_loop_end, "GOMP_1.0", WORKSHARE_BARRIER)                                                \
    X(GOMP_loop_end_cancel, "GOMP_4.0", WORKSHARE_BARRIER)                                         \
    X(GOMP_sections_end, "GOMP_1.0", WORKSHARE_BARRIER)                                            \
    X(GOMP_sections_end_cancel, "GOMP_4.0", WORKSHARE_BARRIER)                                     \
    X(GOMP_single_copy_start, "GOMP_1.0", RUNTIME_BARRIER)                                         \
    X(GOMP_single_copy_end, "GOMP_1.0", RUNTIME_BARRIER)                                           \
    X(GOMP_workshare_task_reduction_unregister, "GOMP_5.0", RUNTIME_BARRIER)                       \
    X(GOMP_taskwait, "GOMP_2.0", TASKWAIT)                                                         \
    X(GOMP_taskwait_depend, "GOMP_5.0", TASKWAIT)                                                  \
    X(GOMP_taskgroup_end, "GOMP_4.0", TASKGROUP)                                                   \
    X(GOMP_critical_start, "GOMP_1.0", CRITICAL)                                                   \
    X(GOMP_critical_name_start, "GOMP_1.0", CRITICAL)                                              \
    X(GOMP_atomic_start, "GOMP_1.0", ATOMIC)                                                       \
    X(GOMP_ordered_start, "GOMP_1.0", ORDERED)                                                     \
    X(GOMP_loop_ordered_static_next, "GOMP_1.0", ORDERED)                                          \
    X(GOMP_loop_ordered_dynamic_next, "GOMP_1.0", ORDERED)                                         \
    X(GOMP_loop_ordered_guided_next, "GOMP_1.0", ORDERED)                                          \
    X(GOMP_loop_ordered_runtime_next, "GOMP_1.0", ORDERED)                                         \
    X(GOMP_loop_ull_ordered_static_next, "GOMP_2.0", ORDERED)                                      \
    X(GOMP_loop_ull_ordered_dynamic_next, "GOMP_2.0", ORDERED)                                     \
    X(GOMP_loop_ull_ordered_guided_next, "GOMP_2.0", ORDERED)                                      \
    X(GOMP_loop_ull_ordered_runtime_next, "GOMP_2.0", ORDERED)                                     \
    X(omp_set_lock, "OMP_3.0", LOCK)                                                               \
    X(omp_set_lock_, "OMP_3.0", LOCK)                                                              \
    X(omp_set_nest_lock, "OMP_3.0", NEST_LOCK)                                                     \
    X(omp_set_nest_lock_, "OMP_3.0", NEST_LOCK)

#define OTHER_CALLS(X)                                                                             \
    X(GOMP_parallel_reductions, , )                                                                \
    X(GOMP_task, , )                                                                               \
    X(GOMP_taskloop, , )                                                                           \
    X(GOMP_taskloop_ull, , )                                                                       \
    X(GOMP_doacross_wait, , )                                                                      \
    X(GOMP_doacross_ull_wait, , )                                                                  \
    X(__kmpc_doacross_wait, , )                                                                    \
    X(__kmpc_fork_call, , )                                                                        \
    X(__kmpc_omp_task_alloc, , )                                                                   \
    X(omp_get_max_threads, , )                                                                     \
    X(omp_get_num_threads, , )                                                                     \
    X(omp_get_thread_num, , )

#define ALL_CALLS(X) FORK_CALLS(X) WAIT_CALLS(X) OTHER_CALLS(X)

#define CALL_CONSTANT(name, ...) CALL_##name,
enum call { ALL_CALLS(CALL_CONSTANT) CALL_COUNT };

/*
 * Exports `function` as `name` with a hidden version. The linker, dlsym() and a weak reference all
 * pass over that, so a program still needs its OpenMP runtime, and a serial one finds none. The
 * loader binds a reference that asks for this very version to it.
 */
#define EXPORT_AS(function, name, version) __asm__(".symver " #function ", " #name "@" version)

/* All symbols of LLVM's and Intel's runtimes have this version. */
#define LLVM_VERSION "VERSION"

#endif
