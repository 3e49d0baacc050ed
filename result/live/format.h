/*
 * The live record: a file that a measured process maps and keeps its totals in, so that they
 * outlast it. It is a header and then entries, in the machine's byte order. Entries are only ever
 * appended, and refer to earlier ones by number: those of each type count from 0.
 *
 * A thread's layout says what the words of its readings are (result/reading/source.h). Format 1
 * lacks LIVE_ALL_GROUPS, LIVE_SWITCHED, LIVE_WORK and the first start of a marker. Formats 1 and
 * 2 have their description in the form of a run file, and lack LIVE_PROCESS.
 */
#ifndef RESULT_LIVE_FORMAT_H
#define RESULT_LIVE_FORMAT_H

#include "launch/run_id.h"
#include "result/reading/source.h"

#include <stdint.h>

#define LIVE_MAGIC "CSLIVE\n"
#define LIVE_PREFIX "corescope-"
#define LIVE_SUFFIX ".live"
/* The group that a reader adds for LIVE_WORK. */
#define LIVE_DECLARED_GROUP "DECLARED"
/* A record's name starts with its first rank and its host. The process's number follows. */
#define LIVE_NAME_START LIVE_PREFIX "%d-%s+"

enum { LIVE_OLDEST_FORMAT = 1, LIVE_FORMAT = 3, LIVE_NONE = -1, LIVE_ALL_GROUPS = INT32_MAX };

struct live_header {
    char magic[8];
    uint32_t format;
    int32_t rank;
    uint64_t used;    /* the bytes of the header and the complete entries */
    uint64_t started; /* nanoseconds since 1970 */
    double seconds_per_tick;
    int32_t lost;      /* the errno that kept the file from growing, or 0 */
    uint32_t finished; /* functions that are still open end at the last reading, and rightly so */
    int64_t pid;
    char host[80];
};

enum live_type {
    LIVE_PADDING = 1,
    LIVE_DESCRIPTION, /* result/live/description.h; a record without it measures time alone */
    LIVE_METADATA,    /* a key and its value */
    LIVE_REGION,
    LIVE_LAYOUT,
    LIVE_NODE,
    LIVE_USER_EVENT,
    LIVE_SWITCHED, /* the program changes groups itself, so LIVE_ALL_GROUPS means the first */
    LIVE_WORK,
    LIVE_PROCESS,
    LIVE_SITE, /* these four are in result/waits/format.h */
    LIVE_ACTIVITY,
    LIVE_WAIT,
    LIVE_SPECIMENS,
    LIVE_RENAMING, /* these three are in extra_format.h */
    LIVE_CORRECTION,
    LIVE_PARAMETER,
    LIVE_TYPE_COUNT
};

struct live_entry {
    uint32_t type;
    uint32_t size; /* with this heading; a multiple of 8 */
};

enum live_ending {
    LIVE_UNENDED,  /* it is still running, or was killed */
    LIVE_EXITED,   /* by exit() or _exit() */
    LIVE_REPLACED, /* by exec() or daemon(): its functions end at the last reading */
    LIVE_SIGNALLED,
};

/* The process's part in its run. It is the first entry. */
/* A profiled process has this context until it has signed the roster, and has measured nothing. */
enum { LIVE_UNSIGNED = INT32_MAX };

struct live_process {
    struct live_entry entry;
    struct run_id run;
    int32_t job_size;       /* as MPI tells it; 0 before MPI_Init() */
    int32_t context, image; /* see launch/roster.h */
    uint32_t is_descendant; /* another process of the run has started it */
    uint32_t ending;
    int32_t exit_status; /* as a shell gives it, or LIVE_NONE */
};

/* Strings follow one another, each with its 0 byte. */
struct live_text {
    struct live_entry entry;
    char strings[];
};

/* A timer whose passes are not those of one thread of the program is LIVE_DISCARDED. */
enum live_kind { LIVE_MARKER, LIVE_TIMER, LIVE_CODE, LIVE_EVENT_NAME, LIVE_DISCARDED };

struct live_region {
    struct live_entry entry;
    uint32_t kind;
    int32_t line;
    /*
     * In the program or library `file`, or 0. LIVE_CODE has this instead of a name. It adds the
     * routine to a timer's name, and the source line to an event's.
     */
    uint64_t address;
    char strings[]; /* name, file, label; with an address, the label is the file's build */
};

/* One thread's use of one group. */
struct live_layout {
    struct live_entry entry;
    uint32_t thread;
    int32_t cpu;    /* that it is pinned to, or LIVE_NONE */
    uint32_t group; /* which -g group, or LIVE_ALL_GROUPS */
    uint32_t width; /* the words of a whole reading */
    uint32_t source_count;
    int32_t error;       /* the errno of a failed read, after which no count is valid */
    uint64_t pair_ticks; /* what a start and a stop cost */
    /* The reading of the last stop, that of the last checkpoint, and then the sources. */
    uint64_t words[];
};

enum live_node_flag {
    LIVE_OVERLAPPED = 1, /* went on after its parent had stopped */
    LIVE_WAS_RESET = 2,
    LIVE_INHERITED = 4, /* the open pass began before a fork, so the child need not end it */
    LIVE_ROOT = 8,      /* the profiler's timer around the whole thread */
    LIVE_SPLIT = 16,    /* a pass went on in another node, or came from one */
};

/* One path of a thread's call tree. */
struct live_node {
    struct live_entry entry;
    uint32_t layout, region;
    int32_t parent;
    uint16_t flags;
    uint16_t width; /* less than the layout's if it leaves out the shared counters */
    uint64_t calls, untimed_calls;
    /*
     * The totals, and then the reading at the start of the open pass, whose ticks are 0 if none. A
     * marker has one more word: the ticks of its first start.
     */
    uint64_t words[];
};

struct live_user_event {
    struct live_entry entry;
    uint32_t layout, region;
    int32_t context; /* the node that it happened in, if that is part of its name; or LIVE_NONE */
    uint32_t unused;
    uint64_t count;
    double minimum, maximum, sum, sum_of_squares;
};

/* What a program has declared that it does in a marker's node. */
struct live_work {
    struct live_entry entry;
    int32_t node;
    uint32_t unused;
    struct live_amounts {
        double flops, bytes;
    } total, latest;
    /* How many calls the node has once the pass ends for which `latest` was declared. */
    uint64_t latest_call;
};

static inline uint64_t *live_last_stop(const struct live_layout *layout)
{
    return (uint64_t *)layout->words;
}

static inline uint64_t *live_checkpoint(const struct live_layout *layout)
{
    return live_last_stop(layout) + layout->width;
}

static inline struct count_source *live_sources(const struct live_layout *layout)
{
    return (struct count_source *)(live_checkpoint(layout) + layout->width);
}

static inline uint64_t *live_start(const struct live_node *node)
{
    return (uint64_t *)node->words + node->width;
}

static inline uint64_t *live_first_start(const struct live_node *node)
{
    return live_start(node) + node->width;
}

#endif
