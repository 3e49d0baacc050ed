#include "mpirun/analysis.h"

#include "base/array.h"
#include "base/install.h"

#include <limits.h>

static void add_option(struct strlist *words, const char *name, const char *value)
{
    if (value)
        strlist_addf(words, "%s=%s", name, value);
}

int analysis_apply(struct analysis *analysis, struct mpirun_request *request,
                   struct destination *destination, struct error *err)
{
    char path[PATH_MAX];
    if (request->groups.count)
        return error_set(err, "--analyze chooses its counters itself; leave out -g");
    if (install_path(path, INSTALL_BIN, "likwid-analyze", err) < 0)
        return -1;
    for (size_t i = 0; i < request->program_count; i++) {
        struct strlist *words = ARRAY_APPEND(analysis->commands, analysis->count);
        if (!words)
            return error_no_memory(err);
        strlist_add(words, path);
        add_option(words, "--output", destination->output);
        add_option(words, "--save", destination->save);
        add_option(words, "--record-dir", request->record_dir);
        strlist_add(words, "--");
        strlist_add_all(words, request->programs[i].argv);
        if (words->failed)
            return error_no_memory(err);
        request->programs[i].argv = words->items;
    }
    destination->output = destination->save = request->record_dir = NULL;
    return 0;
}

void analysis_clear(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->count; i++)
        strlist_clear(&analysis->commands[i]);
    free(analysis->commands);
}
