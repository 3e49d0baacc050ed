#include "base/sysfs.h"

#include "base/folder.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *stand_in(void)
{
    const char *root = secure_getenv("CORESCOPE_SYSROOT");
    return root ? root : "";
}

bool sysfs_is_replaced(void)
{
    return *stand_in();
}

__attribute__((format(printf, 2, 0))) static int resolve(char path[static PATH_MAX],
                                                         const char *format, va_list arguments)
{
    int used = snprintf(path, PATH_MAX, "%s", stand_in());
    if (used < PATH_MAX &&
        used + vsnprintf(path + used, PATH_MAX - used, format, arguments) < PATH_MAX)
        return 0;
    errno = ENAMETOOLONG;
    return -1;
}

#define RESOLVE_OR_RETURN(path, format)                                                            \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int resolved = resolve(path, format, arguments);                                           \
        va_end(arguments);                                                                         \
        if (resolved < 0)                                                                          \
            return -1;                                                                             \
    } while (0)

static int read_text(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    size_t length = fread(text, 1, size - 1, file);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    text[length - (length && text[length - 1] == '\n')] = '\0';
    errno = failure;
    return failure ? -1 : 0;
}

int sysfs_path(char path[static PATH_MAX], const char *format, ...)
{
    RESOLVE_OR_RETURN(path, format);
    return 0;
}

int sysfs_read(char *text, size_t size, const char *format, ...)
{
    char path[PATH_MAX];
    RESOLVE_OR_RETURN(path, format);
    return read_text(path, text, size);
}

int sysfs_read_integer(long long *value, const char *format, ...)
{
    char path[PATH_MAX], text[32], *end;
    RESOLVE_OR_RETURN(path, format);
    if (read_text(path, text, sizeof text) < 0)
        return -1;
    long long parsed = strtoll(text, &end, 10);
    if (end == text) {
        errno = EINVAL;
        return -1;
    }
    *value = parsed;
    return 0;
}

int sysfs_list(struct strlist *names, const char *format, ...)
{
    char path[PATH_MAX];
    RESOLVE_OR_RETURN(path, format);
    return folder_list(names, path, "*");
}
