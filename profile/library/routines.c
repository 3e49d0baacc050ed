#include "profile/library/routines.h"

#include "symbols/loaded.h"
#include "symbols/resolver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct resolver resolver = {"/proc/self/exe"};
static char allocators_path[PATH_MAX];
static struct object *_Atomic allocators_file;

static void acquire(void)
{
    pthread_mutex_lock(&lock);
}

static void release(void)
{
    pthread_mutex_unlock(&lock);
}

void routines_start(void)
{
    pthread_atfork(acquire, release, release);
}

void routines_prepare_for_allocator(void)
{
    char build[BUILD_SIZE];
    uint64_t address;
    const void *allocator = dlsym(RTLD_DEFAULT, "malloc");
    acquire();
    if (!*allocators_path && loaded_locate(allocator, allocators_path, &address) &&
        allocator != dlsym(RTLD_DEFAULT, "__libc_malloc")) {
        loaded_build(allocator, build);
        struct object *object = resolver_build(&resolver, allocators_path, build);
        for (size_t i = 0; object && i < object_routine_count(object); i++)
            object_routine(object, i);
        allocators_file = object;
    }
    release();
}

static struct routine routine_at(struct object *object, uint64_t address)
{
    const struct routine *routine = object ? object_routine_at(object, address) : NULL;
    return routine ? *routine : (struct routine){.name = ""};
}

struct routine routines_describe(const struct region *region)
{
    if (region->kind != LIVE_CODE)
        return (struct routine){.name = region->name};
    /* The lock's holder may be waiting in that malloc(). */
    if (allocators_file && strcmp(region->file, allocators_path) == 0)
        return routine_at(allocators_file, region->address);
    acquire();
    struct routine routine =
        routine_at(resolver_build(&resolver, region->file, region->label), region->address);
    release();
    return routine;
}
