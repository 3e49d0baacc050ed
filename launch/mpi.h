/* Which MPI a program uses. */
#ifndef LAUNCH_MPI_H
#define LAUNCH_MPI_H

#include <stdbool.h>
#include <string.h>

/* MPIs of one flavour have the same binary interface, and start under each other's launchers. */
enum mpi_flavour { FLAVOUR_UNKNOWN, FLAVOUR_OPEN_MPI, FLAVOUR_MPICH };

struct mpi_library {
    const char *name;
    enum mpi_flavour flavour;
    const char *launcher; /* Debian's name for its mpirun, if that is not the plain one; or NULL */
};

/* These give FLAVOUR_UNKNOWN if they find no MPI. This one takes a library's path or name. */
struct mpi_library mpi_library_named(const char *path);

/*
 * From the program's DT_NEEDED; the program may follow a wrapper such as env. Failing that, a
 * library that its file mentions counts, as in a script or a call of dlopen().
 */
struct mpi_library mpi_library_of(char *const *argv);

/* For a handle of dlopen(). It goes by symbols, since sites and wheels rename their libraries. */
enum mpi_flavour mpi_flavour_loaded(void *library);

/* Whether the path is of an MPI's library, or of one of its language bindings. */
static inline bool mpi_owns_file(const char *path)
{
    static const char *const libraries[] = {
        "libmpi.",      "libmpi_mpifh", "libmpi_usempi", "libmpi_cxx", "libmpich.",
        "libmpichfort", "libmpichcxx",  "libmpifort",    "libmpicxx",  NULL};
    const char *name = basename(path);
    const char *const *library = libraries;
    while (*library && strncmp(name, *library, strlen(*library)) != 0)
        library++;
    return *library;
}

#endif
