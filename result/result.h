/*
 * The result of a run: ranks > places > rows (a call tree) > values.
 *
 * Machines, groups, regions, paths and reasons are defined once for the run, by the functions of
 * this file, and are referred to by number. Everything else is plain data that a producer fills in.
 * The result owns all of it. Adding to an array may move it, so keep numbers, not pointers.
 */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "base/error.h"
#include "base/keyset.h"
#include "base/strlist.h"
#include "launch/run_id.h"
#include "result/meaning.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Stands for no CPU, socket, parent, region and so on. */
enum { RESULT_NONE = -1 };

/* ---- Values ---- */

enum value_state {
    VALUE_ABSENT, /* not measured; so is a zeroed value */
    VALUE_MEASURED,
    VALUE_ELSEWHERE, /* a shared counter that another place of the same unit holds */
};

struct value {
    long double number; /* holds any 64-bit count exactly; scaled up already if multiplexed */
    float coverage;     /* the share of the time that the counter really ran, up to 1 */
    int32_t unit; /* for a shared event: the same number in all places of a host that share it */
    /*
     * Seconds, or 0 if unknown. Of a shared count: the time that it covers, in which any thread of
     * the unit was at work. Of the time of a thread that shared its CPU: its part of the CPU's.
     */
    float span;
    uint32_t reason : 30; /* if absent: from result_reason(), or 0 */
    enum value_state state : 2;
};

static inline struct value value_measured(long double number)
{
    return (struct value){.number = number, .coverage = 1, .state = VALUE_MEASURED};
}

static inline struct value value_absent(uint32_t reason)
{
    return (struct value){.reason = reason};
}

static inline struct value value_elsewhere(int32_t unit)
{
    return (struct value){.coverage = 1, .unit = unit, .state = VALUE_ELSEWHERE};
}

/* What a table shows: NaN if absent, and 0 if counted elsewhere. */
static inline long double value_number(struct value value)
{
    return value.state == VALUE_ABSENT ? NAN : value.state == VALUE_MEASURED ? value.number : 0;
}

/* ---- Definitions ---- */

struct result_cpu {
    int id;                           /* the kernel's number */
    int core, die, llc, numa, socket; /* dense numbers across the host, or RESULT_NONE */
};

struct result_machine {
    const char *cpu_name, *cpu_type;
    const char *architecture; /* the folder of groups/ */
    double clock_hz;          /* nominal; 0 if unknown */
    int sockets, numa_domains;
    const struct result_cpu *cpus; /* in compact order; may be empty */
    size_t cpu_count;
};

struct result_event {
    const char *name;
    const char *counter; /* its name in formulas, with any options */
    bool shared;         /* counted once for a socket, cache or core, not for each place */
    /* If not 0: formulas and tables see the count as a share of the row's value at this index. */
    uint16_t share_of;
    enum meaning_role role; /* set by result_group() */
};

struct result_metric {
    const char *name, *formula;
    const char *words;      /* its meaning as the source stated it; NULL or "" if it did not */
    struct meaning meaning; /* set by result_group() */
};

struct result_group {
    const char *name; /* "Custom" for an event string */
    const struct result_event *events;
    size_t event_count;
    const struct result_metric *metrics;
    size_t metric_count;
};

enum region_kind {
    REGION_PROGRAM,  /* a whole command or measuring period */
    REGION_MARKER,   /* a marker's tag */
    REGION_FUNCTION, /* a routine, or a TAU timer */
    REGION_SAMPLE,   /* where samples fell: its calls are samples, and its time an estimate */
};

/* Whose time a region is. */
enum region_role {
    REGION_OWN,          /* the program's or a library's */
    REGION_MPI_CALL,     /* or a sample in MPI */
    REGION_MPI_SETUP,    /* MPI_Init() or MPI_Finalize() */
    REGION_MPI_WAIT,     /* an MPI call, or a part of one, that only waits */
    REGION_OPENMP_SHARE, /* a thread's work in a parallel region */
    REGION_OPENMP_WAIT,  /* for a barrier, a lock or tasks; or the start of a team */
    REGION_OPENMP_IDLE,  /* a worker between regions */
    REGION_THREAD_WAIT,  /* for another thread to end */
    REGION_OURS,         /* the profiler's root, around the whole of a thread */
    REGION_CONTEXT,      /* in TAU's files: it repeats a timer, for its samples or a parameter */
    REGION_INLINED,      /* beneath a sampled line, whose time it repeats: it has none of its own */
    REGION_IN_KERNEL,    /* these four are in result/unsampled.h */
    REGION_RUNNING,
    REGION_CPU_WAIT,
    REGION_ASLEEP,
};

/* What a region stands for if it is no routine of the program or its libraries. */
enum placeholder {
    PLACEHOLDER_NONE,
    PLACEHOLDER_THREAD,    /* the profiler's timer around main() or a whole thread */
    PLACEHOLDER_MEASURING, /* samples in the profiler's own code */
    PLACEHOLDER_UNNAMED,   /* code whose name is not known */
    PLACEHOLDER_CUT,       /* the callers beyond the end of a sampled stack */
    PLACEHOLDER_CALLERS,   /* callers that TAU's short call paths do not tell apart */
    PLACEHOLDER_UNTIMED,   /* a routine's own time, mixed with that of throttled callees */
};

#define PLACEHOLDER_MEASURING_ROW "[measuring]"
#define PLACEHOLDER_CALLERS_ROW "[several callers]"
#define PLACEHOLDER_UNTIMED_ROW "[own time or untimed calls]"

struct result_region {
    const char *name;
    enum region_kind kind;
    const char *file;             /* the source file; NULL or "" if unknown */
    int line;                     /* 0 if unknown */
    const char *label;            /* TAU's timer group, such as "MPI"; may be NULL */
    enum region_role role;        /* set by result_region() */
    enum placeholder placeholder; /* likewise */
};

/* A region as reached through its callers. A parent's number is lower than its children's. */
struct result_path {
    int32_t parent; /* RESULT_NONE at the top */
    int32_t region;
};

/* ---- Measurements ---- */

enum row_flag {
    ROW_OPEN = 1,       /* not left when the process ended; a marker's last pass is then missing */
    ROW_OVERLAPPED = 2, /* outlasted its parent, whose exclusive values are thus unknown */
    ROW_TOO_SHORT = 4,  /* measuring it cost more than 5% of its time */
    ROW_THROTTLED = 8,
    ROW_NO_CALLS = 16,      /* its calls were not counted */
    ROW_HOLDS_UNTIMED = 32, /* its exclusive values include the calls of a throttled callee */
};

/* One group's measurement of one path in one place. */
struct result_row {
    int32_t path, group;
    uint32_t flags;
    uint64_t calls;          /* those that `values` cover */
    uint64_t untimed_calls;  /* further calls, counted but not measured */
    uint64_t child_calls;    /* only with `exclusive` */
    struct value *values;    /* inclusive: see ROW_TIME and ROW_EVENTS */
    struct value *exclusive; /* NULL, unless the place has `partial_paths` */
};

/* A row's values are its time in seconds, then one for each event of its group. */
enum { ROW_TIME, ROW_EVENTS };

/* TAU's user event: a summary of the numbers that a program reported under one name. */
struct result_user_event {
    int32_t name; /* from result_text() */
    uint64_t count;
    double minimum, maximum, sum, sum_of_squares;
};

/* Those calls of a region in which the program gave a name this value. They repeat its rows. */
struct result_parameter {
    int32_t region, group;
    int32_t name; /* from result_text() */
    int64_t value;
    uint64_t calls, untimed_calls, child_calls;
    struct value *values; /* a row's inclusive values, and then the exclusive ones */
};

/* What a program has added to the totals of a timer, by setting them itself. */
struct result_correction {
    int32_t region;
    double calls, child_calls, inclusive_seconds, exclusive_seconds;
};

enum place_kind {
    PLACE_CPU,     /* what ran on one CPU */
    PLACE_THREAD,  /* one thread */
    PLACE_PROCESS, /* a command with all its threads and children */
};

struct result_place {
    enum place_kind kind;
    int cpu;    /* that CPU, or the one that a thread is pinned to; else RESULT_NONE */
    int thread; /* a thread's number in its rank, from 0 */
    /*
     * Normally the rows are a whole call tree, in the order of first use, and exclusive values
     * follow from it. TAU's files have only the innermost frames of each path. Then a top-level row
     * is a region's total over all callers, deeper rows are fragments, and each has `exclusive`.
     * Set this before adding rows.
     */
    bool partial_paths;
    struct result_row *rows;
    size_t row_count;
    struct result_user_event *user_events;
    size_t user_event_count;
    /* These come from a live record, and go only into TAU's rows. */
    struct result_parameter *parameters;
    size_t parameter_count;
    struct result_correction *corrections;
    size_t correction_count;
};

/* One step of a timeline. */
struct result_interval {
    double end; /* seconds since the start */
    int32_t group;
    struct value *values; /* a row's values for each place of the rank, place after place */
};

/* What a rank sent to one other rank. */
struct result_message {
    int peer;
    uint64_t count, bytes;
};

struct result_rank {
    int rank;     /* in MPI_COMM_WORLD; 0 without MPI */
    int repeat;   /* which run of a repeated measurement, from 0 */
    int32_t host; /* from result_text() */
    int32_t machine;
    int exit_status;         /* as a shell gives it, or RESULT_NONE */
    int mpi_processes;       /* those that are known to have called MPI_Init() */
    double mpi_jobs;         /* the sum of their shares in their jobs: 1/4 for one of four ranks */
    bool is_unfinished;      /* more was to come: it was killed or still ran when this was taken */
    bool has_vanished;       /* the last that is known of one of its processes is an exec() */
    struct strlist metadata; /* a key, its value, the next key... */
    struct result_place *places; /* in the order of their columns */
    size_t place_count;
    struct result_interval *intervals;
    size_t interval_count;
    struct result_message *messages;
    size_t message_count;
};

/* A measured limit of the machine, for the roofline. */
struct result_ceiling {
    int32_t name;   /* from result_text(): "DP", "SP", "L1", "L2", "L3", "Memory" */
    int32_t kernel; /* from result_text(): what reached it */
    bool bandwidth; /* `rate` is bytes a second, not FLOP a second */
    double rate;
    int cpu_count;
};

/* What a note is about, for code that decides on it. */
enum note_code {
    NOTE_FREE_TEXT,
    NOTE_CUT_SHORT, /* a process left functions open */
    NOTE_ESTIMATE,  /* a metric was scaled up */
    NOTE_ABSENCE,   /* it tells why some values are absent, and no more */
    NOTE_RUN,       /* what of a folder is left out, missing or of several programs */
};

struct result_note {
    enum note_code code;
    uint32_t reason; /* of NOTE_ABSENCE: as in those values */
};

struct result {
    struct strlist command;
    struct strlist notes; /* what the user should know, each once: causes and cures */
    int64_t start_time;   /* seconds since 1970; 0 if unknown */
    struct run_id run;    /* of several runs, the first; its size is the largest */
    int expected_ranks;   /* how many an MPI job started; 0 for a run without a launcher */

    struct result_rank *ranks; /* by repeat, then by rank; a rank that died may be missing */
    size_t rank_count;
    struct result_ceiling *ceilings;
    size_t ceiling_count;

    /* Read these; add to them only through the functions below. */
    struct result_machine *machines;
    size_t machine_count;
    struct result_group *groups;
    size_t group_count;
    struct result_region *regions;
    size_t region_count;
    struct result_path *paths;
    size_t path_count;

    struct result_note *note_codes; /* for the first of `notes`; use result_note_at() */
    size_t note_code_count;

    struct result_index *index;
};

/* NULL if memory is short. */
struct result *result_new(void);
void result_free(struct result *result);

/*
 * Each of these copies a definition into the result, unless it has an equal one, and returns its
 * number, or -1. A NULL string in it becomes "". Only a group can fail for another cause than
 * memory: a faulty formula. Machines are equal even if their clocks differ by measuring noise,
 * and groups even if only one of them states its metrics' meanings.
 */
int32_t result_text(struct result *result, const char *text, struct error *err);
int32_t result_machine(struct result *result, const struct result_machine *machine,
                       struct error *err);
int32_t result_group(struct result *result, const struct result_group *group, struct error *err);
int32_t result_region(struct result *result, const struct result_region *region, struct error *err);
int32_t result_path(struct result *result, int32_t parent, int32_t region, struct error *err);

/* The path of a whole command: one REGION_PROGRAM at the top. */
int32_t result_program_path(struct result *result, struct error *err);

/* The number for why a value is absent, in a few words. It is 0, "not measured", without memory. */
uint32_t result_reason(struct result *result, const char *text);

/* The text behind a number from result_text() or result_reason(). */
const char *result_string(const struct result *result, int32_t number);
size_t result_string_count(const struct result *result);

/*
 * Adds a note with a code, unless the result has its text; -1 if memory is short. A note that no
 * code decides on may go straight into `notes`.
 */
int result_add_note(struct result *result, struct result_note note, const char *format, ...)
    PRINTF_LIKE(3);
/* A NOTE_ABSENCE that reads "WHAT: REASON". */
int result_note_absence(struct result *result, const char *what, const char *reason);

struct result_note result_note_at(const struct result *result, size_t number);
bool result_has_note(const struct result *result, struct result_note note);

/* The compiled formula of a group's metric. */
const struct formula *result_formula(const struct result *result, int32_t group, size_t metric);

/* How many values a row of this group has. */
static inline size_t result_value_count(const struct result *result, int32_t group)
{
    return ROW_EVENTS + result->groups[group].event_count;
}

/*
 * Each of these appends an element, with its values absent, and returns it, or NULL if memory is
 * short. User events, messages and ceilings are appended with ARRAY_APPEND.
 */
struct result_rank *result_add_rank(struct result *result, int rank, const char *host,
                                    int32_t machine, struct error *err);
struct result_place *result_add_place(struct result_rank *rank, enum place_kind kind, int cpu,
                                      int thread, struct error *err);
struct result_row *result_add_row(const struct result *result, struct result_place *place,
                                  int32_t path, int32_t group, struct error *err);
/* Add all of the rank's places first. */
struct result_interval *result_add_interval(const struct result *result, struct result_rank *rank,
                                            int32_t group, double end, struct error *err);

/* TAU keeps the communication matrix in user events of this name, which ends in the peer. */
#define RESULT_TRAFFIC_EVENT "Message size sent to node "

/* Adds the messages of a user event to the rank's, unless `peer` is RESULT_NONE. */
int result_add_traffic(struct result_rank *rank, int peer, uint64_t count, double bytes,
                       struct error *err);

/* Gives the result this identity unless it has one. Its size only grows. */
void result_add_run(struct result *result, struct run_id run);

/* For streaming: frees a rank's intervals, or all ranks, and keeps the definitions. */
void result_drop_intervals(struct result_rank *rank);
void result_drop_ranks(struct result *result);

/* Takes back a rank that could not be completed. */
void result_drop_last_rank(struct result *result);

/* Takes back all but the first `kept` notes. */
void result_drop_notes(struct result *result, size_t kept);

/* Puts ranks that arrived in any order in theirs. */
void result_sort_ranks(struct result *result);

#endif
