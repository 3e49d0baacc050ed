/*
 * The OpenMP runtimes of the process. There may be several, as when two of Python's packages each
 * bring a copy. A call must reach the one that the loader would have chosen for its caller.
 */
#ifndef INTERCEPT_OPENMP_RUNTIMES_H
#define INTERCEPT_OPENMP_RUNTIMES_H

#include "intercept/openmp/calls.h"
#include "intercept/openmp/objects.h"

/* It lives for ever, and keeps its library loaded. */
struct runtime {
    void *functions[CALL_COUNT]; /* NULL for those that it lacks */
    uintptr_t bias;
    const char *path;
    struct runtime *next;
};

/* Such a runtime tells of its regions and tasks itself, through OMPT. */
static inline bool runtime_is_llvms(const struct runtime *runtime)
{
    return runtime->functions[CALL___kmpc_fork_call];
}

/*
 * The runtime of this object's code; NULL if it uses none. Call it shielded. Inside a region, pass
 * that region's function and runtime: they mostly spare a worker the loader's lock.
 */
const struct runtime *runtime_of(const struct loaded_object *object, const void *enclosing,
                                 const struct runtime *enclosing_runtime);

/* For a caller that cannot be told. Without any runtime it ends the program, as the loader would.
 */
const struct runtime *runtime_guess(void);

#endif
