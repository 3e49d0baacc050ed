#include "launch/launch.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127 };

/* 0, or the errno that executing the file would give. */
static int check_executable(const char *path)
{
    struct stat file;
    if (stat(path, &file) < 0)
        return errno;
    if (S_ISDIR(file.st_mode))
        return EISDIR;
    return access(path, X_OK) < 0 ? errno : 0;
}

int launch_search(struct strlist *paths, char *const *names, size_t most)
{
    const char *folders = getenv("PATH"), *end;
    int failure = ENOENT;
    for (folders = folders ? folders : "/usr/local/bin:/usr/bin:/bin";; folders = end + 1) {
        end = strchrnul(folders, ':');
        int length = (int)(end - folders);
        for (char *const *name = names; name && *name && paths->count < most; name++) {
            char path[PATH_MAX];
            int size =
                snprintf(path, PATH_MAX, "%.*s%s/%s", length, folders, length ? "" : ".", *name);
            int cause = size < PATH_MAX ? check_executable(path) : ENAMETOOLONG;
            if (!cause && strlist_add(paths, path) < 0)
                return ENOMEM;
            if (cause == EACCES && access(path, F_OK) == 0)
                failure = cause;
        }
        if (!*end)
            return paths->count ? 0 : failure;
    }
}

static int refuse(const char *name, int cause, struct error *err)
{
    if (cause != ENOENT || strchr(name, '/'))
        return error_system(err, cause, "cannot run '%s'", name);
    error_format(err, 0, "cannot run '%s': command not found%s", name,
                 check_executable(name) == 0 ? " in PATH; put ./ before it" : "");
    err->code = cause;
    return -1;
}

int launch_find(const char *name, char path[static PATH_MAX], struct error *err)
{
    struct strlist found = {0};
    if (!name)
        return error_set(err, "no command to run");
    int cause = strchr(name, '/') ? check_executable(name)
                                  : launch_search(&found, (char *[]){(char *)name, NULL}, 1);
    snprintf(path, PATH_MAX, "%s", found.count ? found.items[0] : name);
    strlist_clear(&found);
    return cause ? refuse(name, cause, err) : 0;
}

int launch_init(struct launch *launch, char *const *argv, struct error *err)
{
    char path[PATH_MAX];
    *launch = (struct launch){.argv = argv, .streams = {-1, -1, -1}, .orphan_signal = SIGKILL};
    if (launch_find(argv[0], path, err) < 0)
        return -1;
    getrlimit(RLIMIT_NOFILE, &launch->file_limit);
    launch->path = strdup(path);
    strlist_add_all(&launch->environment, environ);
    return launch->path && !launch->environment.failed ? 0 : error_no_memory(err);
}

int launch_failure_status(const struct error *err)
{
    if (!err->code)
        return EXIT_FAILURE;
    return err->code == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
}

const char *launch_getenv(const struct launch *launch, const char *name)
{
    return strlist_value(launch->environment.items, name);
}

void launch_unsetenv(struct launch *launch, const char *name)
{
    struct strlist *variables = &launch->environment;
    size_t length = strcspn(name, "="); /* launch_putenv() passes a whole setting. */
    for (size_t i = variables->count; i-- > 0;) {
        char **item = &variables->items[i];
        if (strncmp(*item, name, length) == 0 && (*item)[length] == '=') {
            free(*item);
            memmove(item, item + 1, (variables->count-- - i) * sizeof *item);
        }
    }
}

void launch_setenv(struct launch *launch, const char *name, const char *format, ...)
{
    char *value;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&value, format, arguments);
    va_end(arguments);
    if (length < 0) {
        launch->environment.failed = true;
        return;
    }
    launch_unsetenv(launch, name);
    strlist_addf(&launch->environment, "%s=%s", name, value);
    free(value);
}

void launch_putenv(struct launch *launch, const struct strlist *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        launch_unsetenv(launch, settings->items[i]);
        if (strchr(settings->items[i], '='))
            strlist_add(&launch->environment, settings->items[i]);
    }
}

void launch_prefer_libraries(struct launch *launch, const char *folder)
{
    const char *rest = launch_getenv(launch, "LD_LIBRARY_PATH");
    if (!strpbrk(folder, ":;$"))
        launch_setenv(launch, "LD_LIBRARY_PATH", "%s%s%s", folder, rest && *rest ? ":" : "",
                      rest ? rest : "");
}

static void add_to_list(struct launch *launch, const char *name, const char *entry, bool in_front)
{
    struct strlist entries = {0};
    const char *former = launch_getenv(launch, name);
    if (!former)
        former = "";
    strlist_split(&entries, former, ":");
    if (strlist_find(&entries, entry) < 0)
        launch_setenv(launch, name, "%s%s%s", in_front ? entry : former, *former ? ":" : "",
                      in_front ? former : entry);
    strlist_clear(&entries);
}

static int preload(struct launch *launch, const char *path, bool in_front, struct error *err)
{
    const char *name = basename(path);
    if (strchr(path, ':') || strchr(name, ' '))
        return error_set(
            err,
            "cannot preload %s: the loader takes no path with a colon, and no name with a blank",
            path);
    /* A blank ends an entry of LD_PRELOAD, but not one of the search path. */
    bool by_name = strchr(path, ' ');
    char folder[PATH_MAX];
    add_to_list(launch, "LD_PRELOAD", by_name ? name : path, in_front);
    if (by_name) {
        snprintf(folder, sizeof folder, "%.*s", (int)(name - path - 1), path);
        add_to_list(launch, "LD_LIBRARY_PATH", folder, false);
    }
    /* AddressSanitizer's library would refuse to start behind another. */
    add_to_list(launch, "ASAN_OPTIONS", "verify_asan_link_order=0", true);
    return 0;
}

int launch_preload_file(struct launch *launch, const char *path, struct error *err)
{
    return preload(launch, path, false, err);
}

static int preload_installed(struct launch *launch, enum install_folder folder, const char *library,
                             bool in_front, struct error *err)
{
    char path[PATH_MAX];
    if (install_path(path, folder, library, err) < 0)
        return -1;
    if (access(path, R_OK) < 0)
        return error_set(err, "cannot preload %s: %s", path, strerror(errno));
    return preload(launch, path, in_front, err);
}

int launch_preload(struct launch *launch, enum install_folder folder, const char *library,
                   struct error *err)
{
    return preload_installed(launch, folder, library, false, err);
}

int launch_preload_first(struct launch *launch, enum install_folder folder, const char *library,
                         struct error *err)
{
    return preload_installed(launch, folder, library, true, err);
}

static int take_place(const struct launch *launch, struct error *err)
{
    if (launch->environment.failed)
        return error_no_memory(err);
    for (int stream = 0; stream < 3; stream++)
        if (launch->streams[stream] >= 0 && dup2(launch->streams[stream], stream) < 0)
            return error_system(err, errno, "cannot redirect the command's stream %d", stream);
    setrlimit(RLIMIT_NOFILE, &launch->file_limit);
    return launch->place ? launch->place(launch->where, err) : 0;
}

int launch_exec(const struct launch *launch, struct error *err)
{
    char *const *environment = launch->environment.items;
    if (take_place(launch, err) < 0) {
        err->code = 0; /* Statuses 126 and 127 are only for a command that cannot be run. */
        return -1;
    }
    /* The path has a slash, so this only adds the shell for a script without "#!". */
    execvpe(launch->path, launch->argv, environment ? environment : (char *[]){NULL});
    int cause = errno;
    return error_system(err, cause, "cannot run %s'%s'",
                        cause == ENOENT ? "the interpreter of " : "", launch->argv[0]);
}

int launch_become(char *const *argv, launch_preparer *prepare, void *context, struct error *err)
{
    struct launch launch;
    int verdict = 0;
    if (launch_init(&launch, argv, err) == 0 &&
        !(prepare && (verdict = prepare(&launch, context, err))))
        launch_exec(&launch, err);
    launch_clear(&launch);
    if (!verdict)
        return launch_failure_status(err);
    return verdict == LAUNCH_SKIP ? EXIT_SUCCESS : EXIT_FAILURE;
}

void launch_clear(struct launch *launch)
{
    free(launch->path);
    strlist_clear(&launch->environment);
    free(launch->where);
    *launch = (struct launch){0};
}
