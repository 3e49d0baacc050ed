#include "profile/exec/run.h"

#include "launch/line.h"

#include <stdlib.h>
#include <unistd.h>

struct exec_run {
    const struct exec_choices *chosen;
    struct strlist words; /* a call of env that starts the program */
};

static int prepare(struct launch *launch, void *context, struct error *err)
{
    struct exec_run *run = context;
    const struct exec_choices *chosen = run->chosen;
    struct strlist ours = {environ};
    if (exec_prepare(chosen, launch, err) < 0)
        return -1;
    if (!chosen->show && !chosen->verbose && !chosen->debugger)
        return 0;
    while (environ[ours.count])
        ours.count++;
    strlist_add(&run->words, "env");
    for (char **item = launch->environment.items; *item; item++)
        if (strlist_find(&ours, *item) < 0)
            strlist_add(&run->words, *item);
    strlist_add_all(&run->words, launch->argv);
    if (chosen->show || chosen->verbose)
        line_write(&run->words, chosen->show ? stdout : stderr);
    return chosen->show || chosen->debugger ? LAUNCH_SKIP : 0;
}

int exec_run(const struct exec_choices *chosen, char *const *command)
{
    struct exec_run run = {chosen};
    struct strlist debugger = {0};
    struct error err;
    int status = launch_become(command, prepare, &run, &err);
    /* gdb itself is not to be measured, so env sets the variables for the program alone. */
    if (!status && !chosen->show) {
        strlist_split(&debugger, "gdb --args", " ");
        strlist_extend(&debugger, &run.words);
        error_format(&err, 0, "out of memory");
        status = debugger.failed ? EXIT_FAILURE : launch_become(debugger.items, NULL, NULL, &err);
    }
    if (status)
        command_fail(&err);
    strlist_clear(&debugger);
    strlist_clear(&run.words);
    return status;
}
