/* Numbers and values in few bytes and without loss, for what never leaves one installation. */
#ifndef RESULT_PACKED_H
#define RESULT_PACKED_H

#include "result/result.h"

/* Starts zeroed. Packing reports no errors: a shortage of memory sets `failed`. */
struct packed {
    unsigned char *bytes;
    size_t size, room;
    bool failed;
};

void pack_bytes(struct packed *packed, const void *bytes, size_t size);
void pack_count(struct packed *packed, uint64_t count);
void pack_number(struct packed *packed, long double number);
void pack_values(struct packed *packed, const struct value *values, size_t count);
void packed_clear(struct packed *packed);

/* Reading past the end gives zeros, and sets `failed`. */
struct unpacker {
    const unsigned char *at, *end;
    bool failed;
};

/* Where those bytes are, or NULL. */
const void *unpack_bytes(struct unpacker *unpacker, size_t size);
uint64_t unpack_count(struct unpacker *unpacker);
long double unpack_number(struct unpacker *unpacker);
void unpack_values(struct unpacker *unpacker, struct value *values, size_t count);

#endif
