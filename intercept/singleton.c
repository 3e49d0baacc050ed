#include "intercept/singleton.h"

#include "intercept/next.h"
#include "intercept/optional.h"
#include "launch/mpi.h"
#include "launch/rank.h"
#include "pin/preload/interpose.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MPICH_COMM_WORLD = 0x44000000 };

/* 0 if it is not known. */
static int world_size(void *library, enum mpi_flavour flavour)
{
    int size = 0;
    void *ask = dlsym(library, "PMPI_Comm_size");
    /* A program has its own copy of a library's variable, and that is the one in use. */
    void *world = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
    if (ask && flavour == FLAVOUR_OPEN_MPI)
        ((int (*)(void *, int *))ask)(world ? world : dlsym(library, "ompi_mpi_comm_world"), &size);
    else if (ask && flavour == FLAVOUR_MPICH)
        ((int (*)(int, int *))ask)(MPICH_COMM_WORLD, &size);
    return size;
}

static void tell(const char *address, enum mpi_flavour flavour)
{
    char *path;
    struct stat status;
    unsigned long long inode = strtoull(address, &path, 10);
    if (!*path++ || stat(path, &status) < 0 || !S_ISFIFO(status.st_mode) || status.st_ino != inode)
        return;
    /* As its own reader, this process can get no SIGPIPE. */
    int pipe = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (pipe < 0)
        return;
    (void)!write(pipe, &(char){(char)flavour}, 1);
    close(pipe);
}

static int checked(int outcome)
{
    int saved_errno = errno;
    Dl_info mpi;
    const char *address = secure_getenv(WORLD_VARIABLE);
    void *init =
        outcome == 0 && address && rank_read().job_size > 1 ? next_symbol("PMPI_Init") : NULL;
    void *library =
        init && dladdr(init, &mpi) ? dlopen(mpi.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library) {
        enum mpi_flavour flavour = mpi_flavour_loaded(library);
        if (world_size(library, flavour) == 1)
            tell(address, flavour);
        dlclose(library);
    }
    dlerror();
    errno = saved_errno;
    return outcome;
}

/* The profiler's wrappers are in the hidden version too, which dlsym() passes over. */
static void *find_next(const char *name)
{
    int saved_errno = errno;
    void *function = dlvsym(RTLD_NEXT, name, OPTIONAL_VERSION);
    if (!function && !(function = next_symbol(name))) {
        /* Without this library, the loader would have ended the program in the same way. */
        dprintf(STDERR_FILENO, "undefined symbol: %s\n", name);
        _exit(127);
    }
    errno = saved_errno;
    return function;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define ENTRY(name, parameters, arguments)                                                         \
    INTERPOSED int entry_##name parameters;                                                        \
    OPTIONAL_ENTRY(name);                                                                          \
    int entry_##name parameters                                                                    \
    {                                                                                              \
        return checked(((__typeof__(entry_##name) *)find_next(#name))arguments);                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The Fortran bindings call the PMPI names. */
ENTRY(MPI_Init, (int *argc, char ***argv), (argc, argv))
ENTRY(PMPI_Init, (int *argc, char ***argv), (argc, argv))
ENTRY(MPI_Init_thread, (int *argc, char ***argv, int wanted, int *given),
      (argc, argv, wanted, given))
ENTRY(PMPI_Init_thread, (int *argc, char ***argv, int wanted, int *given),
      (argc, argv, wanted, given))
