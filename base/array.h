/* Growing arrays, kept as a pointer and a count. The capacity follows from the count. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdlib.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Appends a zeroed element to `items`, adds one to `count` (a size_t) and yields the element's
 * address, or NULL if memory is short. The array may move. It must have been built by this macro
 * alone, starting from NULL and 0; lowering `count` is allowed. Release it with free().
 */
#define ARRAY_APPEND(items, count)                                                                 \
    ((__typeof__(items))array_append(&(items), &(count), sizeof *(items)))

/* Likewise appends a copy of the value. Yields 0, or -1 if memory is short. */
#define ARRAY_PUSH(items, count, ...)                                                              \
    array_push(&(items), &(count), sizeof *(items), (__typeof__(*(items))[]){__VA_ARGS__})

/* Unlike qsort(), it takes the NULL of an empty array. */
#define ARRAY_SORT(items, count, compare)                                                          \
    ((items) ? qsort(items, count, sizeof *(items), compare) : (void)0)

void *array_append(void *items_address, size_t *count, size_t size);
int array_push(void *items_address, size_t *count, size_t size, const void *value);

/* A zeroed array of fixed length, to be freed. NULL means short memory, even for a length of 0. */
void *array_new(size_t count, size_t size);

#endif
