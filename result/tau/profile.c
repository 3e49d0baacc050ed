#include "result/tau/profile.h"

#include "base/output.h"
#include "result/tau/folder.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static int make_metric_folder(char folder[static PATH_MAX], const struct tau_layout *layout,
                              const char *metric, struct error *err)
{
    bool several = layout->metric_count > 1;
    if (snprintf(folder, PATH_MAX, "%s%s%s", layout->directory,
                 several ? "/" TAU_METRIC_FOLDER : "", several ? metric : "") >= PATH_MAX)
        return error_system(err, ENAMETOOLONG, "%s", layout->directory);
    if (!several)
        return 0;
    for (char *at = folder + strlen(folder) - strlen(metric); (at = strpbrk(at, " /\\?%*:|\"<>="));)
        *at = '_';
    if (mkdir(folder, 0777) < 0 && errno != EEXIST)
        return error_system(err, errno, "cannot create %s", folder);
    return 0;
}

static int save(const struct tau_file *file, const struct strlist *metadata, bool is_first,
                const char *path, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    struct strlist kept = {0};
    for (size_t i = 0; i < metadata->count; i++)
        if (is_first || !tau_is_process_key(metadata->items[i - i % 2]))
            strlist_add(&kept, metadata->items[i]);
    bool is_whole = !kept.failed;
    tau_file_write(file, &kept, output.stream);
    strlist_clear(&kept);
    if (!is_whole) {
        output_discard(&output);
        return error_no_memory(err);
    }
    return output_commit(&output, err);
}

int tau_write_rank(const struct result *result, const struct result_rank *rank,
                   const struct tau_layout *layout, struct error *err)
{
    char folder[PATH_MAX], path[PATH_MAX];
    for (size_t i = 0; i < layout->metric_count; i++) {
        const struct tau_metric *metric = &layout->metrics[i];
        if (make_metric_folder(folder, layout, metric->name, err) < 0)
            return -1;
        for (size_t at = 0; at < rank->place_count; at++) {
            const struct result_place *place = &rank->places[at];
            struct tau_id id = {rank->rank, layout->context, place->thread};
            struct tau_file file;
            if (tau_path(path, folder, layout->prefix, id, err) < 0 ||
                tau_export(&file, result, place, layout->group, metric, layout->callpath_depth,
                           err) < 0)
                return -1;
            int status = save(&file, &rank->metadata, at == 0, path, err);
            tau_file_clear(&file);
            if (status < 0)
                return -1;
        }
    }
    return 0;
}
