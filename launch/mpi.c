#include "launch/mpi.h"

#include "launch/executable.h"
#include "launch/launch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { MOST_WORDS = 32, MOST_SEARCHED_BYTES = 4 << 20 };

/* The names lack their "lib", so that our own programs do not seem to mention an MPI. */
static const struct mpi_library LIBRARIES[] = {
    {"mpi.so.40", FLAVOUR_OPEN_MPI},
    {"mpi_mpifh.so", FLAVOUR_OPEN_MPI},
    {"mpi.so.12", FLAVOUR_MPICH},
    {"mpifort.so", FLAVOUR_MPICH},
    {"mpich.so", FLAVOUR_MPICH, "mpirun.mpich"},
    {"mpichfort.so", FLAVOUR_MPICH, "mpirun.mpich"},
    {0},
};

static struct mpi_library mentioned_in(const char *text, size_t size)
{
    const struct mpi_library *library = LIBRARIES;
    char name[32];
    while (library->name &&
           !memmem(text, size, name, snprintf(name, sizeof name, "lib%s", library->name)))
        library++;
    return *library;
}

struct mpi_library mpi_library_named(const char *path)
{
    return mentioned_in(basename(path), strlen(basename(path)));
}

static struct mpi_library needed_by(const char *path)
{
    struct strlist names = {0};
    struct mpi_library library = {0};
    executable_list_needed(path, &names);
    for (size_t i = 0; i < names.count && !library.flavour; i++)
        library = mpi_library_named(names.items[i]);
    strlist_clear(&names);
    return library;
}

static struct mpi_library mentioned_by(const char *path)
{
    struct mpi_library library = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return library;
    size_t size = MIN((size_t)lseek(file, 0, SEEK_END), MOST_SEARCHED_BYTES);
    char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (text != MAP_FAILED) {
        library = mentioned_in(text, size);
        munmap(text, size);
    }
    close(file);
    return library;
}

static struct mpi_library first_among(char *const *argv,
                                      struct mpi_library (*examine)(const char *))
{
    char path[PATH_MAX];
    struct error ignored;
    struct mpi_library library = {0};
    for (size_t i = 0; i < MOST_WORDS && argv[i] && !library.flavour; i++)
        if (launch_find(argv[i], path, &ignored) == 0)
            library = examine(path);
    return library;
}

struct mpi_library mpi_library_of(char *const *argv)
{
    struct mpi_library library = first_among(argv, needed_by);
    return library.flavour ? library : first_among(argv, mentioned_by);
}

enum mpi_flavour mpi_flavour_loaded(void *library)
{
    if (dlsym(library, "ompi_mpi_comm_world"))
        return FLAVOUR_OPEN_MPI;
    return dlsym(library, "MPIR_Dup_fn") ? FLAVOUR_MPICH : FLAVOUR_UNKNOWN;
}
