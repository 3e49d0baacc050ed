#include "report/digest/entry.h"

#include "base/array.h"

#include <stdlib.h>

/* A struct value in half its size: a large run has tens of millions. */
struct packed_value {
    union {
        uint64_t whole;
        double real;
    };
    union {
        uint32_t reason;
        float span;
    };
    uint32_t unit : 15;
    uint32_t coverage : 14; /* in parts of FULL_COVERAGE */
    uint32_t state : 2;
    uint32_t is_whole : 1;
};

enum { FULL_COVERAGE = 10000 };

struct record {
    uint32_t place, flags;
    uint64_t calls, untimed_calls;
    struct packed_value values[]; /* the inclusive values, then the exclusive ones */
};

static size_t record_size(const struct entry *entry)
{
    return sizeof(struct record) + 2 * entry->value_count * sizeof(struct packed_value);
}

static struct packed_value pack(struct value value)
{
    struct packed_value packed = {
        .real = (double)value.number,
        .span = value.span,
        .unit = (uint32_t)value.unit,
        .coverage = (uint32_t)lrintf(value.coverage * FULL_COVERAGE),
        .state = value.state,
        /* From here on a double has no fractions, and soon lacks digits. */
        .is_whole = value.number >= 0x1p53L && value.number < 0x1p64L,
    };
    if (value.state == VALUE_ABSENT)
        packed.reason = value.reason;
    if (packed.is_whole)
        packed.whole = (uint64_t)value.number;
    return packed;
}

static struct value unpack(struct packed_value packed)
{
    if (packed.state == VALUE_ABSENT)
        return value_absent(packed.reason);
    return (struct value){.number = packed.is_whole ? (long double)packed.whole : packed.real,
                          .coverage = (float)packed.coverage / FULL_COVERAGE,
                          .unit = packed.unit,
                          .span = packed.span,
                          .state = packed.state};
}

int entry_add(struct entry *entry, size_t place, const struct total *total, struct error *err)
{
    struct record *record = array_append(&entry->records, &entry->count, record_size(entry));
    if (!record)
        return error_no_memory(err);
    *record = (struct record){place, total->flags, total->calls, total->untimed_calls};
    for (size_t i = 0; i < entry->value_count; i++) {
        record->values[i] = pack(total->inclusive[i]);
        record->values[entry->value_count + i] = pack(total->exclusive[i]);
    }
    entry->flags |= total->flags;
    if (total->inclusive[ROW_TIME].state == VALUE_MEASURED)
        entry->time += total->inclusive[ROW_TIME].number;
    return 0;
}

static const struct record *record_at(const struct entry *entry, size_t index)
{
    return (const void *)((const char *)entry->records + index * record_size(entry));
}

size_t entry_place(const struct entry *entry, size_t index)
{
    return record_at(entry, index)->place;
}

uint32_t entry_flags(const struct entry *entry, size_t index)
{
    return record_at(entry, index)->flags;
}

void entry_get(const struct entry *entry, size_t index, struct total *total)
{
    const struct record *record = record_at(entry, index);
    total->flags = record->flags;
    total->calls = record->calls;
    total->untimed_calls = record->untimed_calls;
    for (size_t i = 0; i < entry->value_count; i++) {
        total->inclusive[i] = unpack(record->values[i]);
        total->exclusive[i] = unpack(record->values[entry->value_count + i]);
    }
}

void entry_clear(struct entry *entry)
{
    free(entry->records);
    *entry = (struct entry){0};
}
