#include "intercept/io/files.h"

#include "base/secrets.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/sparse.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct sparse files;

/* A child of vfork() shares our memory, but has descriptors of its own. */
static pid_t owner;

static void take_ownership(void)
{
    owner = getpid();
}

static void set_name(struct file *file, const char *name)
{
    if (!file || file->name == name || getpid() != owner)
        return;
    file->name = name;
    for (int i = 0; i < FILE_EVENT_COUNT; i++)
        file->events[i] = NULL;
}

/* An event that is never triggered keeps the text, once, and without malloc(). */
static const char *keep(const char *name)
{
    const struct region *holder = profiler_event(name);
    return holder ? holder->name : NULL;
}

__attribute__((noinline)) static const char *ask_kernel(int fd)
{
    char link[32], target[FILES_LONGEST_NAME];
    int saved_errno = errno;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(link, target, sizeof target - 1);
    errno = saved_errno;
    if (length <= 0)
        return "unknown";
    target[length] = '\0';
    /* Pipes and sockets each count as one file: the numbers in "pipe:[123]" tell nothing. */
    if (*target != '/')
        target[strcspn(target, ":")] = '\0';
    return keep(target);
}

struct file *files_at(int fd)
{
    struct file *file = sparse_at(&files, (size_t)fd, sizeof *file);
    if (file && !file->name)
        set_name(file, ask_kernel(fd));
    return file;
}

__attribute__((noinline)) static const char *keep_url(const char *url)
{
    char copy[FILES_LONGEST_NAME];
    snprintf(copy, sizeof copy, "%s", url);
    secrets_hide_in_url(copy);
    return keep(copy);
}

static const char *keep_path(const char *path)
{
    return strstr(path, "://") ? keep_url(path) : keep(path);
}

void files_opened(int fd, const char *path)
{
    if (fd >= 0)
        set_name(sparse_at(&files, (size_t)fd, sizeof(struct file)), path ? keep_path(path) : NULL);
}

void files_copied(int fd, int original)
{
    const struct file *file = fd >= 0 ? files_at(original) : NULL;
    if (file)
        set_name(sparse_at(&files, (size_t)fd, sizeof *file), file->name);
}

void files_forget(int fd)
{
    set_name(sparse_find(&files, (size_t)fd, sizeof(struct file)), NULL);
}

void files_forget_range(unsigned first, unsigned last)
{
    for (unsigned fd = first; fd <= last && fd < SPARSE_PAGE * SPARSE_PAGES; fd++) {
        if (files.pages[fd / SPARSE_PAGE])
            files_forget((int)fd);
        else
            fd |= SPARSE_PAGE - 1;
    }
}

__attribute__((constructor)) static void start(void)
{
    take_ownership();
    corescope_on_fork(take_ownership);
    files_opened(STDIN_FILENO, "stdin");
    files_opened(STDOUT_FILENO, "stdout");
    files_opened(STDERR_FILENO, "stderr");
}
