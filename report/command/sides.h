/* Compares two inputs. If either holds runs of several sizes, it does so size by size. */
#ifndef REPORT_COMMAND_SIDES_H
#define REPORT_COMMAND_SIDES_H

#include "report/command/inputs.h"
#include "report/compare/comparison.h"

/* Starts zeroed but for the use of `whole`. The caller reads and finishes `whole`. */
struct sides {
    struct inputs whole[SIDE_COUNT];
    struct inputs *parts; /* the runs of one size of one side */
    size_t part_count;
    const struct inputs *shown; /* the new runs, of the largest size that was compared */
};

/* `comparison` has only its names yet, and will borrow from `sides`. */
int sides_compare(struct sides *sides, struct comparison *comparison, struct strlist *notes,
                  struct error *err);

void sides_clear(struct sides *sides);

#endif
