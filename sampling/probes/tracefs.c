#include "sampling/probes/tracefs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EVENT "/calls"

/* From linux/mount.h, which does not go with all releases of the C library's headers. */
enum { MOUNT_CLOSE_ON_EXEC = 1, MOUNT_CREATE = 6 };

/* If tracefs is not mounted, this makes a private mount, which ends with its descriptor. */
static int open_root(void)
{
    if (access("/sys/kernel/tracing/uprobe_events", W_OK) == 0)
        return open("/sys/kernel/tracing", O_PATH | O_CLOEXEC);
    int context = (int)syscall(SYS_fsopen, "tracefs", MOUNT_CLOSE_ON_EXEC), root = -1;
    if (context < 0)
        return -1;
    if (syscall(SYS_fsconfig, context, MOUNT_CREATE, NULL, NULL, 0) == 0)
        root = (int)syscall(SYS_fsmount, context, MOUNT_CLOSE_ON_EXEC, 0);
    close(context);
    return root;
}

/* Never with O_TRUNC, which would remove everybody's probes. */
static int open_definitions(int root)
{
    return openat(root, "uprobe_events", O_WRONLY | O_APPEND | O_CLOEXEC);
}

static void remove_group(int root, const char *group)
{
    int definitions = open_definitions(root);
    if (definitions < 0)
        return;
    dprintf(definitions, "-:%s" EVENT "\n", group);
    close(definitions);
}

static void remove_orphans(int root, const char *prefix)
{
    struct dirent **groups;
    int count = scandirat(root, "events", &groups, NULL, NULL);
    for (int i = 0; i < count; i++) {
        const char *name = groups[i]->d_name;
        pid_t owner = strncmp(name, prefix, strlen(prefix)) == 0
                          ? (pid_t)strtol(name + strlen(prefix), NULL, 10)
                          : 0;
        if (owner == getpid() || (owner > 0 && kill(owner, 0) < 0 && errno == ESRCH))
            remove_group(root, name);
        free(groups[i]);
    }
    if (count >= 0)
        free(groups);
}

/* The file is named by a descriptor, since the kernel would split its path at spaces. */
static bool define_in(const struct trace_event *event, const struct probe_points *points,
                      int64_t module, const char *path)
{
    int file = open(path, O_PATH | O_CLOEXEC), definitions = open_definitions(event->root);
    bool done = file >= 0 && definitions >= 0;
    for (const struct probe *probe = points->probes; done && probe < points->probes + points->count;
         probe++)
        done = probe->site.file != module ||
               dprintf(definitions, "p:%s" EVENT " /proc/self/fd/%d:%#" PRIx64 "\n", event->name,
                       file, probe->site.offset) > 0;
    if (file >= 0)
        close(file);
    if (definitions >= 0)
        close(definitions);
    return done;
}

static bool read_id(struct trace_event *event)
{
    char path[2 * sizeof event->name], text[32] = "";
    snprintf(path, sizeof path, "events/%s" EVENT "/id", event->name);
    int fd = openat(event->root, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool got = read(fd, text, sizeof text - 1) > 0;
    close(fd);
    event->id = strtoull(text, NULL, 10);
    return got;
}

bool trace_event_define(struct trace_event *event, const struct probe_points *points,
                        const struct choice *choice)
{
    struct stat pid_namespace = {0};
    if ((event->root = open_root()) < 0)
        return false;
    event->defined = true;
    stat("/proc/self/ns/pid", &pid_namespace);
    int length =
        snprintf(event->name, sizeof event->name, "tau_pin_%ju_", (uintmax_t)pid_namespace.st_ino);
    remove_orphans(event->root, event->name);
    snprintf(event->name + length, sizeof event->name - length, "%d", (int)getpid());
    bool done = true;
    for (size_t i = 0; done && i < choice->module_count; i++)
        done = define_in(event, points, (int64_t)i, choice->modules[i].path);
    if (done && read_id(event))
        return true;
    trace_event_remove(event);
    return false;
}

void trace_event_remove(struct trace_event *event)
{
    if (!event->defined)
        return;
    remove_group(event->root, event->name);
    close(event->root);
    event->defined = false;
}
