#include "base/site.h"

#include "base/install.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "base/textfile.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "likwid.cfg"
#define VARIABLE "LIKWID_CFG_FILE"
#define GROUPS_KEY "groupPath"

static const char BLANKS[] = " \t";

/* What follows the "=", without its quotes or a comment. */
static char *bare_value(char *text)
{
    text = text_trim(text);
    char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    if (closing) {
        *closing = '\0';
        return text + 1;
    }
    for (char *hash = text; (hash = strchr(hash, '#')); hash++)
        if (hash == text || strchr(BLANKS, hash[-1])) {
            *hash = '\0';
            break;
        }
    return text_trim(text);
}

/* A relative path starts at the file's folder, so that it means the same in every job. */
static int set_groups(struct site *site, const char *value, struct error *err)
{
    char shipped[PATH_MAX], resolved[PATH_MAX];
    struct stat status;
    int folder_length = *value == '/' ? 0 : (int)(basename(site->file) - site->file);
    SCOPED_FREE char *path = text_format("%.*s%s", folder_length, site->file, value);
    if (!path)
        return error_no_memory(err);
    if (!realpath(path, site->groups) || stat(site->groups, &status) < 0)
        return error_set(err, GROUPS_KEY " must be a folder: '%.500s': %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return error_set(err, GROUPS_KEY " must be a folder: '%.500s' is a file", path);
    if (install_path(shipped, INSTALL_DATA, "perfgroups", &(struct error){0}) == 0 &&
        realpath(shipped, resolved) && strcmp(resolved, site->groups) == 0)
        site->groups[0] = '\0';
    return 0;
}

/* LIKWID's other keys concern its daemon and its cache, so they are skipped like any other text. */
static int read_line(struct site *site, char *line, struct error *err)
{
    size_t length = strlen(GROUPS_KEY);
    if (strncasecmp(line, GROUPS_KEY, length) != 0 || isalnum((unsigned char)line[length]))
        return 0;
    char *sign = line + length + strspn(line + length, BLANKS);
    const char *value = *sign == '=' ? bare_value(sign + 1) : "";
    return *value ? set_groups(site, value, err)
                  : error_set(err, "expected '" GROUPS_KEY " = FOLDER'");
}

int site_read(struct site *site, const char *path, struct error *err)
{
    SCOPED(textfile_close) struct textfile file = {0};
    site->groups[0] = '\0';
    snprintf(site->file, sizeof site->file, "%s", path);
    if (textfile_open(&file, path, SITE_FILE_SIZE_LIMIT, err) < 0)
        return -1;
    for (char *line; (line = textfile_next(&file));)
        if (read_line(site, text_trim(line), err) < 0)
            return error_context(err, "%s:%zu", path, file.line);
    return 0;
}

int site_path(char path[static PATH_MAX], const char *name, struct error *err)
{
    if (install_path(path, INSTALL_BIN, "", err) < 0)
        return -1;
    char *last = strrchr(path, '/');
    size_t room = PATH_MAX - (size_t)(last - path);
    if ((size_t)snprintf(last, room, "/etc/%s", name) >= room)
        return error_system(err, ENAMETOOLONG, "%s", name);
    return 0;
}

int site_load(struct site *site, struct error *err)
{
    char path[PATH_MAX];
    const char *chosen = secure_getenv(VARIABLE);
    if (chosen && *chosen)
        return site_read(site, chosen, err) < 0 ? error_context(err, VARIABLE) : 0;
    if ((site_path(path, FILE_NAME, err) == 0 && access(path, R_OK) == 0) ||
        (sysfs_path(path, "/etc/" FILE_NAME) == 0 && access(path, R_OK) == 0))
        return site_read(site, path, err);
    site->file[0] = site->groups[0] = '\0';
    return 0;
}
