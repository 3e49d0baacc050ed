/* One of TAU's profile files: one thread's timers in one metric, and its user events. */
#ifndef RESULT_TAU_FILE_H
#define RESULT_TAU_FILE_H

#include "base/keyset.h"
#include "base/textfile.h"
#include "result/result.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>

enum { TAU_FILE_LIMIT = 1 << 30, TAU_MOST_ID = 999999999 };

#define TAU_METRIC_KEY "Metric Name"

/* The group of a row that holds calls whose values were not measured. */
#define TAU_UNTIMED_GROUP "TAU_UNTIMED"

/* The group of a row whose values were sampled, and whose calls were not counted. */
#define TAU_UNCOUNTED_GROUP "TAU_UNCOUNTED"

/* With a metric's name after it, this key of metadata gives the coverage of an estimate. */
#define TAU_ESTIMATE_KEY "Estimate Coverage of "

/* The key of metadata that marks a process which left functions open, and what readers then say. */
#define TAU_CUT_SHORT_KEY "Cut Short"
#define TAU_CUT_SHORT_NOTE                                                                         \
    "the times of the functions that were open are cut short: a process did not exit normally, "   \
    "or still runs"

/*
 * The key of metadata that belongs to a call of a timer: its name, the timer, the call's number,
 * and the microseconds since 1970. In a file each is an element of its own.
 */
#define TAU_CONTEXT_KEY "%s : %s [call %" PRIu64 " at %" PRIu64 "]"

/* Ends the key of metadata whose value is JSON: strings, in arrays and objects. A file has XML. */
#define TAU_STRUCTURED_MARK " [structured]"

struct tau_id {
    int node, context, thread;
};

/* A value that was not measured is NaN. */
struct tau_timer {
    const char *name, *group;
    double calls, child_calls, exclusive, inclusive;
    double exclusive_squares; /* only in legacy files */
};

static inline void tau_timer_add(struct tau_timer *sum, const struct tau_timer *part)
{
    sum->calls += part->calls;
    sum->child_calls += part->child_calls;
    sum->exclusive += part->exclusive;
    sum->inclusive += part->inclusive;
    sum->exclusive_squares += part->exclusive_squares;
}

/* Files have zeros for what was not measured, and a group that says so. This makes them NaN. */
void tau_timer_mark_unmeasured(struct tau_timer *timer);

struct tau_event {
    const char *name;
    double count, maximum, minimum, mean, sum_of_squares;
};

/* Starts zeroed. */
struct tau_file {
    const char *metric;
    const char *metadata; /* as XML, when a profile file was read; else NULL */
    struct strlist pairs; /* the keys and values of the metadata, from an archive */
    struct tau_timer *timers;
    size_t timer_count;
    struct tau_event *events;
    size_t event_count;
    struct textfile text; /* holds the strings of a file that was read */
    struct keyset names;  /* and of one that was made, by timer */
};

/* An error names the file and the line. `path` must outlive `file`. */
int tau_file_read(struct tau_file *file, const char *path, struct error *err);

/* As strtod_l(), but quick for the usual numbers. */
double tau_parse_number(char *text, char **end, locale_t locale);

/* Adds the keys and values of a read file's metadata to `pairs`. */
int tau_file_metadata(const struct tau_file *file, struct strlist *pairs, struct error *err);

/* These two spare a reader of many files the decoding. The first may also say yes wrongly. */
bool tau_file_may_have_key(const struct tau_file *file, const char *start);
/* Copies a value that needs no escapes into `text`, and returns that. It is "" without the key. */
const char *tau_file_plain_value(const struct tau_file *file, const char *key, char *text,
                                 size_t size);

/* Waits, loops and sampled groups are long, so only a process's first thread has them. */
bool tau_is_process_key(const char *key);

/* The share of the time for which a read file's metric was counted. */
float tau_file_coverage(const struct tau_file *file);

/* Adds the notes that a read file's metadata call for. */
void tau_file_add_notes(const struct tau_file *file, struct result *result);
void tau_note_estimate(struct result *result, const char *metric);
void tau_note_cut_short(struct result *result);

/* One item of metadata, as XML. */
void tau_write_attribute(FILE *out, const char *key, const char *value);

/* The format has no word for "absent", so a timer without a value is left out. */
void tau_file_write(const struct tau_file *file, const struct strlist *metadata, FILE *out);

void tau_file_clear(struct tau_file *file);

/* The value that follows `key` in a list of keys and values, or NULL. */
const char *tau_metadata_value(const struct strlist *pairs, const char *key);

#endif
