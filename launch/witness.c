#include "launch/witness.h"

#include "base/folder.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* MPI launchers learn of a rank's end when its descriptors close. Returns the one that is kept. */
static int stand_apart(int lifeline)
{
    struct strlist numbers = {0};
    setsid();
    dup2(lifeline, STDIN_FILENO);
    folder_list(&numbers, "/proc/self/fd", "[0-9]*");
    for (size_t i = 0; i < numbers.count; i++) {
        int fd = (int)strtol(numbers.items[i], NULL, 10);
        if (fd > STDERR_FILENO)
            close(fd);
    }
    strlist_clear(&numbers);
    return STDIN_FILENO;
}

void witness_start(struct witness *witness, void (*report)(const char *folder), const char *folder)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return;
    *witness = (struct witness){fork(), ends[1], witness->stands_apart};
    if (witness->pid == 0) {
        char nothing;
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        close(ends[1]);
        if (witness->stands_apart)
            ends[0] = stand_apart(ends[0]);
        if (read(ends[0], &nothing, 1) == 0)
            report(folder);
        _exit(EXIT_SUCCESS);
    }
    close(ends[0]);
    if (witness->pid < 0)
        close(ends[1]);
}

void witness_dismiss(struct witness *witness)
{
    if (witness->pid > 0) {
        kill(witness->pid, SIGKILL);
        waitpid(witness->pid, NULL, 0);
        close(witness->lifeline);
    }
    *witness = (struct witness){0};
}
