#include "intercept/heap/sites.h"

#include "base/array.h"
#include "runtime/profiler/profiler.h"

#include <stdatomic.h>
#include <string.h>

enum { CACHE_BITS = 14, CACHE_SIZE = 1 << CACHE_BITS, PROBES = 8, EVENT_BITS = 2 };

/* Both are filled without a lock. What finds no room is looked up each time. */
static const struct region *_Atomic sites[CACHE_SIZE];
static struct cached_event {
    _Atomic uintptr_t key;
    struct region *_Atomic event;
} events[CACHE_SIZE];

static size_t position(uintptr_t key, size_t probe)
{
    return ((key * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)) + probe) % CACHE_SIZE;
}

const struct region *site_of(const void *caller)
{
    /* A return address may lie on the next line. */
    uintptr_t call = (uintptr_t)caller - 1;
    const struct region *_Atomic *vacant = NULL;
    for (size_t i = 0; i < PROBES; i++) {
        const struct region *site = sites[position(call, i)];
        if (site && site->key == call)
            return site;
        /* The code of a closed library has its region's address as its key. */
        if (!vacant && (!site || site->key == (uintptr_t)site))
            vacant = &sites[position(call, i)];
    }
    int saved = profiler_shield();
    const struct region *site = corescope_function((const void *)call);
    profiler_unshield(saved);
    if (vacant && site)
        *vacant = site;
    return site;
}

static bool is_runtime(const char *path)
{
    static const char *const starts[] = {
        "libc.so",  "libc-2",      "ld-",         "libpthread",  "libdl",
        "libgcc_s", "libstdc++",   "libc++",      "libgfortran", "libgomp",
        "libomp.",  "libjemalloc", "libtcmalloc", "libasan",     "libtsan",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(starts); i++)
        if (strncmp(basename(path), starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static struct region *define(enum site_event event, const struct region *site)
{
    static const char *const names[][2] = {
        [SITE_ALLOCATE] = {"Heap Allocate", "Heap Allocate <runtime libraries>"},
        [SITE_FREE] = {"Heap Free", "Heap Free <runtime libraries>"},
        [SITE_LEAK] = {"MEMORY LEAK! Heap Allocate", "Heap Kept <runtime libraries>"},
    };
    int saved = profiler_shield();
    struct region *region = is_runtime(site->file)
                                ? profiler_event(names[event][1])
                                : corescope_region_at(LIVE_EVENT_NAME, names[event][0], site);
    profiler_unshield(saved);
    return region;
}

struct region *site_event(enum site_event event, const struct region *site)
{
    uintptr_t key = (uintptr_t)site << EVENT_BITS | event;
    if (!site)
        return NULL;
    for (size_t i = 0; i < PROBES; i++) {
        struct cached_event *slot = &events[position(key, i)];
        uintptr_t found = slot->key;
        if (!found && atomic_compare_exchange_strong(&slot->key, &found, key))
            found = key;
        if (found != key)
            continue;
        if (!slot->event)
            slot->event = define(event, site);
        return slot->event;
    }
    return define(event, site);
}
