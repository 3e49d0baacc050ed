#include "intercept/heap/sites.h"

#include "base/array.h"
#include "runtime/profiler/profiler.h"

#include <stdatomic.h>
#include <string.h>

enum { CACHE_BITS = 14, PROBES = 8, EVENT_BITS = 2 };

/* Filled without a lock. A site that finds no room is looked up each time. */
static struct cached {
    _Atomic uintptr_t key;
    struct region *_Atomic event;
} cache[1 << CACHE_BITS];

static bool is_runtime(const char *path)
{
    static const char *const starts[] = {"libc.so",     "libc-2",   "ld-",       "libpthread",
                                         "libdl",       "libgcc_s", "libstdc++", "libc++",
                                         "libgfortran", "libgomp",  "libomp."};
    for (size_t i = 0; i < ARRAY_LENGTH(starts); i++)
        if (strncmp(basename(path), starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static struct region *define(enum site_event event, const void *caller)
{
    static const char *const names[][2] = {
        [SITE_ALLOCATE] = {"Heap Allocate", "Heap Allocate <runtime libraries>"},
        [SITE_FREE] = {"Heap Free", "Heap Free <runtime libraries>"},
        [SITE_LEAK] = {"MEMORY LEAK! Heap Allocate", "Heap Kept <runtime libraries>"},
    };
    /* A return address may lie on the next line. */
    const char *call = (const char *)caller - 1;
    int saved = profiler_shield();
    const struct region *code = corescope_function(call);
    struct region *region = code && is_runtime(code->file)
                                ? profiler_event(names[event][1])
                                : profiler_event_at(names[event][0], call);
    profiler_unshield(saved);
    return region;
}

struct region *site_event(enum site_event event, const void *caller)
{
    uintptr_t key = (uintptr_t)caller << EVENT_BITS | event;
    size_t home = key * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS);
    for (size_t i = 0; i < PROBES; i++) {
        struct cached *slot = &cache[(home + i) % ARRAY_LENGTH(cache)];
        uintptr_t found = slot->key;
        if (!found && atomic_compare_exchange_strong(&slot->key, &found, key))
            found = key;
        if (found != key)
            continue;
        if (!slot->event)
            slot->event = define(event, caller);
        return slot->event;
    }
    return define(event, caller);
}
