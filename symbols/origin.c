#include "symbols/origin.h"

#include "base/array.h"
#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char *const LIBRARY_FILES[] = {
    "/usr/include/*", "/usr/local/include/*", "/usr/lib/*", "/usr/lib64/*", "*/include/c++/*",
    /* Rust's library and crates */
    "/rustc/*", "/rust/deps/*", "/usr/src/rustc-*", "*/rustlib/src/*", "*/.cargo/registry/*",
    /* Go's */
    "/usr/local/go/src/*", "/usr/share/go*/src/*", "*/pkg/mod/*"};

/* Clang names its headers as in /usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include. */
static void drop_dots(char plain[static PATH_MAX], const char *path)
{
    char *end = plain;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            while (end > plain && *--end != '/')
                continue;
        } else if ((length > 1 || *path != '.') && length + 1 < (size_t)(plain + PATH_MAX - end)) {
            *end++ = '/';
            end = mempcpy(end, path, length);
        }
    }
    *end = '\0';
}

bool origin_is_library(const char *file, const char *compiled)
{
    char header[PATH_MAX], source[PATH_MAX];
    drop_dots(header, file);
    for (size_t i = 0; i < ARRAY_LENGTH(LIBRARY_FILES); i++)
        if (fnmatch(LIBRARY_FILES[i], header, 0) == 0)
            return true;
    const char *include = strstr(header, "/include/");
    if (!include || !compiled)
        return false;
    drop_dots(source, compiled);
    return strncmp(header, source, (size_t)(include - header) + 1) != 0;
}

bool origin_looks_like_runtime(const char *file)
{
    static const char *const files[] = {"*/sysdeps/*",     "*/glibc*/*",       "*/libgcc/*",
                                        "*/libgomp/*",     "*/libstdc++-v3/*", "*/musl*/*",
                                        "*/libgfortran/*", "/usr/src/debug/*"};
    /* Debian and Ubuntu name glibc's files from its top folder. */
    static const char folders[] =
        "assert csu ctype debug dirent dlfcn elf gmon grp iconv inet intl io libio locale login "
        "malloc math mathvec misc nptl nss posix pwd resolv resource rt setjmp signal socket "
        "stdio-common stdlib string sysvipc termios time wcsmbs wctype";
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++)
        if (fnmatch(files[i], file, 0) == 0)
            return true;
    char folder[16];
    return sscanf(file, "./%15[^/]/", folder) == 1 && text_has_word(folders, " ", folder);
}
