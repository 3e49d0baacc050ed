/* An array whose elements are found by key. An element's position is its key's number. */
#ifndef BASE_KEYED_H
#define BASE_KEYED_H

#include "base/array.h"
#include "base/keyset.h"

#include <string.h>

/*
 * Yields the element of `items` for the `size` bytes at `key`, and appends a zeroed one if the key
 * is new; `set->added` then says so. Yields NULL, and changes nothing, if memory is short.
 */
#define KEYED_BYTES(set, key, size, items, count)                                                  \
    ((__typeof__(items))keyed_element(set, key, size, &(items), &(count), sizeof *(items)))

/* The same, for a key that is a variable, or a string. */
#define KEYED_ELEMENT(set, key, items, count) KEYED_BYTES(set, &(key), sizeof(key), items, count)
#define KEYED_TEXT(set, text, items, count) KEYED_BYTES(set, text, strlen(text), items, count)

#endif
