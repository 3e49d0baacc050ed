/* Bytes that wait to be read again: a few in memory, and the rest in a temporary file. */
#ifndef RESULT_TAU_ARCHIVE_SPOOL_H
#define RESULT_TAU_ARCHIVE_SPOOL_H

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

/* Starts zeroed. */
struct spool {
    FILE *file;
    size_t filed; /* the bytes in the file; those in `tail` follow them */
    char *tail;
    size_t held, room;
    bool cannot_spill;
};

struct spool_block {
    size_t offset, size;
};

/* What the file does not take stays in memory. */
int spool_add(struct spool *spool, const void *bytes, size_t size, struct spool_block *block,
              struct error *err);

/* A copy of the block, to be freed. */
void *spool_load(const struct spool *spool, struct spool_block block, struct error *err);

void spool_clear(struct spool *spool);

#endif
