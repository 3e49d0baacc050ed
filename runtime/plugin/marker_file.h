/* What LIKWID's marker result file holds (docs/markers.md), and its text. */
#ifndef RUNTIME_PLUGIN_MARKER_FILE_H
#define RUNTIME_PLUGIN_MARKER_FILE_H

#include "result/result.h"

struct filed_thread {
    int cpu;
    uint64_t calls;
    struct value *values; /* laid out as a row's, but with top-down events as shares */
};

struct filed_region {
    char *tag;
    int group;
    size_t event_count;
    struct filed_thread *threads;
    size_t thread_count;
};

/* Starts zeroed. */
struct marker_file {
    struct filed_region *regions;
    size_t region_count;
    size_t thread_count, group_count; /* of the whole run; only needed for writing */
};

/* Returns the new thread's values, all absent, or NULL if memory is short. */
struct value *marker_file_add_thread(struct filed_region *region, int cpu, uint64_t calls);

/* After a failure, which names the line, the file is empty. */
int marker_file_read(struct marker_file *file, const char *path, struct error *err);

int marker_file_write(const struct marker_file *file, const char *path, struct error *err);

void marker_file_clear(struct marker_file *file);

#endif
