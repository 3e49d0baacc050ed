/*
 * A hash table from addresses or handles to small values. Unlike base/keyset.h it can remove keys,
 * and it takes no memory from malloc(), so the wrappers of malloc() can use it.
 */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as MAP_OF(the type of its values). The key 0 is not allowed. It is not thread-safe. */
struct map {
    size_t slot_words;
    size_t count, capacity;
    uint64_t *slots;
};

#define MAP_OF(type)                                                                               \
    {                                                                                              \
        .slot_words = 1 + (sizeof(type) + 7) / 8                                                   \
    }

/* A value stays in place until the next map_add() or map_remove(). NULL if there is none. */
void *map_find(const struct map *map, uint64_t key);

/* The key's value, zeroed if it is new; NULL if memory is short. Leaves errno alone. */
void *map_add(struct map *map, uint64_t key);

/* Takes a value that map_find() returned. */
void map_remove(struct map *map, void *value);

/* The next value from `*position` on, which starts as 0; NULL at the end. */
void *map_next(const struct map *map, size_t *position);

void map_clear(struct map *map);

#endif
