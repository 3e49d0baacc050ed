/*
 * Unwinding takes microseconds. So it is done once for each return address in a binding, to learn
 * where that frame keeps the next one. Later calls only read the stack there.
 */
#include "intercept/mpi/sites.h"

#include "base/array.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unwind.h>

enum { SLOT_BITS = 14, MOST_SPOTS = 8192, MOST_FRAMES = 16, LARGEST_FRAME = 2048 };

/* A return address. In the program it has a spot for each function that is called from there. */
struct spot {
    _Atomic uintptr_t address;  /* set last; 0 while the spot is free */
    const struct region *timer; /* NULL in a binding */
    const struct region *code;
    /* In a binding: from the stack pointer to the next, and to the next return address. */
    uint32_t frame_size, return_offset;
    atomic_bool is_regular; /* those two have always held */
    struct site site;
};

static struct spot spots[1 << SLOT_BITS];
static atomic_size_t spot_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A return address may lie on the next line. */
static const void *call_at(uintptr_t address)
{
    return (const void *)(address - 1);
}

/* Sets `*spot` to a free one if it finds none. Code that was unloaded has lost its key. */
static inline bool find_spot(uintptr_t address, const struct region *timer, struct spot **spot)
{
    for (size_t at = address * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS);; at++) {
        *spot = &spots[at % ARRAY_LENGTH(spots)];
        uintptr_t found = atomic_load_explicit(&(*spot)->address, memory_order_acquire);
        if (!found || (found == address && ((*spot)->timer == timer || !(*spot)->timer) &&
                       (*spot)->code->key == (uintptr_t)call_at(address)))
            return found;
    }
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && strncmp(text, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts;
}

static bool is_binding(const struct region *code)
{
    static const char *const libraries[] = {
        "libmpi.",      "libmpi_mpifh", "libmpi_usempi", "libmpi_cxx", "libmpich.",
        "libmpichfort", "libmpichcxx",  "libmpifort",    "libmpicxx",  NULL};
    /* The C++ bindings are in headers, and so become part of the program. */
    static const char *const routines[] = {"_ZN3MPI", "_ZNK3MPI", NULL};
    Dl_info symbol;
    return starts_with_any(basename(code->file), libraries) ||
           (dladdr((const void *)code->key, &symbol) && symbol.dli_sname &&
            starts_with_any(symbol.dli_sname, routines));
}

struct frames {
    uintptr_t first;
    struct caller items[MOST_FRAMES];
    size_t count;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    struct frames *frames = argument;
    struct caller frame = {_Unwind_GetIP(context), _Unwind_GetCFA(context)};
    if (frame.address && (frames->count || frame.address == frames->first))
        frames->items[frames->count++] = frame;
    return frames->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* It looks into other functions' frames. */
__attribute__((no_sanitize("address"))) static inline uintptr_t stack_word(uintptr_t address)
{
    return *(const uintptr_t *)address;
}

/* A frame that has had two sizes holds an array of variable length, and must be unwound. */
static void learn_frame(struct spot *spot, struct caller frame, struct caller outer)
{
    uintptr_t size = outer.stack - frame.stack;
    if (spot->frame_size) {
        if (size != spot->frame_size)
            spot->is_regular = false;
        return;
    }
    spot->frame_size = (uint32_t)size;
    for (uintptr_t end = size <= LARGEST_FRAME ? size : 0; end >= sizeof end; end -= sizeof end)
        if (stack_word(frame.stack + end - sizeof end) == outer.address) {
            spot->return_offset = (uint32_t)(end - sizeof end);
            spot->is_regular = true;
            return;
        }
}

/* Needs the lock. */
static struct spot *spot_at(uintptr_t address, struct region *timer)
{
    struct spot *spot;
    if (find_spot(address, timer, &spot))
        return spot;
    if (spot_count == MOST_SPOTS || !(spot->code = corescope_function(call_at(address))))
        return NULL;
    if (!is_binding(spot->code)) {
        if (!(spot->site.region = profiler_call_site(timer, spot->code)))
            return NULL;
        spot->timer = timer;
        spot->site.timer = profiler_splits_by_site(timer) ? spot->site.region : timer;
    }
    spot_count++;
    spot->address = address;
    return spot;
}

__attribute__((noinline)) static struct site *unwind(struct region *timer, uintptr_t first)
{
    struct frames frames = {first};
    struct site *site = NULL;
    if (!timer || spot_count == MOST_SPOTS)
        return NULL;
    int saved = profiler_shield();
    _Unwind_Backtrace(add_frame, &frames);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < frames.count && !site; i++) {
        struct spot *spot = spot_at(frames.items[i].address, timer);
        if (!spot)
            break;
        if (spot->timer)
            site = &spot->site;
        else if (i + 1 < frames.count)
            learn_frame(spot, frames.items[i], frames.items[i + 1]);
    }
    pthread_mutex_unlock(&lock);
    profiler_unshield(saved);
    return site;
}

static __attribute__((noinline)) struct site *walk(struct region *timer, struct caller caller)
{
    uintptr_t first = caller.address;
    for (int i = 0; i < MOST_FRAMES; i++) {
        struct spot *spot;
        if (!find_spot(caller.address, timer, &spot))
            break;
        if (spot->timer)
            return &spot->site;
        if (!spot->is_regular)
            break;
        caller = (struct caller){stack_word(caller.stack + spot->return_offset),
                                 caller.stack + spot->frame_size};
    }
    return unwind(timer, first);
}

struct site *site_of(struct region *timer, struct caller caller)
{
    struct spot *spot;
    return find_spot(caller.address, timer, &spot) && spot->timer ? &spot->site
                                                                  : walk(timer, caller);
}
