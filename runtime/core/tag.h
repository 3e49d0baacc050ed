/* Hashes a tag a word at a time, without reading past its end. */
#ifndef RUNTIME_CORE_TAG_H
#define RUNTIME_CORE_TAG_H

#include <stdint.h>
#include <string.h>

/* No address has this bit. */
#define TAG_KEY_BIT (UINTPTR_MAX - UINTPTR_MAX / 2)

static inline uint64_t tag_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

static inline uint64_t tag_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* The key of a marker's region, unless an earlier tag has taken it. */
static inline uintptr_t tag_key(const char *tag, size_t length)
{
    uint64_t hash = length, last = 0;
    if (length >= sizeof last) {
        for (size_t at = 0; at < length - sizeof last; at += sizeof last)
            hash = tag_mix(hash, tag_word(tag + at));
        last = tag_word(tag + length - sizeof last);
    } else {
        for (size_t at = 0; at < length; at++)
            last = last << 8 | (unsigned char)tag[at];
        last <<= 3;
    }
    return (uintptr_t)tag_mix(hash, last) | TAG_KEY_BIT;
}

#endif
