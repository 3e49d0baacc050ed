/* Numbers distinct keys 0, 1, 2... in the order of first sight: a hash index for any array. */
#ifndef BASE_KEYSET_H
#define BASE_KEYSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. Keys are any bytes, and are copied. */
struct keyset {
    size_t count;
    struct keyset_entry *entries;
    uint32_t *slots;
    size_t slot_count;
    bool added; /* whether the last key to be added was new */
};

/* The key's number, which is the former `count` if the key is new; -1 if memory is short. */
long keyset_add(struct keyset *set, const void *key, size_t size);

/* The key's number, or -1. */
long keyset_find(const struct keyset *set, const void *key, size_t size);

/* The key with this number, followed by a 0 byte. It stays in place until keyset_clear(). */
const void *keyset_key(const struct keyset *set, size_t number);

void keyset_clear(struct keyset *set);

/* For the macros of base/keyed.h. */
void *keyed_element(struct keyset *set, const void *key, size_t key_size, void *items_address,
                    size_t *count, size_t item_size);

/* A hash that is the same in every process. */
uint64_t keyset_hash(const void *key, size_t size);

#endif
