/* Numbers and values in few bytes and without loss, for what never leaves one installation. */
#ifndef RESULT_PACKED_H
#define RESULT_PACKED_H

#include "result/flat.h"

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
/* Its flags, calls and values. */
void pack_total(struct packed *packed, const struct total *total, size_t value_count);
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
/* `values` has room for twice `value_count`. Equal inclusive and exclusive values may share theirs.
 */
void unpack_total(struct unpacker *unpacker, struct total *total, struct value *values,
                  size_t value_count);

#endif
