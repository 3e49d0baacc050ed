#include "bench/user/search.h"

#include "base/folder.h"
#include "base/output.h"
#include "base/text.h"
#include "bench/user/ptt.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef __aarch64__
#define ARCHITECTURE "armv8"
#else
#define ARCHITECTURE "x86-64"
#endif

static void list_folders(struct strlist *folders, const char *home)
{
    strlist_add(folders, ".");
    if (home)
        strlist_addf(folders, "%s/.likwid/bench/" ARCHITECTURE, home);
}

char *search_kernel_file(const char *name, const char *home)
{
    if (strchr(name, '/') || strcasecmp(output_suffix(name), &PTT_SUFFIX[1]) == 0)
        return strdup(name);
    SCOPED(strlist_clear) struct strlist folders = {0};
    list_folders(&folders, home);
    for (size_t i = 0; i < folders.count; i++) {
        char *path = text_format("%s/%s" PTT_SUFFIX, folders.items[i], name);
        if (path && access(path, F_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

void search_kernel_files(struct strlist *paths, const char *home)
{
    SCOPED(strlist_clear) struct strlist folders = {0};
    SCOPED(strlist_clear) struct strlist seen = {0};
    list_folders(&folders, home);
    for (size_t i = 0; i < folders.count; i++) {
        SCOPED(strlist_clear) struct strlist names = {0};
        folder_list(&names, folders.items[i], "*" PTT_SUFFIX);
        for (size_t k = 0; k < names.count; k++)
            if (strlist_find(&seen, names.items[k]) < 0)
                strlist_addf(paths, "%s/%s", folders.items[i], names.items[k]);
        strlist_extend(&seen, &names);
    }
}
