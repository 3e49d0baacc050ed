/*
 * The samples of a process: a mapped file beside its live record, with the record's name up to the
 * suffix. Another process, the collector, writes it, and holds an flock() on it until it is whole.
 * Like the record, it is a header and entries that are appended and refer to earlier ones.
 */
#ifndef RESULT_LIVE_SAMPLE_FORMAT_H
#define RESULT_LIVE_SAMPLE_FORMAT_H

#include "result/live/format.h"

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>

#define SAMPLES_MAGIC "CSSAMP1"
#define SAMPLES_SUFFIX ".samples"

/* Makes the collector look at once. Any other process ignores it by default. */
#define SAMPLES_WAKE_SIGNAL SIGURG

/* The path of the object whose frame stands for the callers that a stack lacks. */
#define SAMPLES_CUT "[stack cut]"

enum sample_resolution {
    SAMPLES_BY_LINE,
    SAMPLES_BY_FUNCTION,
    SAMPLES_BY_FILE,
    SAMPLES_AS_ROUTINES, /* the frames are shown as functions, whose calls are not known */
};

struct samples_header {
    char magic[8];
    uint64_t used;
    int32_t collector; /* its process number */
    uint32_t resolution;
    double seconds_per_sample; /* 0 unless the source is a clock */
    double count_per_sample;   /* of `event` */
    char event[256];
    uint64_t lost;            /* samples that found no room, in the kernel's buffer or here */
    uint64_t throttled;       /* how often the kernel paused the sampling */
    uint64_t without_context; /* samples whose timer is not known */
};

enum samples_type {
    SAMPLES_THREAD = 1,
    SAMPLES_OBJECT, /* a live_text: its path and its build, which older files lack */
    SAMPLES_FRAME,
    SAMPLES_ACCOUNT,
    /* See event_format.h. */
    SAMPLES_GROUP = 16, /* a live_text: a description (description.h) of one group */
    SAMPLES_COUNTER,
    SAMPLES_TERM,
    SAMPLES_HITS,
    SAMPLES_NODE_TIMES,
    SAMPLES_MAPPING,
};

struct samples_thread {
    struct live_entry entry;
    int64_t node; /* any of its nodes in the record; LIVE_NONE if it never met the runtime */
    double seconds;
};

/* A place in the code, as reached through its callers while one timer was the innermost. */
struct samples_frame {
    struct live_entry entry;
    struct samples_key {
        int32_t thread;
        int32_t context; /* the timer's node in the record; LIVE_NONE for the thread's root */
        int32_t caller;  /* a frame, or LIVE_NONE */
        int32_t object;
        uint64_t offset; /* in the object's file */
    } key;
    uint64_t samples; /* with those of its callees */
};

enum unsampled_time {
    UNSAMPLED_KERNEL,  /* in the kernel, where that may not be sampled */
    UNSAMPLED_RUNNING, /* any other CPU time that the samples fall short of */
    UNSAMPLED_WAITING, /* for a CPU */
    UNSAMPLED_ASLEEP,
    UNSAMPLED_COUNT
};

/* With the samples of the clock, these add up to the time for which a thread was watched. */
struct samples_account {
    struct live_entry entry;
    int64_t thread;
    double seconds[UNSAMPLED_COUNT];
};

/* Where the samples of a record's process are. False if that is too long. */
static inline bool live_samples_path(char path[static PATH_MAX], const char *record)
{
    const char *suffix = strrchr(record, '.');
    size_t length =
        suffix && strcmp(suffix, LIVE_SUFFIX) == 0 ? (size_t)(suffix - record) : PATH_MAX;
    if (length + sizeof SAMPLES_SUFFIX > PATH_MAX)
        return false;
    memcpy(mempcpy(path, record, length), SAMPLES_SUFFIX, sizeof SAMPLES_SUFFIX);
    return true;
}

#endif
