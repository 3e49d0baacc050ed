/* What the wrappers of tau_exec -io share. All of it leaves errno alone and is safe in a handler.
 */
#ifndef INTERCEPT_IO_MEASURE_H
#define INTERCEPT_IO_MEASURE_H

#include "pin/preload/interpose.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum io_kind { IO_READ, IO_WRITE, IO_OTHER };

struct io_site {
    const char *name;
    enum io_kind kind;
    bool is_direct; /* each call is a system call */
    struct region *_Atomic timer;
};

/* Starts the timer and returns the clock; 0 if the call is not to be measured. */
uint64_t io_begin(struct io_site *site);
void io_end(const struct io_site *site);

/* Counts a transfer that began at `began`, unless `bytes` or `fd` is negative. */
void io_count(enum io_kind kind, int fd, ssize_t bytes, uint64_t began);

/*
 * Makes the call under the timer `name`, and yields its result. `account` is an expression that may
 * use `result`, and MOVED(). The file defines IS_DIRECT.
 */
#define MEASURED(name, kind, call, account)                                                        \
    ({                                                                                             \
        static struct io_site site = {name "()  ", kind, IS_DIRECT};                               \
        uint64_t began = io_begin(&site);                                                          \
        __auto_type result = call;                                                                 \
        if (began) {                                                                               \
            account;                                                                               \
            io_end(&site);                                                                         \
        }                                                                                          \
        result;                                                                                    \
    })
#define MOVED(fd, bytes) io_count(site.kind, fd, (ssize_t)(bytes), began)

/*
 * Defines real_SYMBOL(), which yields the C library's function. It is looked up at the start, as a
 * signal handler must not do that.
 */
#define REAL(type, symbol, parameters)                                                             \
    typedef type symbol##_function parameters;                                                     \
    static symbol##_function *real_##symbol(void)                                                  \
    {                                                                                              \
        static void *_Atomic real;                                                                 \
        if (!real)                                                                                 \
            real = dlsym(RTLD_NEXT, #symbol);                                                      \
        return (symbol##_function *)atomic_load(&real);                                            \
    }                                                                                              \
    __attribute__((constructor)) static void find_##symbol(void)                                   \
    {                                                                                              \
        real_##symbol();                                                                           \
    }

/* Begins a definition. The name in C differs, as the headers rename or inline many of these. */
#define WRAPPER(type, symbol, parameters)                                                          \
    INTERPOSED type wrap_##symbol parameters __asm__(#symbol);                                     \
    type wrap_##symbol parameters

/* A whole wrapper. `before` happens even if the call is not measured. */
#define WRAP_AFTER(before, type, symbol, name, kind, parameters, arguments, account)               \
    REAL(type, symbol, parameters)                                                                 \
    WRAPPER(type, symbol, parameters)                                                              \
    {                                                                                              \
        before;                                                                                    \
        return MEASURED(name, kind, real_##symbol() arguments, account);                           \
    }
#define WRAP(...) WRAP_AFTER(, __VA_ARGS__)

#endif
