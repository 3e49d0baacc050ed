/*
 * libTAU-mpi: MPI's entry points, for any MPI. The first call of each finds the real function and
 * its wrapper, in the library that was built for the MPI in this process.
 *
 * The PMPI names are here because the Fortran bindings call them. So mpif.h, mpi and mpi_f08 are
 * measured by the C wrappers, after MPI itself has converted their handles.
 */
#include "base/install.h"
#include "intercept/mpi/entrance.h"
#include "intercept/mpi/word.h"
#include "intercept/next.h"
#include "intercept/optional.h"
#include "launch/mpi.h"
#include "runtime/profiler/profiler.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

struct route {
    const char *symbol, *wrapper_symbol;
    void *_Atomic wrapper; /* NULL if the call is not measured */
    void *_Atomic real;    /* NULL until it has been looked up */
};

static const char *const WRAPPERS[] = {
    [FLAVOUR_OPEN_MPI] = "libTAU-openmpi.so",
    [FLAVOUR_MPICH] = "libTAU-mpich.so",
};

static void *wrappers;

/* The wrappers name no MPI library, since its name varies. They use the one that is loaded. */
static void load_wrappers(void)
{
    char path[PATH_MAX];
    struct error err;
    Dl_info mpi;
    void *init = next_symbol("PMPI_Init");
    /* A library without PMPI is a serial stand-in. */
    if (!init || !dladdr(init, &mpi) || corescope_launch() == CORESCOPE_FOR_MARKERS)
        return;
    void *library = dlopen(mpi.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    error_format(&err, 0, "%s is neither Open MPI nor of the MPICH family", mpi.dli_fname);
    const char *name = library ? WRAPPERS[mpi_flavour_loaded(library)] : NULL;
    if (name && install_path(path, INSTALL_PRIVATE_LIB, name, &err) == 0 &&
        !(wrappers = dlopen(path, RTLD_NOW)))
        error_format(&err, 0, "%s", dlerror());
    if (!wrappers)
        profiler_note("MPI calls are not measured: %s", err.message);
}

static void *find_route(struct route *route)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = profiler_shield();
    void *real = next_required(route->symbol);
    pthread_once(&once, load_wrappers);
    route->wrapper = wrappers ? dlsym(wrappers, route->wrapper_symbol) : NULL;
    route->real = real;
    dlerror();
    profiler_unshield(saved);
    return real;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define ENTRY(name, wrapper_name, parameters, arguments, wrapper_parameters, wrapper_arguments)    \
    EXPORTED int entry_##name parameters;                                                          \
    OPTIONAL_ENTRY(name);                                                                          \
    int entry_##name parameters                                                                    \
    {                                                                                              \
        static struct route route = {#name, "profiler_" #wrapper_name};                            \
        __typeof__(entry_##name) *real = route.real;                                               \
        if (!real)                                                                                 \
            real = find_route(&route);                                                             \
        int(*wrapper) wrapper_parameters = route.wrapper;                                          \
        struct entrance entrance = {                                                               \
            real, {(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()}};     \
        return wrapper ? wrapper wrapper_arguments : real arguments;                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#include "intercept/mpi/entries.inc"
