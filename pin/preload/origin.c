#include "pin/preload/origin.h"

#include <errno.h>
#include <link.h>
#include <string.h>

/* The starts of file names. Python's wheels rename their copies, as in libgomp-a34b3233.so.1. */
static const char *const LANGUAGE_LIBRARIES[] = {"libstdc++", "libc++", "libpython", NULL};
static const char *const OPENMP_LIBRARIES[] = {
    "libgomp", "libomp.", "libomp-", "libiomp5", "libnvomp", "libcraymp", NULL,
};
static const char *const SERVICE_LIBRARIES[] = {
    "libmpi.",    "libmpi_",   "libmpich", "libopen-pal",    "libopen-rte", "libpmi",
    "mca_",       "libucs.",   "libuct",   "libfabric",      "libpsm",      "libhcoll",
    "libibverbs", "librdmacm", "libcuda.", "libhsa-runtime", "libze_",      NULL,
};
/* Those that size their pools of threads or processes by the affinity mask. */
static const char *const COUNTING_LIBRARIES[] = {
    "libjvm.", "libj9",     "libjulia",    "libcoreclr",        "libclrgc", "libSystem.Native",
    "libmono", "libpython", "libpypy",     "libruby",           "libR.",    "libnode.",
    "libuv.",  "libtbb",    "libopenblas", "libscipy_openblas", NULL,
};
/* The same as programs, whose names may end with a version. */
static const char *const COUNTING_PROGRAMS[] = {"python", "ruby", "node", "nodejs", NULL};

struct origin_search {
    uintptr_t address;
    struct origin origin;
};

static bool is_among(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

static bool counts_cpus(const char *library)
{
    const char *program = program_invocation_short_name;
    size_t length = strcspn(program, "0123456789");
    for (const char *const *name = COUNTING_PROGRAMS; !*library && *name; name++)
        if (strlen(*name) == length && strncmp(program, *name, length) == 0)
            return true;
    return is_among(library, COUNTING_LIBRARIES);
}

static enum origin_kind kind_of(const char *name)
{
    if (!*name || is_among(name, LANGUAGE_LIBRARIES))
        return ORIGIN_PROGRAM;
    if (is_among(name, OPENMP_LIBRARIES))
        return ORIGIN_OPENMP;
    return is_among(name, SERVICE_LIBRARIES) ? ORIGIN_SERVICE : ORIGIN_LIBRARY;
}

static int examine(struct dl_phdr_info *object, size_t size, void *argument)
{
    struct origin_search *search = argument;
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            search->address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            const char *name = basename(object->dlpi_name);
            enum origin_kind kind = kind_of(name);
            search->origin = (struct origin){kind, kind == ORIGIN_PROGRAM ? 0 : object->dlpi_addr,
                                             counts_cpus(name)};
            return 1;
        }
    }
    return 0;
}

/* dladdr() would wait for a dlopen() in progress, whose constructors may be waiting for us. */
struct origin origin_of(uintptr_t address)
{
    struct origin_search search = {.address = address};
    dl_iterate_phdr(examine, &search);
    return search.origin;
}
