/* Walks over a process and its descendants, as /proc shows them. */
#ifndef BASE_FAMILY_H
#define BASE_FAMILY_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct family_visitor {
    /* May be NULL. Returning false leaves out the process's threads and children. */
    bool (*process)(pid_t pid, void *context);
    void (*thread)(pid_t pid, const char *tid, void *context);
    void *context;
};

/* A parent comes before its children. False if the first process was left out. */
bool family_walk(pid_t pid, const struct family_visitor *visitor);

/* One of a thread's files there; NULL if it cannot be opened. */
FILE *family_open(pid_t pid, const char *tid, const char *file);

#endif
