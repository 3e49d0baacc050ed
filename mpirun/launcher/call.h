/* One call of a launcher: its command line, its variables and the host files that it reads. */
#ifndef MPIRUN_LAUNCHER_CALL_H
#define MPIRUN_LAUNCHER_CALL_H

#include "launch/launch.h"
#include "mpirun/map/hosts.h"

#include <stdio.h>

/* Starts zeroed. Filling reports no errors: they show in call_prepare(). */
struct launcher_call {
    struct strlist words;
    struct strlist variables; /* NAME=VALUE, or NAME to remove one */
    int *files;
    size_t file_count;
    int failure; /* an errno */
};

enum host_lines {
    LINE_FOR_EACH_RANK, /* "host", repeated; this machine under the name that it gives itself */
    LINE_WITH_COUNT,    /* "host:ranks" */
    LINE_FOR_EACH_HOST, /* "host" */
};

/* Adds fixed words, with blanks between them. */
void call_add(struct launcher_call *call, const char *words);

/* Sets fixed variables, written as "A=1 B=2". */
void call_set(struct launcher_call *call, const char *variables);

/*
 * Adds the path of a file that lists those of the hosts that have ranks. The file lives in this
 * process's memory, so it needs no writable folder and is never left behind.
 */
void call_add_hostfile(struct launcher_call *call, const struct job_host *hosts, size_t count,
                       enum host_lines lines);

/* Makes the launch, which borrows the words. Clear it even after a failure. */
int call_prepare(const struct launcher_call *call, struct launch *launch, struct error *err);

/* One line, as it would be typed in a shell. */
void call_write(const struct launcher_call *call, FILE *out);

void call_clear(struct launcher_call *call);

#endif
