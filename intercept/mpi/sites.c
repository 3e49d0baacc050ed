/*
 * Unwinding takes microseconds. So it is done once for each return address in a binding, to learn
 * where that frame keeps the next one. Later calls only read the stack there.
 */
#include "intercept/mpi/sites.h"

#include "base/array.h"
#include "launch/mpi.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unwind.h>

enum { MOST_SPOTS = 8192, MOST_FRAMES = 16, LARGEST_FRAME = 2048 };

struct spot spots[1 << SPOT_BITS];
static atomic_size_t spot_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Sets `*spot` to a free one if it finds none. */
static inline bool find_spot(uintptr_t address, const struct region *timer, struct spot **spot)
{
    for (size_t at = spot_home(address);; at++) {
        *spot = &spots[at % ARRAY_LENGTH(spots)];
        uintptr_t found = atomic_load_explicit(&(*spot)->address, memory_order_acquire);
        if (!found || (found == address && ((*spot)->timer == timer || !(*spot)->timer) &&
                       spot_is_loaded(*spot, address)))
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
    /* The C++ bindings are in headers, and so become part of the program. */
    static const char *const routines[] = {"_ZN3MPI", "_ZNK3MPI", NULL};
    Dl_info symbol;
    return mpi_owns_file(code->file) ||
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
    if (spot_count == MOST_SPOTS ||
        !(spot->code = corescope_function((const void *)spot_call(address))))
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

struct site *site_search(struct region *timer, struct caller caller)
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
