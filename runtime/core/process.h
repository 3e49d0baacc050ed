/* Whether and how this process is measured. */
#ifndef RUNTIME_CORE_PROCESS_H
#define RUNTIME_CORE_PROCESS_H

#include "perfctr/regions/brief.h"
#include "runtime/core/private.h"
#include "symbols/loaded.h"

#include <stdatomic.h>

enum process_state { PROCESS_UNDECIDED, PROCESS_OFF, PROCESS_ON };

extern atomic_int process_state __attribute__((visibility("hidden")));

/* It does not change within a round. */
struct process_setup {
    struct brief *brief;
    struct region *root;
    corescope_observer *observer;
    bool counts_all_groups; /* at once, in place of the first */
};

/* Where the program's own string literals are. */
extern struct loaded_range process_constants __attribute__((visibility("hidden")));

const struct process_setup *process_setup(void);

/* Starts measuring if the environment asks for it, and returns whether the process is measured. */
bool process_start(void);

/* The number of the -g group that threads are to use, or -1 if the process is not measured. */
int process_active_group(void);

/* The plan that counts that group; NULL for time alone. */
const struct counter_plan *process_plan(uint32_t group);

/* Takes the lock, if the process is measured. A child that has gone unnoticed is noticed first. */
bool process_lock(void);

/* What a child does with its parent's threads, before any other handler. It needs the lock. */
void process_on_fork(void (*handler)(void));

/* These need the lock. The first gives the group's number for a layout of the record. */
uint32_t process_recorded_group(uint32_t group);
void process_next_group(void);
void process_refine_clock(void);

/*
 * Makes the first group the only one that has been counted so far. That is for a process which
 * shares a socket with one that switches: both would count it for the later groups.
 */
void process_keep_to_one_group(void);

/* Writes a marker result file, and warns if it cannot. Returns 0 or a negative errno value. */
int process_write_file(const char *path);

/* Likewise, but fills an empty struct with what that file would hold. */
struct marker_file;
int process_marker_totals(struct marker_file *totals);

/* Delivers the result, if no launcher does. */
void process_close(void);

/*
 * With the LIKWID_* variables alone, a process may measure several times: see variables_reopen().
 * Each such round has its own brief, record and workers. This is how many have ended.
 */
unsigned process_round(void);

/* Takes the lock, unless this round has ended: its threads must not add to a later record. */
bool process_lock_round(unsigned round);

/*
 * For an INIT. If the round is over, this ends it and returns true; process_start() then begins the
 * next. Its brief and record stay mapped, since other threads may still be in its regions.
 */
bool process_reopen(void);

/* The program has read this marker result file. */
void process_note_reading(const char *path);

#endif
