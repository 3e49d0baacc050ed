#include "profile/library/claim.h"

#include "base/host.h"
#include "result/live/format.h"
#include "result/live/record.h"
#include "result/tau/folder.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct company {
    bool others_alive;
    bool after_exec; /* there is a record with our own number */
};

static struct company scan(struct strlist *dead, const char *folder, int rank)
{
    char host[HOST_NAME_SIZE], prefix[HOST_NAME_MAX + 64];
    host_name(host);
    int length = snprintf(prefix, sizeof prefix, LIVE_NAME_START, rank, host);
    struct company company = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return company;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strncmp(entry->d_name, prefix, length) != 0 || !strstr(entry->d_name, LIVE_SUFFIX))
            continue;
        pid_t owner = (pid_t)strtol(entry->d_name + length, NULL, 10);
        if (owner <= 0)
            continue;
        company.after_exec |= owner == getpid();
        if (owner == getpid() || (kill(owner, 0) < 0 && errno == ESRCH))
            strlist_addf(dead, "%s/%s", folder, entry->d_name);
        else
            company.others_alive = true;
    }
    closedir(listing);
    return company;
}

/* A context may be a process's number, which the next run would not write over. */
static void remove_further_contexts(const char *folder, int rank)
{
    struct tau_folders folders = {0};
    struct error ignored;
    char path[PATH_MAX];
    tau_folders_scan(&folders, folder, "profile", &ignored);
    for (size_t i = 0; i < folders.count; i++) {
        const struct tau_folder *found = &folders.items[i];
        for (size_t j = 0; j < found->count; j++)
            if (found->ids[j].node == rank && found->ids[j].context &&
                tau_path(path, found->path, "profile", found->ids[j], &ignored) == 0)
                unlink(path);
    }
    tau_folders_clear(&folders);
}

bool claim_rank(const char *folder, int rank, bool writes_files)
{
    struct strlist dead = {0};
    struct company company = scan(&dead, folder, rank);
    bool alone = !company.others_alive;
    if (alone && writes_files && !company.after_exec)
        remove_further_contexts(folder, rank);
    for (size_t i = 0; alone && i < dead.count; i++)
        live_remove(dead.items[i]);
    strlist_clear(&dead);
    return alone;
}

void claim_list_dead(struct strlist *paths, const char *folder, int rank)
{
    scan(paths, folder, rank);
}
