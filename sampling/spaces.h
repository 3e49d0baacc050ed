/* Which files the watched processes have mapped as code, and where. */
#ifndef SAMPLING_SPACES_H
#define SAMPLING_SPACES_H

#include "base/keyset.h"
#include "symbols/loaded.h"

#include <stdbool.h>
#include <sys/types.h>

#define SPACES_UNKNOWN_FILE "[unknown]"

/* Starts zeroed. If memory runs short, addresses stay unknown. */
struct spaces {
    /* Each is a path or a name of the kernel's such as "[vdso]", a 0 byte, and the build. */
    struct keyset files;
    struct keyset pids;
    struct space *items;
    size_t count;
};

/* A byte of code. `file` is a number of `files`. */
struct site {
    int64_t file;
    uint64_t offset;
};

/* Code as the kernel reports it. */
struct mapped_code {
    uint64_t start, size, offset;
    const char *path;
    char build[BUILD_SIZE]; /* "" if the kernel has not told it; then these two find the file: */
    uint64_t inode;
    uint64_t time; /* of CLOCK_MONOTONIC, when it was mapped; 0 if it still is */
};

/* The number of the file that is at this path now; -1 if memory is short. */
long spaces_file(struct spaces *spaces, const char *path);

/* Of a file's number: see symbols/loaded.h. It is "" for code that has no file. */
const char *spaces_build(const struct spaces *spaces, int64_t file);

void spaces_map(struct spaces *spaces, pid_t pid, struct mapped_code code);

/* Adds what a running process has mapped so far. `folder` is its own in /proc. */
void spaces_read(struct spaces *spaces, pid_t pid, const char *folder);

void spaces_fork(struct spaces *spaces, pid_t parent, pid_t child);
void spaces_forget(struct spaces *spaces, pid_t pid);

/* False if no code is known there. */
bool spaces_find(const struct spaces *spaces, pid_t pid, uint64_t address, struct site *site);

void spaces_clear(struct spaces *spaces);

#endif
