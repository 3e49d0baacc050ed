#include "profile/wrapper/headers.h"

#include "base/array.h"

#include <string.h>

/* GCC goes by a part of the path, and a select file by patterns. */
static const struct header_rule {
    const char *path_part, *patterns;
    bool system;
} RULES[] = {
    {"/usr/include/", "/usr/include/*", true},
    {"/include/c++/", "include/c++/*", true},
    {"/lib/gcc/", "lib/gcc/* lib/clang/*", true},
    {".h", "*.h *.hh *.hpp *.hxx", false},
    {"include/", "", false},
};

static bool is_in_a_path(const struct strlist *sources, const char *part)
{
    for (size_t i = 0; i < sources->count; i++)
        if (strstr(sources->items[i], part))
            return true;
    return false;
}

void headers_add_flags(struct strlist *command, const struct strlist *sources, bool system_only)
{
    for (const struct header_rule *rule = RULES; rule < RULES + ARRAY_LENGTH(RULES); rule++)
        /* A source in /home/j.hill must keep its hooks. */
        if ((rule->system || !system_only) && !is_in_a_path(sources, rule->path_part))
            strlist_addf(command, "-finstrument-functions-exclude-file-list=%s", rule->path_part);
}

void headers_exclude(struct selection *selection, bool system_only)
{
    for (const struct header_rule *rule = RULES; rule < RULES + ARRAY_LENGTH(RULES); rule++)
        if (rule->system || !system_only)
            strlist_split(&selection->patterns[SELECT_EXCLUDED_FILES], rule->patterns, " ");
}
