#include "intercept/openmp/runtimes.h"

#include "intercept/next.h"
#include "intercept/openmp/memory.h"
#include "runtime/profiler/profiler.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define CALL_NAME(name, ...) #name,
static const char *const NAMES[] = {ALL_CALLS(CALL_NAME)};

static struct runtime *_Atomic runtimes;

/* All its functions are looked up at once, so that no worker ever needs the loader's lock. */
static const struct runtime *adopt(const struct loaded_object *library)
{
    for (const struct runtime *known = runtimes; known; known = known->next)
        if (known->bias == library->bias)
            return known;
    void *handle = dlopen(*library->path ? library->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
    struct runtime *runtime = handle ? memory_map(sizeof *runtime) : NULL;
    if (!runtime)
        return NULL;
    /* Another tool may stand between us and a runtime that all code can see. */
    bool is_global = objects_holds(library, dlsym(RTLD_NEXT, OBJECTS_RUNTIME_SYMBOL));
    for (size_t i = 0; i < CALL_COUNT; i++) {
        void *own = dlsym(handle, NAMES[i]);
        runtime->functions[i] = own && is_global ? dlsym(RTLD_NEXT, NAMES[i]) : own;
    }
    dlerror();
    runtime->bias = library->bias;
    runtime->path = library->path;
    runtime->next = runtimes;
    while (!atomic_compare_exchange_weak(&runtimes, &runtime->next, runtime))
        continue;
    return runtime;
}

struct evidence {
    bool has_imports;
    size_t runtime_count;
    struct loaded_object runtime;
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool leads_to_runtime(const char *name, const void *target, void *context)
{
    struct evidence *evidence = context;
    if (!starts_with(name, "GOMP_") && !starts_with(name, "omp_") && !starts_with(name, "__kmpc_"))
        return false;
    evidence->has_imports = true;
    return objects_find(target, &evidence->runtime) && objects_is_runtime(&evidence->runtime);
}

static bool count_runtime(const struct loaded_object *object, void *context)
{
    struct evidence *evidence = context;
    if (objects_is_runtime(object)) {
        evidence->runtime = *object;
        evidence->runtime_count++;
    }
    return false;
}

/* As the loader searches: first what all code can see, and then the object's own libraries. */
static void *search_as_loader(const struct loaded_object *object)
{
    void *symbol = dlsym(RTLD_NEXT, OBJECTS_RUNTIME_SYMBOL);
    void *handle = symbol ? NULL : dlopen(object->path, RTLD_LAZY | RTLD_NOLOAD);
    if (handle) {
        symbol = dlsym(handle, OBJECTS_RUNTIME_SYMBOL);
        dlclose(handle);
    }
    dlerror();
    return symbol;
}

const struct runtime *runtime_of(const struct loaded_object *object, const void *enclosing,
                                 const struct runtime *enclosing_runtime)
{
    struct evidence evidence = {0};
    if (objects_is_runtime(object))
        return adopt(object);
    /* The imports that the loader has bound settle it, whatever has been loaded since. */
    if (objects_visit_imports(object, leads_to_runtime, &evidence))
        return adopt(&evidence.runtime);
    if (!evidence.has_imports)
        return NULL;
    if (enclosing_runtime && (objects_holds(object, enclosing) ||
                              objects_names(object, basename(enclosing_runtime->path))))
        return enclosing_runtime;
    objects_visit(count_runtime, &evidence);
    return evidence.runtime_count == 1 || objects_find(search_as_loader(object), &evidence.runtime)
               ? adopt(&evidence.runtime)
               : NULL;
}

const struct runtime *runtime_guess(void)
{
    const struct runtime *runtime = runtimes;
    struct loaded_object library;
    if (runtime)
        return runtime;
    int saved = profiler_shield();
    if (!objects_find(next_symbol("omp_get_thread_num"), &library) ||
        !(runtime = adopt(&library))) {
        profiler_note("the program calls an OpenMP runtime, but none is loaded");
        _exit(127);
    }
    profiler_unshield(saved);
    return runtime;
}
