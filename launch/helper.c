#include "launch/helper.h"

#include "launch/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

int helper_start(pid_t *pid, char *const *argv, const int *streams, bool detached)
{
    return helper_start_with(pid, argv, environ, streams, detached);
}

int helper_start_with(pid_t *pid, char *const *argv, char *const *variables, const int *streams,
                      bool detached)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; streams && fd < 3; fd++)
        if (streams[fd] == HELPER_NOTHING)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        else if (streams[fd] != HELPER_OURS)
            posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (detached ? POSIX_SPAWN_SETSID : 0));
    int failure = posix_spawnp(pid, argv[0], &actions, &attributes, argv, variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int helper_wait(pid_t pid)
{
    int status;
    return TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0 ? -1 : launch_shell_status(status);
}
