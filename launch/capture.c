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
        child->status = CAPTURE_TIMED_OUT;
    }
    int ended_with = child->status;
    child_finish(child);
    child->status = ended_with;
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

int capture_lines(struct strlist *lines, char *const *argv, struct error *err)
{
    struct launch launch;
    struct child child;
    FILE *output =
        launch_init(&launch, argv, err) < 0 ? NULL : capture_output(&launch, true, 0, &child, err);
    launch_clear(&launch);
    if (!output)
        return -1;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, output) > 0;)
        strlist_addf(lines, "%.*s", (int)strcspn(line, "\n"), line);
    free(line);
    fclose(output);
    return lines->failed ? error_no_memory(err) : 0;
}
