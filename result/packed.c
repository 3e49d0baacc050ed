#include "result/packed.h"

#include <stdlib.h>
#include <string.h>

/* A long double is the sum of two doubles. */
enum number_form { FORM_WHOLE, FORM_DOUBLE, FORM_TWO_DOUBLES };

/* A value's first byte has the form of its number, its state, and whether it has any details. */
enum { FORM_MASK = 3, STATE_SHIFT = 2, STATE_MASK = 3, HAS_DETAILS = 16 };
enum { LONGEST_COUNT = 10 };

struct details {
    float coverage, span;
    int32_t unit;
    uint32_t reason;
};

static bool make_room(struct packed *packed, size_t size)
{
    if (size <= packed->room - packed->size)
        return true;
    size_t room = packed->size + packed->size / 2 + size + LONGEST_COUNT;
    unsigned char *bytes = realloc(packed->bytes, room);
    packed->failed |= !bytes;
    if (bytes) {
        packed->bytes = bytes;
        packed->room = room;
    }
    return bytes;
}

void pack_bytes(struct packed *packed, const void *bytes, size_t size)
{
    if (!size || !make_room(packed, size))
        return;
    memcpy(packed->bytes + packed->size, bytes, size);
    packed->size += size;
}

/* Seven bits to a byte, the lowest first. The eighth says that more follow. */
void pack_count(struct packed *packed, uint64_t count)
{
    if (!make_room(packed, LONGEST_COUNT))
        return;
    unsigned char *at = packed->bytes + packed->size;
    for (; count > 0x7f; count >>= 7)
        *at++ = (unsigned char)(count | 0x80);
    *at++ = (unsigned char)count;
    packed->size = (size_t)(at - packed->bytes);
}

static void pack_tagged(struct packed *packed, unsigned tag, long double number)
{
    double parts[] = {(double)number, 0};
    if (isfinite(parts[0]))
        parts[1] = (double)(number - parts[0]);
    if (parts[1] == 0 && !signbit(parts[0]) && parts[0] < 0x1p56 &&
        parts[0] == (double)(int64_t)parts[0]) {
        pack_count(packed, tag | FORM_WHOLE);
        pack_count(packed, (uint64_t)(int64_t)parts[0]);
        return;
    }
    enum number_form form = parts[1] == 0 ? FORM_DOUBLE : FORM_TWO_DOUBLES;
    pack_count(packed, tag | form);
    pack_bytes(packed, parts, form * sizeof *parts);
}

void pack_number(struct packed *packed, long double number)
{
    pack_tagged(packed, 0, number);
}

void pack_values(struct packed *packed, const struct value *values, size_t count)
{
    for (const struct value *value = values; value < values + count; value++) {
        bool has_details = value->coverage != 1 || value->span != 0 || value->unit || value->reason;
        pack_tagged(packed, (unsigned)value->state << STATE_SHIFT | (has_details ? HAS_DETAILS : 0),
                    value->number);
        if (has_details)
            pack_bytes(packed,
                       &(struct details){value->coverage, value->span, value->unit, value->reason},
                       sizeof(struct details));
    }
}

static bool are_equal(const struct value *a, const struct value *b, size_t count)
{
    for (; count; count--, a++, b++)
        if (a->number != b->number || a->state != b->state || a->coverage != b->coverage ||
            a->unit != b->unit || a->span != b->span || a->reason != b->reason)
            return false;
    return true;
}

void pack_total(struct packed *packed, const struct total *total, size_t value_count)
{
    bool has_exclusive = !are_equal(total->inclusive, total->exclusive, value_count);
    pack_count(packed, (uint64_t)total->flags << 1 | has_exclusive);
    pack_count(packed, total->calls);
    pack_count(packed, total->untimed_calls);
    pack_values(packed, total->inclusive, value_count);
    pack_values(packed, total->exclusive, has_exclusive ? value_count : 0);
}

void packed_clear(struct packed *packed)
{
    free(packed->bytes);
    *packed = (struct packed){0};
}

const void *unpack_bytes(struct unpacker *unpacker, size_t size)
{
    if (size > (size_t)(unpacker->end - unpacker->at)) {
        unpacker->failed = true;
        return NULL;
    }
    unpacker->at += size;
    return unpacker->at - size;
}

static void unpack_into(struct unpacker *unpacker, void *target, size_t size)
{
    const void *bytes = unpack_bytes(unpacker, size);
    if (bytes)
        memcpy(target, bytes, size);
}

uint64_t unpack_count(struct unpacker *unpacker)
{
    uint64_t count = 0;
    for (int shift = 0; unpacker->at < unpacker->end && shift < 64; shift += 7) {
        count |= (uint64_t)(*unpacker->at & 0x7f) << shift;
        if (!(*unpacker->at++ & 0x80))
            return count;
    }
    unpacker->failed = true;
    return 0;
}

static long double unpack_tagged(struct unpacker *unpacker, uint64_t tag)
{
    double parts[] = {0, 0};
    if ((tag & FORM_MASK) == FORM_WHOLE)
        return (long double)(int64_t)unpack_count(unpacker);
    unpack_into(unpacker, parts, (tag & FORM_MASK) == FORM_DOUBLE ? sizeof *parts : sizeof parts);
    return parts[1] == 0 ? parts[0] : (long double)parts[0] + parts[1];
}

long double unpack_number(struct unpacker *unpacker)
{
    return unpack_tagged(unpacker, unpack_count(unpacker));
}

void unpack_values(struct unpacker *unpacker, struct value *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t tag = unpack_count(unpacker);
        long double number = unpack_tagged(unpacker, tag);
        struct details details = {.coverage = 1};
        if (tag & HAS_DETAILS)
            unpack_into(unpacker, &details, sizeof details);
        values[i] = (struct value){number,       details.coverage, details.unit,
                                   details.span, details.reason,   tag >> STATE_SHIFT & STATE_MASK};
    }
}

void unpack_total(struct unpacker *unpacker, struct total *total, struct value *values,
                  size_t value_count)
{
    uint64_t head = unpack_count(unpacker);
    bool has_exclusive = head & 1;
    total->flags = (uint32_t)(head >> 1);
    total->calls = unpack_count(unpacker);
    total->untimed_calls = unpack_count(unpacker);
    total->inclusive = values;
    total->exclusive = has_exclusive ? values + value_count : values;
    unpack_values(unpacker, values, (1 + has_exclusive) * value_count);
}
