/* Checked access to the fields of a run file's record. Private to result/. */
#ifndef RESULT_RUNFILE_FIELDS_H
#define RESULT_RUNFILE_FIELDS_H

#include "result/result.h"

#include <cJSON.h>

/* The file's numbers for one kind of definition, and the result's. */
struct numbering {
    int32_t *numbers;
    size_t count;
};

/*
 * The first fault sticks: the accessors below then return harmless values, so that a caller takes
 * several fields and checks `failed` once, before it uses them.
 */
struct runfile_reader {
    struct result *result;
    struct numbering strings, machines, groups, regions, paths;
    const struct result_cpu *known_cpus; /* of the next machine, whose own list was cut out */
    size_t known_cpu_count;
    bool failed;
    struct error *err;
};

/* Frees the numberings. */
void reader_clear(struct runfile_reader *reader);

/* Records that `what` is missing or wrong. */
void reader_reject(struct runfile_reader *reader, const char *what);

/* Records that an operation has failed and filled `err`, unless `succeeded`. Returns that. */
static inline bool reader_require(struct runfile_reader *reader, bool succeeded)
{
    reader->failed |= !succeeded;
    return succeeded;
}

/* Likewise for an allocation. */
bool reader_allocated(struct runfile_reader *reader, const void *memory);

#define member cJSON_GetObjectItemCaseSensitive

/* The element at `*cursor` in an array, or NULL; moves the cursor on. */
const cJSON *next_element(const cJSON **cursor);

/* The first element of an array, for next_element(); NULL if it is empty or not there. */
const cJSON *field_elements(struct runfile_reader *reader, const cJSON *item, const char *what);

const char *field_text(struct runfile_reader *reader, const cJSON *item, const char *what);

/* Its position among `words`, which end with NULL. */
int field_word(struct runfile_reader *reader, const cJSON *item, const char *const *words,
               const char *what);

/* A number, or a string of digits; NaN for null. */
long double field_number(struct runfile_reader *reader, const cJSON *item, const char *what);

int field_integer(struct runfile_reader *reader, const cJSON *item, int lowest, const char *what);

uint64_t field_count(struct runfile_reader *reader, const cJSON *item, const char *what);

/* The result's number for a definition that the file has made already. */
int32_t field_reference(struct runfile_reader *reader, const cJSON *item,
                        const struct numbering *numbering, const char *what);

void field_strings(struct runfile_reader *reader, const cJSON *item, struct strlist *list,
                   const char *what);

struct value field_value(struct runfile_reader *reader, const cJSON *item);

/* An array of exactly `count` values. */
void field_values(struct runfile_reader *reader, const cJSON *item, struct value *values,
                  size_t count);

#endif
