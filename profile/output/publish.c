#include "profile/output/publish.h"

#include "profile/output/xml.h"
#include "result/tau/folder.h"

#include <fnmatch.h>
#include <string.h>

const char *const PROFILE_FORMATS[] = {"profile", "merged", "snapshot", "none", NULL};

static enum shelf_item sort_name(const char *name)
{
    struct tau_id id;
    if (strncmp(name, TAU_METRIC_FOLDER, strlen(TAU_METRIC_FOLDER)) == 0)
        return SHELF_HOLDER;
    /* A writer that was killed leaves such a file, which other tools would try to read. */
    if (fnmatch("profile.*.*.*.*-*.part", name, 0) == 0)
        return SHELF_RESULT;
    return tau_parse_id(name, "profile", &id) || tau_parse_id(name, "snapshot", &id) ||
                   tau_parse_id(name, "dump", &id) || strcmp(name, TAU_MERGED_FILE) == 0
               ? SHELF_RESULT
               : SHELF_OTHER;
}

int publish_open(struct shelf *shelf, const struct profile_folder *folder, struct strlist *notes,
                 struct error *err)
{
    if (shelf_open(shelf, folder->results, folder->roster, folder->run, sort_name, err) < 0)
        return -1;
    if (*shelf->prefix)
        strlist_add_once(notes, "a later run has written to %s, so this run's profile is in %s",
                         folder->results, shelf->folder);
    return 0;
}

int publish_files(const struct profile *profile, const struct profile_folder *folder,
                  const char *prefix, struct error *err)
{
    char whole[PATH_MAX];
    struct shelf shelf;
    if (publish_open(&shelf, folder, &profile->result->notes, err) < 0)
        return -1;
    snprintf(whole, sizeof whole, "%s%s", shelf.prefix, prefix);
    int status = profile_write(profile, shelf.folder, whole, err);
    shelf_close(&shelf);
    return status;
}

int publish_snapshot(const struct profile *profile, const struct profile_folder *folder,
                     const struct result_place *place, const char *label, struct error *err)
{
    const struct result_rank *rank = profile->rank;
    struct shelf shelf;
    if (publish_open(&shelf, folder, &profile->result->notes, err) < 0)
        return -1;
    int status = 0;
    for (size_t i = 0; status == 0 && i < rank->place_count; i++)
        if (!place || place == &rank->places[i])
            status = xml_add_snapshot(profile, &rank->places[i], &shelf, label, err);
    shelf_close(&shelf);
    return status;
}

enum profile_format publish_format(const struct profile *profile)
{
    const char *name = tau_metadata_value(&profile->rank->metadata, KEY_FORMAT);
    enum profile_format format = FORMAT_NONE;
    while (format > FORMAT_PROFILE && (!name || strcmp(name, PROFILE_FORMATS[format]) != 0))
        format--;
    return format;
}

int publish_final(const struct profile *profile, const struct profile_folder *folder,
                  struct error *err)
{
    struct shelf shelf;
    enum profile_format format = publish_format(profile);
    if (format == FORMAT_NONE || !profile->rank->place_count)
        return 0;
    if (format != FORMAT_MERGED)
        return format == FORMAT_PROFILE ? publish_files(profile, folder, "profile", err)
                                        : publish_snapshot(profile, folder, NULL, "final", err);
    if (publish_open(&shelf, folder, &profile->result->notes, err) < 0)
        return -1;
    int status = xml_add_merged(profile, &shelf, err);
    shelf_close(&shelf);
    return status;
}
