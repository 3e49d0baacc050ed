#include "report/html/sources.h"

#include "base/textfile.h"
#include "report/html/program.h"
#include "symbols/origin.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 8 << 20, LARGEST_TOTAL = 64 << 20, MOST_NOTES = 5 };

static bool is_file(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

/* Under each folder, tries ever shorter endings of the path; last of all, the path itself. */
static bool locate(const struct sources *sources, const char *path, char found[static PATH_MAX],
                   struct stat *status)
{
    for (const char *ending = path; ending; ending = strchr(ending + 1, '/'))
        for (size_t i = 0; i < sources->folders->count; i++) {
            snprintf(found, PATH_MAX, "%s/%s", sources->folders->items[i], ending);
            if (is_file(found, status))
                return true;
        }
    snprintf(found, PATH_MAX, "%s", path);
    return is_file(found, status);
}

static int embed(struct sources *sources, const char *path, struct error *err)
{
    char found[PATH_MAX];
    struct stat status;
    struct textfile file;
    if (!locate(sources, path, found, &status))
        return error_set(err, "%s was not found (--source-dir says where it is now)", path);
    if (sources->size + status.st_size > LARGEST_TOTAL)
        return error_set(err, "%s would bring the sources above %d MiB", path, LARGEST_TOTAL >> 20);
    if (textfile_open(&file, found, LARGEST_FILE, err) < 0)
        return -1;
    sources->size += status.st_size;
    json_open(sources->json, NULL, '{');
    json_text(sources->json, "path", path);
    json_open(sources->json, "lines", '[');
    for (const char *line; (line = textfile_next(&file));)
        json_text(sources->json, NULL, line);
    json_close(sources->json, ']');
    json_close(sources->json, '}');
    textfile_close(&file);
    return 0;
}

void sources_write(struct sources *sources, const char *path)
{
    struct error err;
    char found[PATH_MAX];
    struct stat status;
    size_t known = sources->seen.count;
    if (!path || !*path || keyset_add(&sources->seen, path, strlen(path)) != (long)known)
        return;
    /* The user's own file that has moved may be named like one of the C library. */
    if (program_is_system_file(path) &&
        (origin_is_library(path, NULL) || !origin_looks_like_runtime(path) ||
         !locate(sources, path, found, &status)))
        return;
    /* Code without debugging data is filed under its executable or library. */
    if (program_recognize(path))
        return;
    sources->wanted++;
    if (embed(sources, path, &err) < 0 && ++sources->missing <= MOST_NOTES)
        strlist_addf(sources->notes, "source left out: %s", err.message);
}

void sources_finish(struct sources *sources)
{
    if (sources->missing > MOST_NOTES)
        strlist_addf(sources->notes, "%zu more sources were left out",
                     sources->missing - MOST_NOTES);
    if (!sources->wanted)
        strlist_add(sources->notes, "the inputs name no source files: compile with -g");
    keyset_clear(&sources->seen);
}
