/* What tau_exec and tau_python do once their options are parsed. */
#ifndef PROFILE_EXEC_RUN_H
#define PROFILE_EXEC_RUN_H

#include "profile/exec/options.h"

/* Becomes the command, measured as chosen. Otherwise returns an exit status. */
int exec_run(const struct exec_choices *chosen, char *const *command);

#endif
