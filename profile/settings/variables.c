#include "profile/settings/variables.h"

#include "base/array.h"
#include "base/environ.h"
#include "base/number.h"
#include "base/textfile.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILE_LIMIT = 1 << 20 };

static char *trim(char *text, const char *unwanted)
{
    text += strspn(text, unwanted);
    for (size_t length = strlen(text); length && strchr(unwanted, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static void read_line(struct variables *variables, char *line, const struct textfile *file)
{
    for (char *hash = line; (hash = strchr(hash, '#')); hash++)
        if (hash == line || strchr(" \t", hash[-1])) {
            *hash = '\0';
            break;
        }
    line = trim(line, " \t");
    if (strncmp(line, "export ", strlen("export ")) == 0)
        line += strlen("export ");
    char *equals = strchr(line, '=');
    if (equals) {
        *equals = '\0';
        strlist_add(&variables->configured, trim(line, " \t"));
        strlist_add(&variables->configured, trim(equals + 1, " \t\"'"));
    } else if (*line) {
        strlist_addf(variables->notes, "%s:%zu: ignored, since it is not KEY=value", file->path,
                     file->line);
    }
}

const char *variables_from_start(struct variables *variables, const char *path)
{
    char here[PATH_MAX];
    struct strlist *paths = &variables->paths;
    const char *start = getenv(START_FOLDER_VARIABLE);
    if (!path || *path == '/' || !start || *start != '/' ||
        (getcwd(here, sizeof here) && strcmp(here, start) == 0) ||
        strlist_addf(paths, "%s/%s", start, path) < 0)
        return path;
    return paths->items[paths->count - 1];
}

void variables_pass_on_start(void)
{
    static char setting[sizeof START_FOLDER_VARIABLE + PATH_MAX] = START_FOLDER_VARIABLE "=";
    if (!getenv(START_FOLDER_VARIABLE) && getcwd(setting + sizeof START_FOLDER_VARIABLE, PATH_MAX))
        environ_extend(setting);
}

static const char *find_file(struct variables *variables, const char *program,
                             char beside[static PATH_MAX])
{
    char resolved[PATH_MAX];
    const char *named = getenv("TAU_CONF");
    if (named && *named)
        return variables_from_start(variables, named);
    if (access("tau.conf", F_OK) == 0)
        return "tau.conf";
    const char *at_start = variables_from_start(variables, "tau.conf");
    if (access(at_start, F_OK) == 0)
        return at_start;
    if (!realpath(program, resolved))
        return NULL;
    snprintf(beside, PATH_MAX, "%.*stau.conf", (int)(basename(resolved) - resolved), resolved);
    return access(beside, F_OK) == 0 ? beside : NULL;
}

void variables_open(struct variables *variables, const char *program, struct strlist *notes)
{
    char room[PATH_MAX];
    struct textfile file;
    struct error err;
    *variables = (struct variables){.notes = notes};
    const char *path = find_file(variables, program, room);
    if (!path)
        return;
    if (textfile_open(&file, path, FILE_LIMIT, &err) < 0) {
        strlist_add(notes, err.message);
        return;
    }
    for (char *line; (line = textfile_next(&file));)
        read_line(variables, line, &file);
    textfile_close(&file);
}

const char *variables_text(const struct variables *variables, const char *name)
{
    const struct strlist *configured = &variables->configured;
    const char *value = getenv(name);
    for (size_t i = 0; i + 1 < configured->count; i += 2)
        if (strcasecmp(configured->items[i], name) == 0)
            value = configured->items[i + 1];
    return value && *value ? value : NULL;
}

const char *variables_path(struct variables *variables, const char *name)
{
    return variables_from_start(variables, variables_text(variables, name));
}

bool variables_flag(struct variables *variables, const char *name, bool otherwise)
{
    static const char *const words[] = {"0", "1",     "off",  "on", "no", "yes",     "n",
                                        "y", "false", "true", "f",  "t",  ".false.", ".true."};
    const char *value = variables_text(variables, name);
    for (size_t i = 0; value && i < ARRAY_LENGTH(words); i++)
        if (strcasecmp(value, words[i]) == 0)
            return i % 2;
    if (value) {
        error_format(&variables->fault, 0, "%s=%s is neither on nor off", name, value);
        variables_fall_back(variables, "using", otherwise ? "on" : "off");
    }
    return otherwise;
}

void variables_fall_back(struct variables *variables, const char *verb, const char *instead)
{
    strlist_add_once(variables->notes, "%s; %s %s", variables->fault.message, verb, instead);
}

double variables_number(struct variables *variables, const char *name, double otherwise)
{
    const char *text = variables_text(variables, name);
    char instead[32];
    struct error ignored;
    double number;
    if (!text)
        return otherwise;
    if (number_parse_real(text, &number, &ignored) == 0 && number >= 0 && number < 1e18)
        return number;
    error_format(&variables->fault, 0, "%s=%s is not a number from 0 up", name, text);
    snprintf(instead, sizeof instead, "%.0f", otherwise);
    variables_fall_back(variables, "using", instead);
    return otherwise;
}

size_t variables_choice(struct variables *variables, const char *name, const char *const *choices)
{
    const char *text = variables_text(variables, name);
    char listed[128] = "";
    for (size_t i = 0; text && choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0)
            return i;
        snprintf(strchr(listed, '\0'), sizeof listed - strlen(listed), "%s%s",
                 !i               ? ""
                 : choices[i + 1] ? ", "
                                  : " or ",
                 choices[i]);
    }
    if (text) {
        error_format(&variables->fault, 0, "%s=%s is not %s", name, text, listed);
        variables_fall_back(variables, "using", *choices);
    }
    return 0;
}

void variables_clear(struct variables *variables)
{
    strlist_clear(&variables->configured);
    strlist_clear(&variables->paths);
}
