#include "launch/launch.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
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

/* Leaves the first executable file of that name in `path`, and returns 0 or an errno. */
static int search_path(const char *name, char path[static PATH_MAX])
{
    const char *folders = getenv("PATH"), *end;
    int failure = ENOENT;
    for (folders = folders ? folders : "/usr/local/bin:/usr/bin:/bin";; folders = end + 1) {
        end = strchrnul(folders, ':');
        int length = (int)(end - folders);
        if (snprintf(path, PATH_MAX, "%.*s%s/%s", length, folders, length ? "" : ".", name) <
            PATH_MAX) {
            int cause = check_executable(path);
            if (!cause)
                return 0;
            if (cause == EACCES && access(path, F_OK) == 0)
                failure = cause;
        }
        if (!*end)
            return failure;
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

int launch_init(struct launch *launch, char *const *argv, struct error *err)
{
    char found[PATH_MAX];
    *launch = (struct launch){.argv = argv, .streams = {-1, -1, -1}, .orphan_signal = SIGKILL};
    if (!argv[0])
        return error_set(err, "no command to run");
    bool is_path = strchr(argv[0], '/');
    int cause = is_path ? check_executable(argv[0]) : search_path(argv[0], found);
    if (cause)
        return refuse(argv[0], cause, err);
    getrlimit(RLIMIT_NOFILE, &launch->file_limit);
    launch->path = strdup(is_path ? argv[0] : found);
    for (char **variable = environ; variable && *variable; variable++)
        strlist_add(&launch->environment, *variable);
    return launch->path && !launch->environment.failed ? 0 : error_no_memory(err);
}

int launch_failure_status(const struct error *err)
{
    if (!err->code)
        return EXIT_FAILURE;
    return err->code == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
}

static char **find_variable(const struct launch *launch, const char *name)
{
    size_t length = strlen(name);
    for (char **item = launch->environment.items; item && *item; item++)
        if (strncmp(*item, name, length) == 0 && (*item)[length] == '=')
            return item;
    return NULL;
}

const char *launch_getenv(const struct launch *launch, const char *name)
{
    char **item = find_variable(launch, name);
    return item ? *item + strlen(name) + 1 : NULL;
}

void launch_unsetenv(struct launch *launch, const char *name)
{
    struct strlist *variables = &launch->environment;
    for (char **item; (item = find_variable(launch, name)); variables->count--) {
        free(*item);
        memmove(item, item + 1, (variables->items + variables->count - item) * sizeof *item);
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

static void append_to_path(struct launch *launch, const char *name, const char *entry)
{
    struct strlist entries = {0};
    const char *former = launch_getenv(launch, name);
    if (!former)
        former = "";
    strlist_split(&entries, former, ":");
    if (strlist_find(&entries, entry) < 0)
        launch_setenv(launch, name, "%s%s%s", former, *former ? ":" : "", entry);
    strlist_clear(&entries);
}

int launch_preload_file(struct launch *launch, const char *path, struct error *err)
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
    append_to_path(launch, "LD_PRELOAD", by_name ? name : path);
    if (by_name) {
        snprintf(folder, sizeof folder, "%.*s", (int)(name - path - 1), path);
        append_to_path(launch, "LD_LIBRARY_PATH", folder);
    }
    return 0;
}

int launch_preload(struct launch *launch, enum install_folder folder, const char *library,
                   struct error *err)
{
    char path[PATH_MAX];
    if (install_path(path, folder, library, err) < 0)
        return -1;
    if (access(path, R_OK) < 0)
        return error_set(err, "cannot preload %s: %s", path, strerror(errno));
    return launch_preload_file(launch, path, err);
}

bool launch_is_static(const struct launch *launch)
{
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    int file = open(launch->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_static = read(file, &header, sizeof header) == sizeof header &&
                     memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                     header.e_phentsize == sizeof segment;
    for (size_t i = 0; is_static && i < header.e_phnum; i++)
        is_static = pread(file, &segment, sizeof segment,
                          (off_t)(header.e_phoff + i * sizeof segment)) == sizeof segment &&
                    segment.p_type != PT_INTERP;
    close(file);
    return is_static;
}

static int take_place(const struct launch *launch, struct error *err)
{
    if (launch->environment.failed)
        return error_no_memory(err);
    for (int stream = 0; stream < 3; stream++)
        if (launch->streams[stream] >= 0 && dup2(launch->streams[stream], stream) < 0)
            return error_system(err, errno, "cannot redirect the command's stream %d", stream);
    setrlimit(RLIMIT_NOFILE, &launch->file_limit);
    if (!launch->cpus.count)
        return 0;
    if (bind_thread(launch->topology, &launch->cpus, err) < 0)
        return -1;
    return bind_memory_policy(launch->topology, &launch->cpus, launch->memory, err);
}

int launch_exec(const struct launch *launch, struct error *err)
{
    char *const *environment = launch->environment.items;
    if (take_place(launch, err) < 0) {
        err->code = 0; /* Our own refusal, not the command's. */
        return -1;
    }
    /* The path has a slash, so this only adds the shell for a script without "#!". */
    execvpe(launch->path, launch->argv, environment ? environment : (char *[]){NULL});
    int cause = errno;
    return error_system(err, cause, "cannot run %s'%s'",
                        cause == ENOENT ? "the interpreter of " : "", launch->argv[0]);
}

void launch_clear(struct launch *launch)
{
    free(launch->path);
    strlist_clear(&launch->environment);
    cpulist_clear(&launch->cpus);
    *launch = (struct launch){0};
}
