/*
 * A command that is ready to start: found, and with its environment. Preparing one does not change
 * this process. Start it with launch_become(), or any number of times with launch/child.h.
 */
#ifndef LAUNCH_LAUNCH_H
#define LAUNCH_LAUNCH_H

#include "base/install.h"
#include "base/strlist.h"

#include <sys/resource.h>
#include <sys/wait.h>

/* As in a shell, a process that a signal has killed has this status plus the signal's number. */
enum { LAUNCH_SIGNAL_BASE = 128 };

static inline int launch_shell_status(int waited)
{
    return WIFSIGNALED(waited) ? LAUNCH_SIGNAL_BASE + WTERMSIG(waited) : WEXITSTATUS(waited);
}

struct launch {
    char *const *argv; /* borrowed */
    char *path;        /* the file that argv[0] names */
    struct strlist environment;
    int streams[3];           /* descriptors to become its 0, 1 and 2; -1, the default, for ours */
    int orphan_signal;        /* what a child gets if this process is killed; SIGKILL by default */
    struct rlimit file_limit; /* as at launch_init(), so the caller may raise its own afterwards */

    /* May be NULL. It runs in the command's process, just before exec: see pin/placement.h. */
    int (*place)(const void *where, struct error *err);
    void *where; /* freed with the launch */
};

/* Adds the first `most` executables in PATH that have one of the names. Returns 0 or an errno. */
int launch_search(struct strlist *paths, char *const *names, size_t most);

/* Looks a command up as a shell would. */
int launch_find(const char *name, char path[static PATH_MAX], struct error *err);

/* Finds argv[0], and copies the environment. Clear it even after a failure. */
int launch_init(struct launch *launch, char *const *argv, struct error *err);

/* The exit status for a failure to find or to start a command: 127, 126 or 1. */
int launch_failure_status(const struct error *err);

/* The command's variable, or NULL. Valid until that variable is changed. */
const char *launch_getenv(const struct launch *launch, const char *name);

/* A shortage of memory in these shows when the command is started. */
void launch_setenv(struct launch *launch, const char *name, const char *format, ...) PRINTF_LIKE(3);
void launch_unsetenv(struct launch *launch, const char *name);
/* Each setting is NAME=VALUE, or NAME to remove that variable. */
void launch_putenv(struct launch *launch, const struct strlist *settings);
/* Has the loader search this folder first. It is left out if the loader would misread its name. */
void launch_prefer_libraries(struct launch *launch, const char *folder);

/* These add a library to the end of LD_PRELOAD: an installed one by its file name, or any. */
int launch_preload(struct launch *launch, enum install_folder folder, const char *library,
                   struct error *err);
int launch_preload_file(struct launch *launch, const char *path, struct error *err);
/* This one goes before the user's own. */
int launch_preload_first(struct launch *launch, enum install_folder folder, const char *library,
                         struct error *err);

/* Turns this process into the command. Returns only on failure. */
int launch_exec(const struct launch *launch, struct error *err);

/* Returns 0 to go on, LAUNCH_SKIP to start nothing, or -1 to refuse. */
typedef int launch_preparer(struct launch *launch, void *context, struct error *err);
enum { LAUNCH_SKIP = 1 };

/*
 * Finds the command, lets `prepare` (unless NULL) change the launch, and turns this process into
 * it. Returns only the exit status of a failure, with `err` filled, or 0 after LAUNCH_SKIP.
 */
int launch_become(char *const *argv, launch_preparer *prepare, void *context, struct error *err);

void launch_clear(struct launch *launch);

#endif
