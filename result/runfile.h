/* The run file: a whole result as versioned JSON Lines (docs/formats.md). */
#ifndef RESULT_RUNFILE_H
#define RESULT_RUNFILE_H

#include "base/json.h"
#include "result/result.h"

#include <stdio.h>

enum { RUNFILE_FORMAT = 2, RUNFILE_RECORD_LIMIT = 1 << 29 };

/* Writes the whole result; the file appears whole or not at all. */
int runfile_save(const struct result *result, const char *path, struct error *err);

/* The same to a stream, which the caller checks for write errors. */
void runfile_write(const struct result *result, FILE *out);

/*
 * Writes piece by piece, so that the pieces need not all be in memory. Definitions may be added to
 * the result between the calls. A rank's intervals come before the rank itself.
 */
struct runfile_writer {
    const struct result *result;
    struct json json;
    size_t strings, machines, groups, regions, paths, notes, ceilings, ranks; /* written so far */
};

void runfile_begin(struct runfile_writer *writer, const struct result *result, FILE *out);
/*
 * The same for a file that may be read without its end, as an unfinished run. `first` is the rank
 * that is to come first, with its places, in case that only its intervals follow.
 */
void runfile_begin_growing(struct runfile_writer *writer, const struct result *result,
                           const struct result_rank *first, FILE *out);
/* Writes the intervals that the rank holds now; result_drop_intervals() should follow. */
void runfile_write_intervals(struct runfile_writer *writer, const struct result_rank *rank);
/* Writes the rank, after any intervals that it holds. */
void runfile_write_rank(struct runfile_writer *writer, const struct result_rank *rank);
void runfile_end(struct runfile_writer *writer);

/* The notes from `first` on and their codes, as members of an open object. */
void runfile_write_notes(struct json *json, const struct result *result, size_t first);

/* One definition, as a JSON object. A live record's description holds the same. */
void runfile_write_machine(struct json *json, const struct result *result, size_t number);
void runfile_write_group(struct json *json, const struct result *result, size_t number);

/*
 * Called when a rank has been appended to the result. It may call result_drop_ranks(), so that
 * memory stays flat. Returning -1 ends the reading.
 */
typedef int runfile_visitor(struct result *result, void *context, struct error *err);

/*
 * Adds a run file to `result`, which may hold others already: equal definitions are shared, so
 * reading the files of several ranks merges them. It stops after the end record. A damaged file,
 * one without that record, or one of a newer format is an error that names `name` and the line;
 * the ranks before the damage stay in the result. A growing file needs no end record: its last rank
 * is then unfinished, and a note says so. `visit` may be NULL.
 */
int runfile_read(struct result *result, FILE *in, const char *name, runfile_visitor *visit,
                 void *context, struct error *err);

int runfile_load(struct result *result, const char *path, runfile_visitor *visit, void *context,
                 struct error *err);

/*
 * The run files of a host's ranks mostly define the same CPUs, groups, regions and paths. The memo
 * keeps the last of these, so that they are not parsed again. Starts zeroed, and serves one result.
 */
struct runfile_memo {
    char *text; /* of a header, from its CPUs on */
    size_t cpus_length;
    int32_t machine;
    struct numbering *numberings; /* of its groups, regions and paths */
    bool is_whole;                /* all of the text was cut out of the header at hand */
};

/* As runfile_load(), for one of many files of the same machine. */
int runfile_load_alike(struct result *result, const char *path, struct runfile_memo *memo,
                       struct error *err);
void runfile_memo_clear(struct runfile_memo *memo);

#endif
