/*
 * The open counters of a socket, cache or core. They are opened once, since copies would have to
 * take turns: all threads and processes that measure the unit read the same ones, and share a table
 * in memory. Nothing here uses malloc() but a read of powercap. Failures are errno values.
 */
#ifndef PERFCTR_UNITS_UNIT_H
#define PERFCTR_UNITS_UNIT_H

#include "perfctr/counters/group.h"
#include "perfctr/plan/plan.h"

#include <pthread.h>
#include <stdatomic.h>

struct unit_table {
    atomic_uint users;               /* the counters run while this is not 0 */
    uint32_t capacity;               /* how many stretches fit */
    atomic_uint taken;               /* how many exist */
    atomic_uint processes, visitors; /* how many have used the table so far */
    atomic_bool has_switched;        /* some process has gone on to another group */
    _Atomic uint64_t swept_at;       /* the last search for dead visitors (coarse clock) */
    /* A word for each bundle, which holds a powercap zone's total; then see stretch.c. */
    _Atomic uint64_t words[];
};

enum { UNIT_MOST_VISITORS = 1024, VISITOR_MOST_STRETCHES = 21 };

/* A thread's entry in the table. The kernel frees its lock if the thread is killed or execs. */
struct unit_visitor {
    pthread_mutex_t life;
    uint32_t count;
    uint32_t stretches[VISITOR_MOST_STRETCHES]; /* the first few that it is inside */
};

struct unit {
    const struct counter_plan *plan;
    const struct plan_unit *planned;
    struct unit_table *table;
    size_t table_size;
    int table_fd;                  /* -1 unless it can be passed to another process */
    struct counter_group groups[]; /* one for each bundle */
};

/* One thread's use of a unit. Set the first two fields. */
struct unit_reader {
    struct unit *unit;
    uint64_t *words;              /* room for two readings; the first is the latest */
    struct unit_visitor *visitor; /* or NULL */
    uint64_t fresh_until;
    int lost; /* the errno value for which counts are missing for good, or 0 */
};

/* One without counters or table; NULL if memory is short. The plan must outlive it. */
struct unit *unit_new(const struct counter_plan *plan, uint32_t number);

/* Opens the counters, stopped, and makes a table with room for so many stretches. */
int unit_open(struct unit *unit, uint32_t capacity, bool to_pass_on);

/* Maps the table of a unit that another process has opened, and takes its descriptor over. */
int unit_adopt_table(struct unit *unit, int fd);

/* Takes NULL. */
void unit_free(struct unit *unit);

/* Adds a user, or takes one away. The counters run while any process has one. */
void unit_use(const struct unit *unit, bool using);

/*
 * Brings the reader's words up to date. The bundles are read one after the other, so a reading is
 * blurred by the time that it takes. One that is younger than an eighth of that time is reused.
 */
int unit_read(struct unit_reader *reader);

bool unit_has_powercap(const struct unit *unit);

/* Call it every POWERCAP_POLL_SECONDS, and no wrap of such a counter is lost. */
void unit_poll_powercap(const struct unit *unit);

static inline const struct plan_bundle *unit_bundle(const struct unit *unit, size_t number)
{
    return plan_bundle(unit->plan, unit->planned->bundles.first + number);
}

/* The visitors are the last part of the table. */
static inline size_t unit_visitor_capacity(uint32_t capacity)
{
    return capacity < UNIT_MOST_VISITORS ? capacity : UNIT_MOST_VISITORS;
}

static inline struct unit_visitor *unit_visitors(const struct unit *unit)
{
    return (struct unit_visitor *)((char *)unit->table + unit->table_size) -
           unit_visitor_capacity(unit->table->capacity);
}

/* The words of a stretch besides its two readings. */
enum { UNIT_STRETCH_HEADING = 5 };

#endif
