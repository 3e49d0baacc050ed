/*
 * A command that is ready to start: found, with its environment and placement. Preparing one does
 * not change this process. Start it with launch_exec(), or any number of times with launch/child.h.
 */
#ifndef LAUNCH_LAUNCH_H
#define LAUNCH_LAUNCH_H

#include "base/install.h"
#include "base/strlist.h"
#include "topology/binding.h"

#include <sys/resource.h>

struct launch {
    char *const *argv; /* borrowed */
    char *path;        /* the file that argv[0] names */
    struct strlist environment;
    int streams[3];           /* descriptors to become its 0, 1 and 2; -1, the default, for ours */
    int orphan_signal;        /* what a child gets if this process is killed; SIGKILL by default */
    struct rlimit file_limit; /* as at launch_init(), so the caller may raise its own afterwards */

    /* Set by placement_apply(). */
    const struct topology *topology;
    struct cpulist cpus;
    enum memory_policy memory;
};

/* Looks argv[0] up as a shell would, and copies the environment. Clear it even after a failure. */
int launch_init(struct launch *launch, char *const *argv, struct error *err);

/* The exit status for a failure of launch_init(), launch_exec() or child_release(): 127, 126, 1. */
int launch_failure_status(const struct error *err);

/* The command's variable, or NULL. Valid until that variable is changed. */
const char *launch_getenv(const struct launch *launch, const char *name);

/* A shortage of memory in these shows when the command is started. */
void launch_setenv(struct launch *launch, const char *name, const char *format, ...) PRINTF_LIKE(3);
void launch_unsetenv(struct launch *launch, const char *name);

/* These add a library to the end of LD_PRELOAD: an installed one by its file name, or any. */
int launch_preload(struct launch *launch, enum install_folder folder, const char *library,
                   struct error *err);
int launch_preload_file(struct launch *launch, const char *path, struct error *err);

/* Whether it is a statically linked program, into which nothing can be preloaded. */
bool launch_is_static(const struct launch *launch);

/* Turns this process into the command. Returns only on failure. */
int launch_exec(const struct launch *launch, struct error *err);

void launch_clear(struct launch *launch);

#endif
