/* What tells one run from every other. All its ranks, threads and children have the same. */
#ifndef LAUNCH_RUN_ID_H
#define LAUNCH_RUN_ID_H

#include <stdbool.h>
#include <stdint.h>

/* All zero for a run whose files were written without one. */
struct run_id {
    uint64_t started; /* microseconds since 1970; a later run of a folder has a higher number */
    uint64_t job;     /* from what the launcher tells all ranks of the job that began the run */
    uint32_t origin;  /* the same for all runs of one folder */
    int32_t size;     /* the ranks of that job */
};

enum { RUN_ID_SIZE = 64 };

/* For a launcher that is about to start this many ranks. */
struct run_id run_id_new(int32_t size);

/* A text that can be a file's name. Returns `text`. */
char *run_id_format(char text[static RUN_ID_SIZE], struct run_id id);

/* False, and all zero, for NULL and any other text. */
bool run_id_parse(const char *text, struct run_id *id);

static inline bool run_id_equal(struct run_id a, struct run_id b)
{
    return a.started == b.started && a.job == b.job && a.origin == b.origin;
}

#endif
