#include "profile/select/selection.h"

#include "base/array.h"
#include "base/textfile.h"
#include "base/wildcard.h"
#include "profile/select/timer_name.h"

#include <string.h>

enum { FILE_LIMIT = 16 << 20, NO_SECTION = -1, DIRECTIVES = SELECT_LIST_COUNT };

static const char *const SECTIONS[] = {
    [SELECT_EXCLUDED_ROUTINES] = "EXCLUDE_LIST",   [SELECT_INCLUDED_ROUTINES] = "INCLUDE_LIST",
    [SELECT_EXCLUDED_FILES] = "FILE_EXCLUDE_LIST", [SELECT_INCLUDED_FILES] = "FILE_INCLUDE_LIST",
    [DIRECTIVES] = "INSTRUMENT_SECTION",
};

static bool starts_with(const char *line, const char *word)
{
    return strncasecmp(line, word, strlen(word)) == 0;
}

/* The section that a line such as BEGIN_EXCLUDE_LIST names. */
static int section_of(const char *line, const char *verb)
{
    for (size_t i = 0; starts_with(line, verb) && i < ARRAY_LENGTH(SECTIONS); i++)
        if (strcasecmp(line + strlen(verb), SECTIONS[i]) == 0)
            return (int)i;
    return NO_SECTION;
}

static char *unquote(char *line)
{
    size_t length = strlen(line);
    if (length < 2 || line[0] != '"' || line[length - 1] != '"')
        return line;
    line[length - 1] = '\0';
    return line + 1;
}

/* Users paste rows of a profile, and keep lists that were written for TAU's source parser. */
static char *routine_pattern(char *pattern)
{
    timer_name_strip(pattern);
    size_t length = strlen(pattern);
    if (length < 3 || strcmp(pattern + length - 3, ") C") != 0)
        return pattern;
    /* "char *name(long) C" is the C function "name". */
    cut_at(pattern, "(");
    char *name = pattern + strlen(pattern);
    while (name > pattern && !strchr(" *", name[-1]))
        name--;
    return name;
}

static int index_pattern(struct routine_index *index, char *pattern)
{
    size_t length = strlen(pattern);
    if (strpbrk(pattern, "#?"))
        return strlist_add(&index->wild, pattern);
    if (keyset_add(&index->names, pattern, length) < 0)
        return -1;
    for (size_t i = 0; i < length; i++)
        pattern[i] = wildcard_lower(pattern[i]);
    return keyset_add(&index->lowered_names, pattern, length) < 0 ? -1 : 0;
}

static int add_pattern(struct selection *selection, int section, char *line,
                       const struct textfile *file, struct error *err)
{
    if (section == DIRECTIVES)
        return textfile_error(file, err,
                              "the directive '%.*s' is not supported: it needs source rewriting",
                              (int)strcspn(line, " \t"), line);
    char *pattern = unquote(line);
    bool routine = section == SELECT_EXCLUDED_ROUTINES || section == SELECT_INCLUDED_ROUTINES;
    if (routine)
        pattern = routine_pattern(pattern);
    else if (starts_with(pattern, "./"))
        pattern += strlen("./");
    if (strlist_add(&selection->patterns[section], pattern) < 0 ||
        (routine && index_pattern(&selection->routines[section], pattern) < 0))
        return error_no_memory(err);
    return 0;
}

static int read_sections(struct selection *selection, struct textfile *file, struct error *err)
{
    int open = NO_SECTION;
    bool has_text = false, has_section = false;
    for (char *line; (line = textfile_next(file));) {
        line += strspn(line, " \t");
        int begun = section_of(line, "BEGIN_"), ended = section_of(line, "END_");
        if (open == NO_SECTION) {
            if (ended != NO_SECTION)
                return textfile_error(file, err, "%s without BEGIN_%s", line, SECTIONS[ended]);
            if (begun == NO_SECTION && starts_with(line, "BEGIN_"))
                return textfile_error(file, err, "unknown section '%.100s'", line);
            open = begun;
            has_text |= *line && *line != '#';
            has_section |= begun != NO_SECTION;
        } else if (ended == open) {
            open = NO_SECTION;
        } else if (begun != NO_SECTION || ended != NO_SECTION) {
            break;
        } else if (*line && *line != '#' && add_pattern(selection, open, line, file, err) < 0) {
            return -1;
        }
    }
    if (has_text && !has_section)
        return error_set(err, "%s has no section, such as BEGIN_EXCLUDE_LIST", file->path);
    return open == NO_SECTION ? 0 : textfile_error(file, err, "END_%s is missing", SECTIONS[open]);
}

int selection_load(struct selection *selection, const char *path, struct error *err)
{
    SCOPED(textfile_close) struct textfile file = {0};
    return textfile_open(&file, path, FILE_LIMIT, err) < 0 ? -1
                                                           : read_sections(selection, &file, err);
}

int selection_parse(struct selection *selection, const char *text, const char *origin,
                    struct error *err)
{
    SCOPED(textfile_close) struct textfile file = {.path = origin};
    file.next = file.content = strdup(text);
    return file.content ? read_sections(selection, &file, err) : error_no_memory(err);
}

void selection_write(const struct selection *selection, FILE *out)
{
    for (int list = 0; list < SELECT_LIST_COUNT; list++) {
        fprintf(out, "BEGIN_%s\n", SECTIONS[list]);
        for (size_t i = 0; i < selection->patterns[list].count; i++)
            fprintf(out, "\"%s\"\n", selection->patterns[list].items[i]);
        fprintf(out, "END_%s\n", SECTIONS[list]);
    }
}

bool selection_is_empty(const struct selection *selection)
{
    for (int list = 0; list < SELECT_LIST_COUNT; list++)
        if (selection->patterns[list].count)
            return false;
    return true;
}

static bool covers_file(const char *pattern, const char *path)
{
    if (!strchr(pattern, '/'))
        path = basename(path);
    /* A relative pattern may start at any folder of the path. */
    while (!wildcard_covers(pattern, '*', path, strlen(path))) {
        path = strchr(path, '/');
        if (!path++)
            return false;
    }
    return true;
}

static bool lists_file(const struct strlist *patterns, const char *path)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (covers_file(patterns->items[i], path))
            return true;
    return false;
}

bool selection_admits_file(const struct selection *selection, const char *path)
{
    const struct strlist *included = &selection->patterns[SELECT_INCLUDED_FILES];
    return !path || !*path ||
           (!lists_file(&selection->patterns[SELECT_EXCLUDED_FILES], path) &&
            (!included->count || lists_file(included, path)));
}

/* The length of a C++ name without its parameters, or of any other name. */
static size_t length_before_parameters(const char *name, size_t length)
{
    const char *at = memrchr(name, ')', length);
    for (int depth = 0; at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth)
            return at - name;
    }
    return length;
}

static bool lists_name(const struct routine_index *index, const char *name, size_t length,
                       bool any_case)
{
    for (size_t i = 0; i < index->wild.count; i++)
        if ((any_case ? wildcard_covers_lowered : wildcard_covers)(index->wild.items[i], '#', name,
                                                                   length))
            return true;
    return keyset_find(any_case ? &index->lowered_names : &index->names, name, length) >= 0;
}

static bool lists_routine(const struct routine_index *index, const char *name, const char *symbol,
                          bool any_case)
{
    size_t length = strlen(name);
    while (length && name[length - 1] == ' ')
        length--;
    size_t bare = length_before_parameters(name, length);
    /* A mangled name holds parts of other names, so no wildcard may search it. */
    return lists_name(index, name, length, any_case) ||
           (bare < length && lists_name(index, name, bare, any_case)) ||
           (symbol && keyset_find(&index->names, symbol, strlen(symbol)) >= 0);
}

bool selection_admits_routine(const struct selection *selection, const char *name,
                              const char *symbol, bool any_case)
{
    const struct routine_index *lists = selection->routines;
    return !lists_routine(&lists[SELECT_EXCLUDED_ROUTINES], name, symbol, any_case) &&
           (!selection->patterns[SELECT_INCLUDED_ROUTINES].count ||
            lists_routine(&lists[SELECT_INCLUDED_ROUTINES], name, symbol, any_case));
}

void selection_clear(struct selection *selection)
{
    for (int list = 0; list < SELECT_LIST_COUNT; list++)
        strlist_clear(&selection->patterns[list]);
    for (size_t i = 0; i < ARRAY_LENGTH(selection->routines); i++) {
        keyset_clear(&selection->routines[i].names);
        keyset_clear(&selection->routines[i].lowered_names);
        strlist_clear(&selection->routines[i].wild);
    }
}
