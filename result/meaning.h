/*
 * What a metric stands for. Group files and run files spell it in words, such as "more bandwidth L2
 * in", one for each aspect and in any order. docs/groups.md lists them.
 */
#ifndef RESULT_MEANING_H
#define RESULT_MEANING_H

#include "base/error.h"

#include <stdint.h>

enum meaning_direction { LESS_IS_BETTER, MORE_IS_BETTER, NEITHER_IS_BETTER };

enum meaning_role {
    ROLE_NONE,
    ROLE_FLOP_RATE,
    ROLE_BANDWIDTH,
    ROLE_VOLUME,
    ROLE_SLOT_SHARE,
    ROLE_POWER,
    ROLE_FAULT_RATE,
    ROLE_INSTRUCTIONS,
    ROLE_CYCLES,
    ROLE_BRANCHES,
    ROLE_BRANCH_RATE,
    ROLE_INSTRUCTIONS_PER_BRANCH,
    ROLE_LOADS_PER_STORE,
    ROLE_IPC,
    ROLE_CPI,
    ROLE_CYCLES_PER_UOP,
    ROLE_CLOCK,
    ROLE_UTILISATION,
    ROLE_BRANCH_MISSES,
    ROLE_CACHE_MISSES, /* of the last level */
};

/* What the role is about. A cache stands for the traffic between it and the level above. */
enum meaning_subject {
    OF_NOTHING,
    OF_L1,
    OF_L2,
    OF_L3,
    OF_MEMORY,
    OF_LOCAL_MEMORY,
    OF_REMOTE_MEMORY,
    OF_LINK,
    OF_LINK_DATA,
    OF_PACKAGE,
    OF_UNCORE,
    OF_DECLARED_WORK,
    OF_FRONT_END,
    OF_SPECULATION,
    OF_RETIRING,
    OF_BACK_END,
};

/* In is towards the core. Accesses are the requests that reach a cache, of either kind. */
enum meaning_flow { FLOW_BOTH, FLOW_IN, FLOW_OUT, FLOW_ACCESSES };
enum meaning_precision {
    PRECISION_ANY,
    PRECISION_DOUBLE,
    PRECISION_SINGLE,
    PRECISION_HALF,
    PRECISION_BF16
};
/* Which operations a FLOP rate has. Fixed are all but those on scalable vectors. */
enum meaning_vectors { VECTORS_ANY, VECTORS_FIXED, VECTORS_FROM_256, VECTORS_FROM_512 };

enum meaning_aspect {
    ASPECT_DIRECTION,
    ASPECT_ROLE,
    ASPECT_SUBJECT,
    ASPECT_FLOW,
    ASPECT_PRECISION,
    ASPECT_VECTORS,
    ASPECT_COUNT
};

enum { MEANING_UNIT_SIZE = 64 };

struct meaning {
    union {
        struct {
            uint8_t direction, role, subject, flow, precision, vectors;
        };
        uint8_t aspects[ASPECT_COUNT];
    };
    char unit[MEANING_UNIT_SIZE]; /* without brackets; "" if there is none */
};

/* Sets the aspects that `words` name. It fails for an unknown word, or two for one aspect, but
 * still sets the rest. */
int meaning_parse(struct meaning *meaning, const char *words, struct error *err);

/*
 * The meaning of a metric as `words` state it. If they are empty, as in LIKWID's group files and
 * in older results, it is told from the name. A unit that they lack is the name's, in brackets.
 */
struct meaning meaning_of_metric(const char *name, const char *words);

/* The role of instructions, cycles, branches or their or the cache's misses; or ROLE_NONE. */
enum meaning_role meaning_of_event(const char *name);

/* "" for an aspect that is not set. */
const char *meaning_word(const struct meaning *meaning, enum meaning_aspect aspect);

/* The factor to the plain unit: 1e6 for MFLOP/s, 1e9 for GBytes, 0.01 for per cent. */
double meaning_scale(const struct meaning *meaning);

#endif
