/* What a compiler's command line asks for. The words themselves are never changed. */
#ifndef PROFILE_WRAPPER_INVOCATION_H
#define PROFILE_WRAPPER_INVOCATION_H

#include "base/strlist.h"

/* Starts zeroed. */
struct invocation {
    struct strlist arguments; /* for the compiler */
    struct strlist own;       /* for the wrapper: -optVerbose, -tau_options=..., -tau:show */
    struct strlist sources;
    char *output; /* NULL without -o */
    bool has_inputs;
    bool makes_objects;
    bool defers_code;   /* to the link: its objects may hold no machine code */
    bool makes_no_code; /* it only preprocesses or checks */
    bool skips_link;
    bool links_statically;
    bool chooses_hooks;     /* it turns -finstrument-functions off, or has Clang's other form */
    bool needs_early_hooks; /* it asks for hooks before inlining, or allows no others */
    bool is_probe;          /* a test program of configure or CMake */
};

/* `words` end with NULL. Response files (@FILE) are looked into. */
int invocation_read(struct invocation *invocation, char *const *words, struct error *err);

void invocation_clear(struct invocation *invocation);

#endif
