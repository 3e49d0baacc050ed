#include "base/output.h"

#include "base/host.h"
#include "base/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Renaming onto these would replace the device, or the file that a shell redirected to. */
bool output_is_stream(const char *path)
{
    struct stat status;
    if (stat(path, &status) < 0 || S_ISDIR(status.st_mode))
        return false;
    return !S_ISREG(status.st_mode) || strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

/* Writing goes through a symbolic link, not over it. To be freed; NULL if memory is short. */
static char *link_target(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : strdup(path);
}

/* Not mkstemp(), whose files ignore the umask. Hosts that share a folder can share a pid. */
static char *temporary_name(const char *path, int attempt)
{
    char *name;
    return asprintf(&name, "%s.%d-%d.part", path, (int)getpid(), attempt) < 0 ? NULL : name;
}

/* Sets errno if not. */
static bool may_replace(const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!*path || (exists && S_ISDIR(old.st_mode))) {
        errno = exists ? EISDIR : ENOENT;
        return false;
    }
    return !exists || access(path, W_OK) == 0;
}

static FILE *create_temporary(struct output *output)
{
    if (!may_replace(output->path))
        return NULL;
    for (int attempt = 0;; attempt++) {
        char *name = temporary_name(output->path, attempt);
        if (!name)
            return NULL;
        FILE *stream = fopen(name, "wxe");
        if (stream) {
            output->temporary = name;
            struct stat old;
            if (stat(output->path, &old) == 0)
                fchmod(fileno(stream), old.st_mode & 0777);
            return stream;
        }
        free(name);
        if (errno != EEXIST)
            return NULL;
    }
}

/* Tries a file without a name, which a kill cannot leave behind. NFS, for one, has none. */
static bool is_surely_writable(const char *path)
{
    if (!may_replace(path))
        return false;
    char *target = link_target(path);
    char *name = target ? temporary_name(target, 0) : NULL;
    int file = -1;
    if (name && access(name, F_OK) < 0 && errno == ENOENT) {
        *basename(name) = '\0';
        file = open(*name ? name : ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    }
    free(name);
    free(target);
    if (file >= 0)
        close(file);
    return file >= 0;
}

FILE *output_open_scratch(void)
{
    struct rlimit limit;
    const char *folder = secure_getenv("TMPDIR");
    if (getrlimit(RLIMIT_FSIZE, &limit) < 0 || limit.rlim_cur != RLIM_INFINITY)
        return NULL;
    int file = open(folder && *folder ? folder : "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    FILE *stream = file < 0 ? NULL : fdopen(file, "w");
    if (!stream && file >= 0)
        close(file);
    return stream;
}

int output_open(struct output *output, const char *path, struct error *err)
{
    bool direct = output_is_stream(path);
    *output = (struct output){.path = direct ? strdup(path) : link_target(path)};
    if (!output->path)
        return error_no_memory(err);
    output->stream = direct ? fopen(path, "ae") : create_temporary(output);
    if (output->stream)
        return 0;
    error_format(err, errno, "cannot write %s", path);
    output_discard(output);
    return -1;
}

int output_check(const char *path, struct error *err)
{
    /* Opening a pipe would wait for its reader, and closing it would end the reader's input. */
    if (output_is_stream(path))
        return access(path, W_OK) < 0 ? error_system(err, errno, "cannot write %s", path) : 0;
    if (is_surely_writable(path))
        return 0;
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    output_discard(&output);
    return 0;
}

int output_publish(struct output *output, struct error *err)
{
    errno = EIO;
    if (fflush(output->stream) || ferror(output->stream) ||
        (output->temporary && rename(output->temporary, output->path) < 0))
        return error_system(err, errno, "cannot write %s", output->path);
    free(output->temporary);
    output->temporary = NULL;
    return 0;
}

int output_commit(struct output *output, struct error *err)
{
    int failure = fflush(output->stream) ? errno : ferror(output->stream) ? EIO : 0;
    if (fclose(output->stream) && !failure)
        failure = errno;
    output->stream = NULL;
    if (!failure && output->temporary && rename(output->temporary, output->path) < 0)
        failure = errno;
    if (failure) {
        error_format(err, failure, "cannot write %s", output->path);
    } else {
        free(output->temporary);
        output->temporary = NULL;
    }
    output_discard(output);
    return failure ? -1 : 0;
}

void output_discard(struct output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (struct output){0};
}

int output_make_path(char *path)
{
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    return mkdir(path, 0777) < 0 && errno != EEXIST ? -1 : 0;
}

int output_make_folder(const char *path, struct error *err)
{
    char copy[PATH_MAX];
    if (access(path, F_OK) == 0)
        return 0;
    errno = ENAMETOOLONG;
    if (snprintf(copy, sizeof copy, "%s", path) >= PATH_MAX || output_make_path(copy) < 0)
        return error_system(err, errno, "cannot make the folder %s", path);
    return 0;
}

static bool write_placeholder(FILE *out, char letter)
{
    char host[HOST_NAME_SIZE];
    switch (letter) {
    case 'h':
        host_name(host);
        fwrite(host, 1, strcspn(host, "."), out);
        return true;
    case 'p':
        fprintf(out, "%d", (int)getpid());
        return true;
    case 'r':
    case 'j':
        fputs(job_variable(letter == 'r' ? JOB_RANK : JOB_BATCH_ID, "X"), out);
        return true;
    case '%':
        putc('%', out);
        return true;
    default:
        return false;
    }
}

char *output_expand(const char *pattern)
{
    char *path = NULL;
    size_t size;
    FILE *out = open_memstream(&path, &size);
    if (!out)
        return NULL;
    for (; *pattern; pattern++)
        if (pattern[0] == '%' && write_placeholder(out, pattern[1]))
            pattern++;
        else
            putc(*pattern, out);
    fclose(out);
    return path;
}

const char *output_suffix(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot + 1 : "";
}
