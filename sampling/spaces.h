/* Which files the watched processes have mapped as code, and where. */
#ifndef SAMPLING_SPACES_H
#define SAMPLING_SPACES_H

#include "base/keyset.h"

#include <stdbool.h>
#include <sys/types.h>

#define SPACES_UNKNOWN_FILE "[unknown]"

/* Starts zeroed. If memory runs short, addresses stay unknown. */
struct spaces {
    struct keyset files; /* paths, or the kernel's names such as "[vdso]" */
    struct keyset pids;
    struct space *items;
    size_t count;
};

/* A byte of code. `file` is a number of `files`. */
struct site {
    int64_t file;
    uint64_t offset;
};

/* The number of a path; -1 if memory is short. */
long spaces_file(struct spaces *spaces, const char *path);

void spaces_map(struct spaces *spaces, pid_t pid, uint64_t start, uint64_t size, uint64_t offset,
                const char *path);

/* Adds what a running process has mapped so far. */
void spaces_read(struct spaces *spaces, pid_t pid);

void spaces_fork(struct spaces *spaces, pid_t parent, pid_t child);
void spaces_forget(struct spaces *spaces, pid_t pid);

/* False if no code is known there. */
bool spaces_find(const struct spaces *spaces, pid_t pid, uint64_t address, struct site *site);

void spaces_clear(struct spaces *spaces);

#endif
