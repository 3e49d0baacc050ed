/* The options of tau_exec, and the environment that they stand for. */
#ifndef PROFILE_EXEC_OPTIONS_H
#define PROFILE_EXEC_OPTIONS_H

#include "base/command.h"
#include "launch/launch.h"

struct exec_choices {
    const char *tags;
    bool io, memory, sampling, unwinding;
    const char *period, *source, *resolution, *group;
    struct strlist libraries;
    bool show, verbose, debugger;
    bool openmp; /* it changes nothing */
};

/* As command_start(), for a command that takes these options besides its own. */
char **exec_parse(struct exec_choices *chosen, struct command command, int argc, char **argv);

/* Sets the variables, LD_PRELOAD among them, that have the launch measured as chosen. */
int exec_prepare(const struct exec_choices *given, struct launch *launch, struct error *err);

#endif
