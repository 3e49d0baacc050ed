#include "sampling/tasks.h"

#include "base/clock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_PATH = 96, LONGEST_LINE = 512 };

/* The number that a thread of /proc has in our PID namespace, which is its innermost. */
static pid_t own_number(const char *tasks, pid_t name)
{
    char path[PATH_MAX], *line = NULL;
    size_t capacity = 0;
    long number = name;
    snprintf(path, sizeof path, "%s/%d/status", tasks, (int)name);
    FILE *in = name > 0 ? fopen(path, "re") : NULL;
    if (!in)
        return 0;
    while (getline(&line, &capacity, in) > 0)
        if (strncmp(line, "NSpid:\t", strlen("NSpid:\t")) == 0)
            number = strtol(strrchr(line, '\t'), NULL, 10);
    free(line);
    fclose(in);
    return (pid_t)number;
}

long tasks_list(struct listed_task **list, const char *folder, struct error *err)
{
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/task", folder);
    struct dirent **names;
    long count = scandir(path, &names, NULL, NULL), kept = 0;
    *list = NULL;
    if (count < 0)
        return error_system(err, errno, "cannot read %s", path);
    *list = calloc(count + 1, sizeof **list);
    for (long i = 0; i < count; i++) {
        pid_t name = (pid_t)strtol(names[i]->d_name, NULL, 10), tid = own_number(path, name);
        if (*list && tid > 0)
            (*list)[kept++] = (struct listed_task){tid, name};
        free(names[i]);
    }
    free(names);
    return *list ? kept : error_no_memory(err);
}

pid_t tasks_name(const char *folder, pid_t pid, pid_t tid)
{
    if (strtol(basename(folder), NULL, 10) == pid)
        return tid;
    struct listed_task *list;
    pid_t name = 0;
    for (long i = tasks_list(&list, folder, &(struct error){0}); i-- > 0;)
        name = list[i].tid == tid ? list[i].name : name;
    free(list);
    return name;
}

static bool read_line(char line[static LONGEST_LINE], const char *thread, const char *file)
{
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/%s", thread, file);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t size = read(fd, line, LONGEST_LINE - 1);
    close(fd);
    line[size > 0 ? size : 0] = '\0';
    return size > 0;
}

bool tasks_read_times(const char *thread, struct thread_times *times)
{
    enum { BLANKS_BEFORE_KERNEL_TIME = 13 };
    char line[LONGEST_LINE], *at;
    if (!read_line(line, thread, "stat") || !(at = strrchr(line, ')')) || at[strlen(") ")] == 'Z')
        return false;
    for (int i = 0; i < BLANKS_BEFORE_KERNEL_TIME; i++)
        if (!(at = strchr(at + 1, ' ')))
            return false;
    times->in_kernel = strtoull(at, NULL, 10) * (NANOSECONDS_PER_SECOND / sysconf(_SC_CLK_TCK));
    if (!read_line(line, thread, "schedstat"))
        return false;
    times->read_at = clock_nanoseconds(CLOCK_MONOTONIC);
    times->running = strtoull(line, &at, 10);
    times->waiting = strtoull(at, &at, 10);
    /* A kernel that does not keep these says that the thread has never had a CPU. */
    return strtoull(at, NULL, 10) > 0;
}
