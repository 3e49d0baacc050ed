#include "intercept/ranges/labels.h"

#include "runtime/core/tag.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { CACHE_SIZE = 1 << 14, PROBES = 16, DEEPEST = 4000 };

/* A label that finds no room is defined again each time. */
static struct known_label {
    _Atomic uint64_t hash;
    struct region *_Atomic timer;
} cache[CACHE_SIZE];

struct new_label {
    const char *label;
    uint32_t variant;
    label_definer *define;
    struct region *timer;
};

static void define_aside(void *argument)
{
    struct new_label *new = argument;
    new->timer = new->define(new->label, new->variant);
}

static struct known_label *slot_of(uint64_t hash)
{
    for (size_t i = 0; i < PROBES; i++) {
        struct known_label *slot = &cache[(hash + i) % CACHE_SIZE];
        uint64_t found = slot->hash;
        if (found == hash ||
            (!found &&
             (atomic_compare_exchange_strong(&slot->hash, &found, hash) || found == hash)))
            return slot;
    }
    return NULL;
}

struct region *labels_find(const char *label, uint32_t variant, label_definer *define)
{
    if (!label || !profiler_wants_call())
        return NULL;
    uint64_t hash = tag_mix(tag_mix(tag_key(label, strlen(label)), variant), (uintptr_t)define);
    struct known_label *slot = slot_of(hash | 1ULL << 63);
    struct new_label new = {label, variant, define, slot ? slot->timer : NULL};
    if (new.timer)
        return new.timer;
    int saved = profiler_shield();
    corescope_aside(define_aside, &new);
    profiler_unshield(saved);
    if (slot)
        slot->timer = new.timer;
    return new.timer;
}

/* ---- Pushed ranges ---- */

struct pushed_ranges {
    size_t count, beyond; /* those beyond the deepest are not measured */
    struct {
        const void *domain;
        struct region *timer;
        int depth;
    } items[DEEPEST];
};

static __thread struct pushed_ranges *pushed __attribute__((tls_model("initial-exec")));
static pthread_key_t release_key;

static void release(void *ranges)
{
    munmap(ranges, sizeof *pushed);
    pushed = NULL;
}

static void make_key(void)
{
    pthread_key_create(&release_key, release);
}

static void make_room(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = profiler_shield();
    void *room =
        mmap(NULL, sizeof *pushed, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_once(&once, make_key);
    if (room != MAP_FAILED)
        pthread_setspecific(release_key, pushed = room);
    profiler_unshield(saved);
}

/* The position after the domain's innermost range; 0 if it has none. */
static size_t end_of(const void *domain)
{
    size_t end = pushed ? pushed->count : 0;
    while (end && pushed->items[end - 1].domain != domain)
        end--;
    return end;
}

int labels_push(const void *domain, struct region *timer)
{
    if (!pushed)
        make_room();
    if (!pushed)
        return -1;
    if (pushed->count == DEEPEST)
        return DEEPEST + (int)pushed->beyond++;
    size_t end = end_of(domain);
    int depth = end ? pushed->items[end - 1].depth + 1 : 0;
    pushed->items[pushed->count++] = (__typeof__(*pushed->items)){domain, timer, depth};
    profiler_enter(timer);
    return depth;
}

int labels_pop(const void *domain)
{
    if (pushed && pushed->beyond)
        return DEEPEST + (int)--pushed->beyond;
    size_t end = end_of(domain);
    if (!end)
        return -1;
    int depth = pushed->items[end - 1].depth;
    profiler_leave(pushed->items[end - 1].timer);
    memmove(&pushed->items[end - 1], &pushed->items[end],
            (pushed->count-- - end) * sizeof *pushed->items);
    return depth;
}
