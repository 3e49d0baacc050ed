#include "launch/lineage.h"

#include "base/host.h"
#include "base/keyset.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, counted from the command's name. */
enum { PARENT_FIELD = 2, START_FIELD = 20 };

static long long field(const char *after_name, int number)
{
    while (after_name && number-- > 0)
        after_name = strchr(after_name + 1, ' ');
    return after_name ? strtoll(after_name, NULL, 10) : 0;
}

bool lineage_next(struct lineage *lineage)
{
    char path[32] = "/proc/self/stat", text[1024] = "";
    if (lineage->identity)
        snprintf(path, sizeof path, "/proc/%ld/stat", lineage->parent);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool found = fd >= 0 && read(fd, text, sizeof text - 1) > 0;
    if (fd >= 0)
        close(fd);
    struct stat space = {0};
    stat("/proc/self/ns/pid", &space);
    struct {
        long long number, start, space;
        char host[2 * HOST_NAME_MAX];
    } facts = {field(text, 0), field(strrchr(text, ')'), START_FIELD), (long long)space.st_ino};
    host_name(facts.host);
    *lineage = (struct lineage){keyset_hash(&facts, sizeof facts) | 1,
                                (long)field(strrchr(text, ')'), PARENT_FIELD)};
    return found;
}
