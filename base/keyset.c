#include "base/keyset.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

struct keyset_entry {
    char *key;
    size_t size;
    uint64_t hash;
};

/* FNV-1a, folded so that the low bits depend on all of it. */
uint64_t keyset_hash(const void *key, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)key)[i]) * 0x100000001b3U;
    return hash ^ hash >> 32;
}

/* Eight bytes at a time, for the set's own use. */
static uint64_t quick_hash(const void *key, size_t size)
{
    uint64_t hash = 0, word;
    const char *at = key;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    hash = (hash ^ keyset_hash(at, size)) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* A slot holds a key's number plus one. Returns the key's slot, or the empty one for it. */
static uint32_t *slot_of(const struct keyset *set, const void *key, size_t size, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        uint32_t *slot = &set->slots[at & (set->slot_count - 1)];
        if (!*slot)
            return slot;
        const struct keyset_entry *entry = &set->entries[*slot - 1];
        if (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0)
            return slot;
    }
}

static int grow(struct keyset *set)
{
    size_t slot_count = set->slot_count ? 2 * set->slot_count : 16;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return -1;
    free(set->slots);
    set->slots = slots;
    set->slot_count = slot_count;
    for (size_t i = 0; i < set->count; i++) {
        const struct keyset_entry *entry = &set->entries[i];
        *slot_of(set, entry->key, entry->size, entry->hash) = i + 1;
    }
    return 0;
}

long keyset_add(struct keyset *set, const void *key, size_t size)
{
    set->added = false;
    if (2 * set->count >= set->slot_count && grow(set) < 0)
        return -1;
    uint64_t hash = quick_hash(key, size);
    uint32_t *slot = slot_of(set, key, size, hash);
    if (*slot)
        return *slot - 1L;
    char *copy = calloc(size + 1, 1);
    struct keyset_entry *entry = copy ? ARRAY_APPEND(set->entries, set->count) : NULL;
    if (!entry) {
        free(copy);
        return -1;
    }
    *entry = (struct keyset_entry){memcpy(copy, key, size), size, hash};
    *slot = set->count;
    set->added = true;
    return *slot - 1L;
}

void *keyed_element(struct keyset *set, const void *key, size_t key_size, void *items_address,
                    size_t *count, size_t item_size)
{
    long number = keyset_add(set, key, key_size);
    if (number < 0)
        return NULL;
    if (!set->added) {
        char *items;
        memcpy(&items, items_address, sizeof items);
        return items + number * item_size;
    }
    void *item = array_append(items_address, count, item_size);
    if (!item) {
        /* No search passes through the newest key's slot, so that slot can just be emptied. */
        *slot_of(set, key, key_size, set->entries[number].hash) = 0;
        free(set->entries[--set->count].key);
        set->added = false;
    }
    return item;
}

long keyset_find(const struct keyset *set, const void *key, size_t size)
{
    return set->count ? *slot_of(set, key, size, quick_hash(key, size)) - 1L : -1;
}

const void *keyset_key(const struct keyset *set, size_t number)
{
    return set->entries[number].key;
}

void keyset_clear(struct keyset *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->entries[i].key);
    free(set->entries);
    free(set->slots);
    *set = (struct keyset){0};
}
