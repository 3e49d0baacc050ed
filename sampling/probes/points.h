/*
 * Where the probes go. The kernel's return probes replace return addresses, which aborts a C++
 * program at its first exception. So the instructions that leave a routine are probed instead.
 */
#ifndef SAMPLING_PROBES_POINTS_H
#define SAMPLING_PROBES_POINTS_H

#include "sampling/probes/choice.h"
#include "sampling/spaces.h"

/* One instruction can have several. They take effect in this order. */
enum probe_role {
    PROBE_RESUME = 1, /* the calls made from here are over: by a return, exception or longjmp() */
    PROBE_ENTRY = 2,
    PROBE_LOOP_HEAD = 4, /* an entry that the routine's own loop passes again */
    PROBE_RETURN = 8,
    PROBE_HAND_OVER = 16,      /* a jump that may end the routine, to one whose return is probed */
    PROBE_JUMP_AWAY = 32,      /* a jump that ends it, to any other */
    PROBE_IN_GO = 64,          /* a register holds the goroutine */
    PROBE_STACK_MOVE = 128,    /* Go is about to move a goroutine's stack */
    PROBE_GOROUTINE_END = 256, /* the goroutine leaves all its calls */
};

struct probe {
    struct site site; /* `file` is the module's number */
    unsigned roles;
    size_t target; /* of an entry, a return or a jump */
};

/* Starts zeroed. */
struct probe_points {
    struct probe *probes;
    size_t count;
    bool in_go;          /* some are in Go's code, and need all registers */
    struct keyset sites; /* numbers the probes */
    struct keyset return_sites;
};

/* A routine whose code cannot be probed safely is left out, with a note. */
int probe_points_make(struct probe_points *points, const struct choice *choice,
                      struct strlist *notes, struct error *err);

/* NULL if there is none. */
const struct probe *probe_points_find(const struct probe_points *points, struct site site);

/* Whether a return to that site meets a PROBE_RESUME. */
bool probe_points_sees_return(const struct probe_points *points, struct site site);

void probe_points_clear(struct probe_points *points);

#endif
