/* The options of tau_exec, and the environment that they stand for. */
#ifndef PROFILE_EXEC_OPTIONS_H
#define PROFILE_EXEC_OPTIONS_H

#include "base/options.h"
#include "launch/launch.h"

/* Parsing these fills `exec_choices`. */
extern const struct option_spec EXEC_OPTIONS[];

extern struct exec_choices {
    const char *tags;
    bool io, memory, sampling, unwinding;
    const char *period, *source, *resolution;
    struct strlist libraries;
    bool show, verbose, debugger;
} exec_choices;

/* Sets the variables, LD_PRELOAD among them, that have the launch measured as chosen. */
int exec_prepare(struct launch *launch, struct error *err);

#endif
