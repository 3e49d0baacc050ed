#include "base/folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

int folder_list(struct strlist *names, const char *folder, const char *pattern)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return -1;
    for (int i = 0; i < count; i++) {
        if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0)
            strlist_add(names, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return names->failed ? -1 : 0;
}
