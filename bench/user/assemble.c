#include "bench/user/assemble.h"

#include "base/array.h"
#include "base/text.h"
#include "bench/user/source.h"
#include "launch/capture.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SECONDS = 120, MOST_MESSAGES = 20 };

/* Starts zeroed. */
struct workshop {
    char *folder, *source, *library;
};

static int open_workshop(struct workshop *workshop, const char *parent, struct error *err)
{
    /* Not relative, so that the compiler cannot take a path for an option. */
    char place[PATH_MAX], folder[PATH_MAX + 32];
    bool found = realpath(parent, place);
    snprintf(folder, sizeof folder, "%s/likwid-bench-XXXXXX", found ? place : "");
    if (!found || !mkdtemp(folder))
        return error_system(err, errno, "cannot make a folder in %s (-f names another)", parent);
    *workshop = (struct workshop){strdup(folder), text_format("%s/kernel.S", folder),
                                  text_format("%s/kernel.so", folder)};
    return workshop->folder && workshop->source && workshop->library ? 0 : error_no_memory(err);
}

static void close_workshop(struct workshop *workshop)
{
    char *paths[] = {workshop->source, workshop->library, workshop->folder};
    for (size_t i = 0; i < ARRAY_LENGTH(paths); i++) {
        if (paths[i])
            remove(paths[i]);
        free(paths[i]);
    }
    *workshop = (struct workshop){0};
}

static int find_compiler(char path[static PATH_MAX], struct error *err)
{
    static const char *const names[] = {"gcc", "clang", "icx", "icc", "pgcc", "cc"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (launch_find(names[i], path, err) == 0)
            return 0;
    return error_set(err, "a C compiler must assemble it, but PATH has none: install gcc or clang");
}

static void note_messages(FILE *output, struct strlist *notes)
{
    char line[1024];
    for (int count = 0; count < MOST_MESSAGES && fgets(line, sizeof line, output); count++)
        strlist_addf(notes, "%.*s", (int)strcspn(line, "\n"), line);
}

static int compile(const struct workshop *workshop, struct child *child, struct strlist *notes,
                   struct error *err)
{
    char compiler[PATH_MAX];
    if (find_compiler(compiler, err) < 0)
        return -1;
    char *argv[] = {compiler, "-shared",         "-fPIC",          "-nostdlib",
                    "-o",     workshop->library, workshop->source, NULL};
    SCOPED(launch_clear) struct launch launch = {0};
    if (launch_init(&launch, argv, err) < 0)
        return -1;
    /* Those of a tool that measures this process are not meant for the compiler. */
    launch_unsetenv(&launch, "LD_PRELOAD");
    FILE *output = capture_output(&launch, true, MOST_SECONDS, child, err);
    if (!output)
        return -1;
    note_messages(output, notes);
    fclose(output);
    if (child->status == CAPTURE_TIMED_OUT)
        return error_set(err, "%s has not assembled it in %d s", compiler, MOST_SECONDS);
    return child->status == 0 ? 0 : error_set(err, "%s cannot assemble it", compiler);
}

static int load(const struct workshop *workshop, struct kernel *kernel, struct error *err)
{
    void *library = dlopen(workshop->library, RTLD_NOW);
    if (library && (kernel->run = dlsym(library, SOURCE_FUNCTION)))
        return 0;
    return error_set(err, "cannot load it: %s (if that folder may hold no code, -f names another)",
                     dlerror());
}

int assemble_kernel(struct ptt *ptt, const char *parent, struct strlist *notes, struct error *err)
{
    struct workshop workshop = {0};
    struct child compiler = {0};
    bool failed =
        open_workshop(&workshop, parent, err) < 0 || source_save(ptt, workshop.source, err) < 0 ||
        compile(&workshop, &compiler, notes, err) < 0 || load(&workshop, &ptt->kernel, err) < 0;
    close_workshop(&workshop);
    /* A signal that was passed on to the compiler was meant for this process. */
    if (compiler.interrupted_by)
        raise(compiler.interrupted_by);
    return failed ? error_context(err, "%s", ptt->path) : 0;
}
