#include "base/map.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { FIRST_CAPACITY = 128 };

/* A slot is a key and then its value. */
static uint64_t *slot_at(const struct map *map, size_t position)
{
    return map->slots + (position & (map->capacity - 1)) * map->slot_words;
}

static size_t home_of(uint64_t key)
{
    return key * 0x9e3779b97f4a7c15U >> 32;
}

/* The slot that holds the key, or else the free one that it belongs in. */
static uint64_t *search(const struct map *map, uint64_t key)
{
    for (size_t position = home_of(key);; position++) {
        uint64_t *slot = slot_at(map, position);
        if (!*slot || *slot == key)
            return slot;
    }
}

static size_t slot_size(const struct map *map)
{
    return map->slot_words * sizeof *map->slots;
}

static bool grow(struct map *map)
{
    struct map larger = *map;
    int saved_errno = errno;
    larger.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
    larger.slots = mmap(NULL, larger.capacity * slot_size(map), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved_errno;
    if (larger.slots == MAP_FAILED)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (*slot_at(map, i))
            memcpy(search(&larger, *slot_at(map, i)), slot_at(map, i), slot_size(map));
    map_clear(map);
    *map = larger;
    return true;
}

void *map_find(const struct map *map, uint64_t key)
{
    uint64_t *slot = map->count ? search(map, key) : NULL;
    return slot && *slot ? slot + 1 : NULL;
}

void *map_add(struct map *map, uint64_t key)
{
    if (4 * map->count >= 3 * map->capacity && !grow(map))
        return NULL;
    uint64_t *slot = search(map, key);
    if (!*slot) {
        memset(slot, 0, slot_size(map));
        *slot = key;
        map->count++;
    }
    return slot + 1;
}

/* Later keys move up into the gap, unless that would put them before their home. */
void map_remove(struct map *map, void *value)
{
    size_t gap = (size_t)((uint64_t *)value - map->slots) / map->slot_words;
    for (size_t at = gap + 1; *slot_at(map, at); at++) {
        if (((at - home_of(*slot_at(map, at))) & (map->capacity - 1)) >= at - gap) {
            memcpy(slot_at(map, gap), slot_at(map, at), slot_size(map));
            gap = at;
        }
    }
    *slot_at(map, gap) = 0;
    map->count--;
}

void *map_next(const struct map *map, size_t *position)
{
    while (*position < map->capacity) {
        uint64_t *slot = slot_at(map, (*position)++);
        if (*slot)
            return slot + 1;
    }
    return NULL;
}

void map_clear(struct map *map)
{
    if (map->slots)
        munmap(map->slots, map->capacity * slot_size(map));
    *map = (struct map){.slot_words = map->slot_words};
}
