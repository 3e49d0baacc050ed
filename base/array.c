#include "base/array.h"

#include <stdlib.h>
#include <string.h>

void *array_append(void *items_address, size_t *count, size_t size)
{
    char *items;
    memcpy(&items, items_address, sizeof items);
    /* The capacity is the next power of two. */
    if ((*count & (*count - 1)) == 0) {
        items = reallocarray(items, *count ? 2 * *count : 1, size);
        if (!items)
            return NULL;
        memcpy(items_address, &items, sizeof items);
    }
    return memset(items + (*count)++ * size, 0, size);
}

int array_push(void *items_address, size_t *count, size_t size, const void *value)
{
    void *item = array_append(items_address, count, size);
    if (item)
        memcpy(item, value, size);
    return item ? 0 : -1;
}

void *array_new(size_t count, size_t size)
{
    return calloc(count ? count : 1, size);
}
