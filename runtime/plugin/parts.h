/* What one program adds to a marker result file, as bytes that the run's other programs can read.
 */
#ifndef RUNTIME_PLUGIN_PARTS_H
#define RUNTIME_PLUGIN_PARTS_H

#include "runtime/plugin/marker_file.h"

#include <stdio.h>

struct part_name {
    uint64_t key;     /* a later part with the same key replaces the earlier */
    uint64_t setting; /* parts that differ in this have other groups */
    uint64_t author;  /* the process that owns the records; 0 if another delivers them */
    uint64_t round;   /* only the parts of an author's latest round count */
};

void parts_write(FILE *out, struct part_name name, const struct marker_file *totals);

/*
 * Fills an empty file from parts that follow one another. Each setting's groups are numbered after
 * those of the settings before it.
 */
int parts_merge(struct marker_file *file, const char *bytes, size_t size, struct error *err);

#endif
