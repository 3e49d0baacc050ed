/* A set of ranks as ranges, so that its size depends on its gaps and not on the job. */
#ifndef RESULT_RANK_SET_H
#define RESULT_RANK_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rank_range {
    int32_t first, last;
};

/* Starts zeroed. The ranges are in order, and do not touch. */
struct rank_set {
    struct rank_range *ranges;
    size_t count;
};

bool rank_set_has(const struct rank_set *set, int32_t rank);
size_t rank_set_size(const struct rank_set *set);

/* These return -1 if memory is short. */
int rank_set_add(struct rank_set *set, struct rank_range range);
/* Adds the ranks below `size` that `present` lacks. */
int rank_set_add_missing(struct rank_set *set, const struct rank_set *present, int32_t size);

/* "rank 3", or "ranks 0-2,7". A long list ends with the number of those left out. */
enum { RANK_SET_TEXT_SIZE = 512 };
const char *rank_set_text(char text[static RANK_SET_TEXT_SIZE], const struct rank_set *set);

void rank_set_clear(struct rank_set *set);

#endif
