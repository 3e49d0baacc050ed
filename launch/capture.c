#include "launch/capture.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

static uint64_t deadline_in(long seconds)
{
    return seconds ? clock_nanoseconds(CLOCK_MONOTONIC) + (uint64_t)seconds * NANOSECONDS_PER_SECOND
                   : CHILD_NO_DEADLINE;
}

static int run(const struct launch *launch, long seconds, struct child *child, struct error *err)
{
    if (child_start(child, launch, err) < 0)
        return -1;
    int status = child_release(child, err);
    if (status == 0 && !child_wait(child, deadline_in(seconds))) {
        kill(child->pid, SIGTERM);
        child_wait(child, deadline_in(GRACE_SECONDS));
        child_finish(child);
        child->status = CAPTURE_TIMED_OUT;
    }
    child_finish(child);
    return status;
}

FILE *capture_output(struct launch *launch, bool errors_too, long seconds, struct child *child,
                     struct error *err)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    /* Appending keeps the writes of several processes apart. */
    FILE *output = fdopen(memfd_create("output", MFD_CLOEXEC), "a+");
    int status = nothing < 0 || !output ? error_system(err, errno, "%s", launch->path) : 0;
    if (status == 0) {
        launch->streams[STDIN_FILENO] = nothing;
        launch->streams[STDOUT_FILENO] = fileno(output);
        launch->streams[STDERR_FILENO] = errors_too ? fileno(output) : -1;
        status = run(launch, seconds, child, err);
    }
    if (nothing >= 0)
        close(nothing);
    if (status == 0) {
        rewind(output);
        return output;
    }
    if (output)
        fclose(output);
    return NULL;
}

static FILE *capture_command(char *const *argv, bool errors_too, int *status, struct error *err)
{
    struct launch launch;
    struct child child = {0};
    FILE *output = launch_init(&launch, argv, err) < 0
                       ? NULL
                       : capture_output(&launch, errors_too, 0, &child, err);
    launch_clear(&launch);
    /* A signal that was passed on to the command was meant for this process. */
    if (child.interrupted_by)
        raise(child.interrupted_by);
    *status = output ? child.status : -1;
    return output;
}

int capture_answer(char answer[static CAPTURE_ANSWER_SIZE], char *const *argv, bool errors_too)
{
    struct error ignored;
    int status;
    FILE *output = capture_command(argv, errors_too, &status, &ignored);
    answer[output ? fread(answer, 1, CAPTURE_ANSWER_SIZE - 1, output) : 0] = '\0';
    if (output)
        fclose(output);
    return status;
}

int capture_lines(struct strlist *lines, char *const *argv, struct error *err)
{
    int status;
    FILE *output = capture_command(argv, true, &status, err);
    if (!output)
        return -1;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, output) > 0;)
        strlist_addf(lines, "%.*s", (int)strcspn(line, "\n"), line);
    free(line);
    fclose(output);
    return lines->failed ? error_no_memory(err) : 0;
}
