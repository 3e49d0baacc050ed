#include "launch/witness.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void witness_start(struct witness *witness, void (*report)(const char *folder), const char *folder)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return;
    *witness = (struct witness){fork(), ends[1]};
    if (witness->pid == 0) {
        char nothing;
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        close(ends[1]);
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
