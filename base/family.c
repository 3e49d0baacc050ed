#include "base/family.h"

#include "base/folder.h"

#include <limits.h>
#include <stdlib.h>

FILE *family_open(pid_t pid, const char *tid, const char *file)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/task/%s/%s", (int)pid, tid, file);
    return fopen(path, "re");
}

bool family_walk(pid_t pid, const struct family_visitor *visitor)
{
    char folder[sizeof "/proc/-2147483648/task"], child[sizeof "-2147483648"];
    struct strlist tids = {0};
    if (visitor->process && !visitor->process(pid, visitor->context))
        return false;
    snprintf(folder, sizeof folder, "/proc/%d/task", (int)pid);
    folder_list(&tids, folder, "[0-9]*");
    for (size_t i = 0; i < tids.count; i++) {
        visitor->thread(pid, tids.items[i], visitor->context);
        FILE *in = family_open(pid, tids.items[i], "children");
        while (in && fscanf(in, "%11s", child) == 1)
            family_walk((pid_t)strtol(child, NULL, 10), visitor);
        if (in)
            fclose(in);
    }
    strlist_clear(&tids);
    return true;
}
