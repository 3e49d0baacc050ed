/*
 * After inlining, a compiler gives every function hooks. Those of the functions that are not to be
 * measured are overwritten with no-ops in the linked file, so that they cost nothing.
 */
#ifndef PROFILE_WRAPPER_PRUNE_H
#define PROFILE_WRAPPER_PRUNE_H

#include "profile/select/selection.h"

struct pruning {
    const struct selection *selection;
    bool with_headers; /* the user's own headers keep their hooks */
    bool from_clang;   /* the hooks are Clang's, and not GCC's */
};

/* A file that is not for x86-64, or whose routines cannot be read, stays as it is. */
int prune_hooks(const char *path, const struct pruning *pruning, struct error *err);

#endif
