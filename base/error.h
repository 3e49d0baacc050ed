/*
 * The one error convention: a function that can fail takes a `struct error *` last, and on
 * failure fills it and returns -1, or NULL if it returns a pointer.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct error {
    int code;           /* the errno behind it, or 0 */
    char message[1024]; /* for the user: the cause and, if known, the cure; no final stop */
};

/* Fills `err`. A `code` other than 0 adds ": " and its text. Leaves errno alone. */
void error_format(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3);

/* Puts the formatted text and ": " before the message that `err` holds. */
void error_prepend(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* These yield -1, for `return error_set(...)`. They are macros so that analysers see that. */
#define error_set(err, ...) (error_format(err, 0, __VA_ARGS__), error_failure())
#define error_system(err, code, ...) (error_format(err, code, __VA_ARGS__), error_failure())
#define error_no_memory(err) (error_format(err, 0, "out of memory"), error_failure())
#define error_context(err, ...) (error_prepend(err, __VA_ARGS__), error_failure())

/* As error_set(), for a function that returns a pointer. */
#define error_null(err, ...) (error_format(err, 0, __VA_ARGS__), (void *)0)

static inline int error_failure(void)
{
    return -1;
}

/*
 * A local variable declared so is released on every way out of its block, so a failure can return
 * at once. It needs an initial value. `release` gets its address, and must accept a zeroed one.
 */
#define SCOPED(release) __attribute__((cleanup(release)))

/* For a pointer to be freed. clang-tidy 14 reports a leak if it comes straight from libc. */
#define SCOPED_FREE SCOPED(scoped_free)
void scoped_free(void *pointer_address);

#endif
