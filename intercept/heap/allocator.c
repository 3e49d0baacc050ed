/*
 * The wrappers of tau_exec -memory. A block is counted by the outermost one, so it makes no
 * difference whether new calls malloc(), as the C++ library's does, or not, as jemalloc's.
 */
#undef _FORTIFY_SOURCE /* which would define some of them inline */
#include "intercept/heap/blocks.h"
#include "intercept/heap/level.h"
#include "intercept/next.h"
#include "intercept/optional.h"
#include "pin/preload/interpose.h"
#include "runtime/profiler/profiler.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define CALLER __builtin_return_address(0)

static __thread struct {
    /* While the allocator is at work: corescope_jumps() + 1, so that a jump out of it ends that. */
    volatile unsigned long inside;
    volatile bool searching, was_called;
} self __attribute__((tls_model("initial-exec")));

/* ---- The functions behind the wrappers ---- */

/* NULL inside dlsym(), which may allocate and free, and makes do without. */
static void *find_global(const char *symbol)
{
    if (self.searching)
        return NULL;
    int saved = profiler_shield();
    self.searching = true;
    void *function = dlsym(RTLD_NEXT, symbol);
    if (!function)
        dlerror();
    self.searching = false;
    profiler_unshield(saved);
    return function;
}

static void *find(const char *symbol)
{
    void *function = find_global(symbol);
    return function || self.searching ? function : next_required(symbol);
}

struct allocator_call {
    unsigned long former;
    bool is_outermost;
};

static struct allocator_call begin(void)
{
    unsigned long former = self.inside, now = corescope_jumps() + 1;
    self.inside = now;
    self.was_called = true;
    return (struct allocator_call){former, former != now};
}

/* It also runs if new throws. */
static void end(const struct allocator_call *call)
{
    self.inside = call->former;
}

bool profiler_heap_is_wrapped(void)
{
    void *(*volatile allocate)(size_t) = malloc;
    int saved = profiler_shield();
    self.was_called = false;
    void *block = allocate(1);
    bool is_wrapped = self.was_called;
    free(block);
    profiler_unshield(saved);
    return is_wrapped;
}

__attribute__((constructor)) static void start(void)
{
    if (profiler_is_measuring() && profiler_heap_is_wrapped())
        blocks_start();
}

/* ---- The kinds of wrapper ---- */

/* Each argument and result is an integer or address, so all of them can have one type. */
typedef uintptr_t allocator_function(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);

static uintptr_t added(const struct allocator_call *call, uintptr_t address, size_t size,
                       const void *caller)
{
    if (call->is_outermost)
        blocks_add((void *)address, size, caller);
    return address;
}

static void resized(uintptr_t address, struct heap_block old, bool is_gone, const void *caller)
{
    if (is_gone)
        blocks_count_freed(old, caller);
    else
        blocks_put_back((void *)address, old);
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

/* How a wrapper is exported. Its name in C differs, as some are C++ and the headers have others. */
#define STANDARD(symbol) INTERPOSED allocator_function entry_##symbol __asm__(#symbol);
#define OWN(symbol)                                                                                \
    INTERPOSED allocator_function entry_##symbol;                                                  \
    OPTIONAL_ENTRY(symbol);

/* The real function is looked up at the start, as dlsym() would wipe the program's dlerror(). */
#define WRAPPER(export, symbol, failure, ...)                                                      \
    static allocator_function *_Atomic real_##symbol;                                              \
    __attribute__((constructor)) static void find_##symbol(void)                                   \
    {                                                                                              \
        real_##symbol = (allocator_function *)find_global(#symbol);                                \
    }                                                                                              \
    export(symbol) uintptr_t entry_##symbol(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)    \
    {                                                                                              \
        allocator_function *real = real_##symbol;                                                  \
        if (!real)                                                                                 \
            real_##symbol = real = (allocator_function *)find(#symbol);                            \
        if (!real)                                                                                 \
            return failure;                                                                        \
        __attribute__((cleanup(end))) struct allocator_call call = begin();                        \
        __VA_ARGS__                                                                                \
    }

/* `size` is an expression of the arguments a to d, and of `result`. */
#define ALLOCATE(export, symbol, size)                                                             \
    WRAPPER(export, symbol, 0, {                                                                   \
        uintptr_t result = real(a, b, c, d);                                                       \
        return result ? added(&call, result, size, CALLER) : 0;                                    \
    })

/* These store the address at `a`. */
#define ALLOCATE_AT(export, symbol, failure, has_succeeded, size)                                  \
    WRAPPER(export, symbol, failure, {                                                             \
        int result = (int)real(a, b, c, d);                                                        \
        if (has_succeeded)                                                                         \
            added(&call, *(uintptr_t *)a, size, CALLER);                                           \
        return (uintptr_t)result;                                                                  \
    })

#define RESIZE(export, symbol, size)                                                               \
    WRAPPER(export, symbol, 0, {                                                                   \
        struct heap_block old = blocks_take((void *)a);                                            \
        uintptr_t result = real(a, b, c, d);                                                       \
        resized(a, old, result || !(size), CALLER);                                                \
        return added(&call, result, size, CALLER);                                                 \
    })

#define FREE(export, symbol)                                                                       \
    WRAPPER(export, symbol, 0, {                                                                   \
        blocks_count_freed(blocks_take((void *)a), CALLER);                                        \
        return real(a, b, c, d);                                                                   \
    })

/* clang-format off */
/* ---- C ---- */

ALLOCATE(STANDARD, malloc, a)        ALLOCATE(STANDARD, calloc, product(a, b))
ALLOCATE(STANDARD, valloc, a)        ALLOCATE(STANDARD, pvalloc, a)
ALLOCATE(STANDARD, aligned_alloc, b) ALLOCATE(STANDARD, memalign, b)
ALLOCATE_AT(STANDARD, posix_memalign, ENOMEM, result == 0, c)
RESIZE(STANDARD, realloc, b)         RESIZE(STANDARD, reallocarray, product(b, c))
FREE(STANDARD, free) FREE(OWN, free_sized) FREE(OWN, free_aligned_sized)

ALLOCATE(STANDARD, strdup, strlen((char *)result) + 1)
ALLOCATE(STANDARD, strndup, strlen((char *)result) + 1)
ALLOCATE_AT(STANDARD, vasprintf, -1, result >= 0, (size_t)result + 1)
ALLOCATE_AT(STANDARD, __vasprintf_chk, -1, result >= 0, (size_t)result + 1)

/* ---- C++ ---- */

#define NEW(symbol)                                                                                \
    ALLOCATE(STANDARD, symbol, a)                                                                  \
    ALLOCATE(STANDARD, symbol##RKSt9nothrow_t, a)                                                  \
    ALLOCATE(STANDARD, symbol##St11align_val_t, a)                                                 \
    ALLOCATE(STANDARD, symbol##St11align_val_tRKSt9nothrow_t, a)
#define DELETE(symbol)                                                                             \
    FREE(STANDARD, symbol)                 FREE(STANDARD, symbol##St11align_val_t)                 \
    FREE(STANDARD, symbol##m)              FREE(STANDARD, symbol##mSt11align_val_t)                \
    FREE(STANDARD, symbol##RKSt9nothrow_t) FREE(STANDARD, symbol##St11align_val_tRKSt9nothrow_t)

NEW(_Znwm) NEW(_Znam) DELETE(_ZdlPv) DELETE(_ZdaPv)

/* ---- jemalloc ---- */

ALLOCATE(OWN, mallocx, a) RESIZE(OWN, rallocx, b) FREE(OWN, dallocx) FREE(OWN, sdallocx)

/* It resizes in place to between b and b + c bytes if it can, and returns the size. */
WRAPPER(OWN, xallocx, 0, {
    struct heap_block old = blocks_take((void *)a);
    size_t size = real(a, b, c, d);
    resized(a, old, size >= b, CALLER);
    if (size >= b)
        added(&call, a, b + MIN(size - b, c), CALLER);
    return size;
})

/* ---- tcmalloc ---- */

#define TC_NEW(symbol)                                                                             \
    ALLOCATE(OWN, symbol, a)           ALLOCATE(OWN, symbol##_nothrow, a)                          \
    ALLOCATE(OWN, symbol##_aligned, a) ALLOCATE(OWN, symbol##_aligned_nothrow, a)
#define TC_DELETE(symbol)                                                                          \
    FREE(OWN, symbol)           FREE(OWN, symbol##_aligned)                                        \
    FREE(OWN, symbol##_sized)   FREE(OWN, symbol##_sized_aligned)                                  \
    FREE(OWN, symbol##_nothrow) FREE(OWN, symbol##_aligned_nothrow)

ALLOCATE(OWN, tc_malloc, a) ALLOCATE(OWN, tc_malloc_skip_new_handler, a)
ALLOCATE(OWN, tc_valloc, a) ALLOCATE(OWN, tc_pvalloc, a)
ALLOCATE(OWN, tc_calloc, product(a, b)) ALLOCATE(OWN, tc_memalign, b)
ALLOCATE_AT(OWN, tc_posix_memalign, ENOMEM, result == 0, c)
RESIZE(OWN, tc_realloc, b)
FREE(OWN, tc_free) FREE(OWN, tc_free_sized) FREE(OWN, tc_cfree)
TC_NEW(tc_new) TC_NEW(tc_newarray) TC_DELETE(tc_delete) TC_DELETE(tc_deletearray)

/* ---- Those with any number of arguments ---- */

int vasprintf(char **text, const char *format, va_list list);
int __vasprintf_chk(char **text, int level, const char *format, va_list list);

#define FORMAT(symbol, parameters, print)                                                          \
    INTERPOSED int entry_##symbol parameters __asm__(#symbol);                                     \
    int entry_##symbol parameters                                                                  \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, format);                                                                    \
        __attribute__((cleanup(end))) struct allocator_call call = begin();                        \
        int length = print;                                                                        \
        va_end(list);                                                                              \
        if (length >= 0)                                                                           \
            added(&call, (uintptr_t)*text, (size_t)length + 1, CALLER);                            \
        return length;                                                                             \
    }

FORMAT(asprintf, (char **text, const char *format, ...), vasprintf(text, format, list))
FORMAT(__asprintf_chk, (char **text, int level, const char *format, ...),
       __vasprintf_chk(text, level, format, list))
