#include "mpirun/gather/remains.h"

#include "base/folder.h"
#include "mpirun/gather/folder.h"
#include "result/live/record.h"
#include "result/runfile.h"

#include <limits.h>
#include <stdlib.h>

static int read_records(struct result *result, const char *folder, struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0}, paths = {0};
    folder_list(&names, folder, LIVE_PREFIX "*");
    for (size_t i = 0; i < names.count; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", folder, names.items[i]) < PATH_MAX &&
            live_list(&paths, path, err) < 0)
            return -1;
    }
    return live_read_all(result, &paths, err);
}

/* Its name is the same for all ranks, and so is the note that it is unfinished. */
static int read_timeline(struct result *result, const char *folder, struct error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" FOLDER_TIMELINE, folder);
    FILE *in = fopen(path, "re");
    if (!in)
        return 0;
    int status = runfile_read(result, in, "a rank's timeline", NULL, NULL, err);
    fclose(in);
    return status;
}

char *remains_to_raw_file(const char *folder, size_t *size, struct strlist *notes)
{
    struct error err;
    char *data = NULL;
    struct result *result = result_new();
    if (result &&
        (read_records(result, folder, &err) < 0 || read_timeline(result, folder, &err) < 0))
        strlist_add(result->rank_count ? &result->notes : notes, err.message);
    FILE *out = result && result->rank_count ? open_memstream(&data, size) : NULL;
    if (out) {
        for (size_t i = 0; i < result->rank_count; i++) {
            result->ranks[i].is_unfinished = true;
            result->ranks[i].exit_status = RESULT_NONE;
        }
        runfile_write(result, out);
    }
    if (!result || (result->rank_count && (!out || fclose(out) != 0))) {
        strlist_addf(notes, "out of memory for the records in %s", folder);
        free(data);
        data = NULL;
    }
    result_free(result);
    return data;
}
