/* An array whose elements are found by key. */
#ifndef BASE_KEYED_H
#define BASE_KEYED_H

#include "base/array.h"
#include "base/keyset.h"

#include <string.h>

/*
 * Yields the element of `items` for the variable `key`, and appends a zeroed one if the key is new.
 * After NULL, for a shortage of memory, the set and the array may only be released.
 */
#define KEYED_ELEMENT(set, key, items, count)                                                      \
    ((__typeof__(items))keyed_element(keyset_add(set, &(key), sizeof(key)), &(items), &(count),    \
                                      sizeof *(items)))

static inline void *keyed_element(long number, void *items_address, size_t *count, size_t size)
{
    if (number < 0)
        return NULL;
    if ((size_t)number >= *count)
        return array_append(items_address, count, size);
    char *items;
    memcpy(&items, items_address, sizeof items);
    return items + number * size;
}

#endif
