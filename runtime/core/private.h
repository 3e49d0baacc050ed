/*
 * What liblikwid offers to libTAU, under the symbol version CORESCOPE_PRIVATE. It may change with
 * any release. This file is about the process; tree.h is about the calling thread.
 *
 * Unless stated, a call is thread-safe, leaves errno alone, and does not use malloc().
 */
#ifndef RUNTIME_CORE_PRIVATE_H
#define RUNTIME_CORE_PRIVATE_H

#include "base/error.h"
#include "result/live/extra_format.h"

#include <stdbool.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

/* A marker's tag, a timer, a function or the name of a user event. It lives for ever, forks too. */
struct region {
    uintptr_t key; /* finds it in a tree: a function's address, or else a number of the runtime's */
    int mode;      /* the profiler's own, as is `data`; they start as 0 */
    void *data;
    bool reads_shared; /* socket-wide counters: markers do. Set it before the first call */

    enum live_kind kind;
    const char *name, *file, *label; /* never NULL */
    int line;
    uint64_t address; /* in the program or library `file`; 0 for a region that has only a name */

    /* The runtime's own. */
    uint32_t number, record_generation;
    struct live_region *entry;
    bool is_discarded;
    unsigned warnings;

    /* The profiler's own too. */
    _Atomic unsigned traits;
    _Atomic size_t type_length;
    const char *_Atomic scope;
};

struct thread;
struct node;

/* Told of each start and stop, markers too, properly nested. The thread is held meanwhile. */
typedef void corescope_observer(struct thread *thread, const struct node *node, bool entering,
                                const uint64_t *reading);

struct corescope_settings {
    const char *record_folder; /* must exist */
    const char *const *events; /* names, ending with NULL; NULL for time alone */
    int rank;
    struct run_id run;
    struct region *root;          /* entered by each thread before anything else; may be NULL */
    corescope_observer *observer; /* may be NULL */
};

enum corescope_launch {
    CORESCOPE_ALONE,
    CORESCOPE_FOR_MARKERS,   /* -m, or the LIKWID_* variables: no functions are wanted */
    CORESCOPE_FOR_FUNCTIONS, /* --functions: the launcher gathers the record and removes it */
};

/* Who started the process. It starts nothing. */
EXPORTED enum corescope_launch corescope_launch(void);

/*
 * Starts measuring. A launcher's folder, events and rank win over those of the settings. An unknown
 * event is dropped with a warning. Call it before the first marker; with events, it uses malloc().
 */
EXPORTED int corescope_start(const struct corescope_settings *settings, struct error *err);

/*
 * The one region with this kind (LIVE_TIMER or LIVE_EVENT_NAME) and name; the first definition
 * gives the rest. `file` and `label` may be NULL. These two take a lock, work before
 * corescope_start(), and return NULL if memory is short or the call interrupted the runtime.
 */
EXPORTED struct region *corescope_region(enum live_kind kind, const char *name, const char *file,
                                         int line, const char *label);

/* The one region of the function at this address. Whoever reads the record names it. */
EXPORTED struct region *corescope_function(const void *address);

/*
 * The one region with this kind and name for `code`, which came from corescope_function(). Whoever
 * reads the record adds the routine to a timer's name, and the source line to an event's.
 */
EXPORTED struct region *corescope_region_at(enum live_kind kind, const char *name,
                                            const struct region *code);

/*
 * The addresses of functions that are gone may now stand for others. Pass NULL after dlclose(), or
 * an address in a library that is about to go.
 */
EXPORTED void corescope_forget_unloaded(const void *leaving);

/* Readers leave the timer out, and put what ran inside it under its caller. True the first time. */
EXPORTED bool corescope_discard(struct region *timer);

/*
 * Gives a timer or event that has no address this name and label, for all that it has measured too.
 * Its old name is then free for another. NULL keeps what it has. Earlier texts stay valid.
 */
EXPORTED void corescope_rename(struct region *region, const char *name, const char *label);

/* The last value of a key stands. */
EXPORTED void corescope_metadata(const char *key, const char *value);
EXPORTED void corescope_metadata_number(const char *key, long long number);
EXPORTED void corescope_set_rank(int rank);

/*
 * Notes the present reading of every thread in the record, so that its open functions count up to
 * now. `finished` says that they end here. Returns the record's path, for live_read() and at last
 * unlink(); NULL if the process has none, as a forked child that never measured.
 */
EXPORTED const char *corescope_checkpoint(bool finished);

/*
 * The process's entry in its record, for the caller to fill in. NULL if the process is not
 * measured. Neither this nor a checkpoint allocates, so both serve in a signal handler.
 */
EXPORTED struct live_process *corescope_process(void);

/*
 * Adds a copy of an entry to the record, for the caller to keep up to date. `*number` is then its
 * number among those of its type. NULL if memory is short or the process is not measured.
 */
EXPORTED void *corescope_add_entry(const struct live_entry *model, int32_t *number);

/* The region's number in the record, for such an entry; or LIVE_NONE. */
EXPORTED int32_t corescope_region_number(struct region *region);

/* The record's path without a checkpoint, or NULL. */
EXPORTED const char *corescope_record(void);

/* A signal handler turns this on, so that it gives up rather than wait for another thread. */
EXPORTED void corescope_set_impatient(bool impatient);

/*
 * Calls `work` on a large stack of its own, with signals and cancellation held off. A write beyond
 * the program's limit on file size only fails, and errno is restored.
 */
EXPORTED void corescope_aside(void (*work)(void *), void *argument);

/*
 * The handlers run in a child of a measured process, in their order, before it first measures. That
 * includes children of clone() and _Fork(), so they must not count on pthread_atfork().
 */
EXPORTED void corescope_on_fork(void (*handler)(void));

/* Before vfork(): the child borrows the calling thread's memory, and must not be measured in it. */
EXPORTED void corescope_lend_thread(void);

/* Whether the caller is such a child. */
EXPORTED bool corescope_is_borrower(void);

/* Before longjmp(), to the function that has this stack pointer; 0 if that is not known. */
typedef void corescope_jump_handler(uintptr_t stack_pointer);
EXPORTED corescope_jump_handler corescope_before_jump;

/* How often the calling thread has jumped. */
EXPORTED unsigned long corescope_jumps(void);

/* Has corescope_before_jump() call this in place of corescope_abandon_call(). */
EXPORTED void corescope_on_jump(corescope_jump_handler *handler);

/* A signal handler is jumping out of a start or stop, which will never finish. */
EXPORTED void corescope_abandon_call(void);

/* When the finishing checkpoint ended the open functions, for its caller; 0 before that. */
EXPORTED uint64_t corescope_final_ticks(void);

/* The clock of all readings. */
EXPORTED uint64_t corescope_ticks(void);

/* Its rate as of the last checkpoint, and as measured anew: the later, the more exact. */
EXPORTED double corescope_seconds_per_tick(void);
EXPORTED double corescope_measure_tick(void);

#endif
