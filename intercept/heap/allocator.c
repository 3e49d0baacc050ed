/* The wrappers of tau_exec -memory. */
#undef _FORTIFY_SOURCE /* which would define some of them inline */
#include "intercept/heap/blocks.h"
#include "intercept/next.h"
#include "pin/preload/interpose.h"
#include "runtime/profiler/profiler.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RETURN_ADDRESS __builtin_return_address(0)

/* While strdup(), new or the like is at work: who called that. */
static __thread const void *on_behalf __attribute__((tls_model("initial-exec")));

#define CALLER (on_behalf ? on_behalf : RETURN_ADDRESS)

static __typeof__(free) *real_free(void)
{
    return NEXT(free);
}

static void *added(void *address, size_t size, const void *caller)
{
    /* Not in free(), which dlsym() calls for an earlier error's text. */
    real_free();
    blocks_add(address, (struct heap_block){caller, size});
    return address;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

INTERPOSED void *malloc(size_t size)
{
    return added(NEXT(malloc)(size), size, CALLER);
}

/* Before glibc 2.34, dlsym() calls this, and makes do without. */
INTERPOSED void *calloc(size_t count, size_t size)
{
    static __thread bool searching __attribute__((tls_model("initial-exec")));
    if (searching)
        return NULL;
    searching = true;
    __typeof__(calloc) *real = NEXT(calloc);
    searching = false;
    return added(real(count, size), count * size, CALLER);
}

INTERPOSED void *realloc(void *address, size_t size)
{
    struct heap_block old = blocks_take(address);
    void *moved = NEXT(realloc)(address, size);
    if (!moved && size)
        blocks_put_back(address, old); /* NOLINT(clang-analyzer-unix.Malloc): it was not freed */
    else
        blocks_count_freed(old, CALLER);
    return added(moved, size, CALLER);
}

INTERPOSED void free(void *address)
{
    if (!address)
        return;
    blocks_count_freed(blocks_take(address), CALLER);
    real_free()(address);
}

INTERPOSED int posix_memalign(void **address, size_t alignment, size_t size)
{
    int failure = NEXT(posix_memalign)(address, alignment, size);
    added(failure ? NULL : *address, size, CALLER);
    return failure;
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t size)
{
    return added(NEXT(aligned_alloc)(alignment, size), size, CALLER);
}

INTERPOSED void *memalign(size_t alignment, size_t size)
{
    return added(NEXT(memalign)(alignment, size), size, CALLER);
}

INTERPOSED void *valloc(size_t size)
{
    return added(NEXT(valloc)(size), size, CALLER);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* ---- Functions that allocate or free for their caller ---- */

static void restore(const void *const *former)
{
    on_behalf = *former;
}

/* It lasts to the end of the block, even if new throws. */
#define ACT_FOR_CALLER                                                                             \
    __attribute__((cleanup(restore), unused)) const void *former = on_behalf;                      \
    on_behalf = CALLER

static void *find(const char *symbol)
{
    int saved = profiler_shield();
    void *function = next_symbol(symbol);
    profiler_unshield(saved);
    return function;
}

/* The name in C differs, as some are C++ and the headers inline others. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define FOR_CALLER(type, symbol, parameters, arguments)                                            \
    INTERPOSED type wrap_##symbol parameters __asm__(#symbol);                                     \
    type wrap_##symbol parameters                                                                  \
    {                                                                                              \
        static void *_Atomic real;                                                                 \
        ACT_FOR_CALLER;                                                                            \
        if (!real)                                                                                 \
            real = find(#symbol);                                                                  \
        __typeof__(wrap_##symbol) *function = atomic_load(&real);                                  \
        return function arguments;                                                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The further arguments of new are an alignment and std::nothrow; of delete, a size as well. */
#define NEW(symbol)                                                                                \
    FOR_CALLER(void *, symbol, (size_t size, size_t second, size_t third), (size, second, third))
#define DELETE(symbol)                                                                             \
    FOR_CALLER(void, symbol, (void *address, size_t second, size_t third), (address, second, third))

#define FORMAT(symbol, parameters, call)                                                           \
    INTERPOSED int wrap_##symbol parameters __asm__(#symbol);                                      \
    int wrap_##symbol parameters                                                                   \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, format);                                                                    \
        ACT_FOR_CALLER;                                                                            \
        int length = call;                                                                         \
        va_end(list);                                                                              \
        return length;                                                                             \
    }

/* clang-format off */
NEW(_Znwm) NEW(_ZnwmRKSt9nothrow_t) NEW(_ZnwmSt11align_val_t)
NEW(_Znam) NEW(_ZnamRKSt9nothrow_t) NEW(_ZnamSt11align_val_t)
DELETE(_ZdlPv) DELETE(_ZdlPvm) DELETE(_ZdlPvSt11align_val_t) DELETE(_ZdlPvmSt11align_val_t)
DELETE(_ZdaPv) DELETE(_ZdaPvm) DELETE(_ZdaPvSt11align_val_t) DELETE(_ZdaPvmSt11align_val_t)

FOR_CALLER(char *, strdup, (const char *text), (text))
FOR_CALLER(char *, strndup, (const char *text, size_t size), (text, size))
FOR_CALLER(void *, reallocarray, (void *address, size_t count, size_t size), (address, count, size))
FOR_CALLER(int, vasprintf, (char **text, const char *format, va_list list), (text, format, list))
FOR_CALLER(int, __vasprintf_chk, (char **text, int level, const char *format, va_list list),
           (text, level, format, list))
FORMAT(asprintf, (char **text, const char *format, ...), wrap_vasprintf(text, format, list))
FORMAT(__asprintf_chk, (char **text, int level, const char *format, ...),
       wrap___vasprintf_chk(text, level, format, list))
