#include "sampling/probes/rules.h"

#include "base/wildcard.h"

#include <stdlib.h>
#include <string.h>

static char *copy_pattern(const char *text, size_t length)
{
    char *pattern = malloc(length + 1), *end = pattern;
    if (!pattern)
        return NULL;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '.' || text[i + 1] != '*')
            *end++ = text[i];
    *end = '\0';
    return pattern;
}

/* The "!" between library and routine, or NULL. That of C++'s operator! does not count. */
static const char *find_separator(const char *text)
{
    const char *mark = strchr(text, '!'), *operator_name = strstr(text, "operator!");
    return operator_name && mark == operator_name + strlen("operator") ? NULL : mark;
}

int rule_parse(struct routine_rule *rule, const char *text, struct error *err)
{
    *rule = (struct routine_rule){text};
    if (strlen(text) > RULE_LONGEST)
        return error_set(err, "a rule is longer than %d characters", RULE_LONGEST);
    const char *mark = find_separator(text), *routine = mark ? mark + 1 : text;
    if (!*routine || mark == text)
        return error_set(err, "the rule '%s' is neither ROUTINE nor LIBRARY!ROUTINE", text);
    rule->routine = copy_pattern(routine, strlen(routine));
    rule->library = mark ? copy_pattern(text, mark - text) : NULL;
    return !rule->routine || (mark && !rule->library) ? error_no_memory(err) : 0;
}

bool rule_is_for_program_only(const struct routine_rule *rule)
{
    return !rule->library && !rule->routine[strspn(rule->routine, "*")];
}

const char *rule_named_file(const struct routine_rule *rule)
{
    return rule->library && strchr(rule->library, '/') && !strpbrk(rule->library, "*?")
               ? rule->library
               : NULL;
}

/* Tries the whole text, and the part before each `mark`. */
static bool covers_up_to(const char *pattern, const char *text, char mark)
{
    for (const char *end = text;; end++) {
        end = strchrnul(end, mark);
        if (wildcard_covers(pattern, '*', text, end - text))
            return true;
        if (!*end)
            return false;
    }
}

bool rule_covers_file(const struct routine_rule *rule, const char *path)
{
    return !rule->library ||
           covers_up_to(rule->library, strchr(rule->library, '/') ? path : basename(path), '.');
}

bool rule_covers_routine(const struct routine_rule *rule, const char *symbol, const char *name)
{
    const char *pattern = rule->routine;
    size_t length = strlen(symbol);
    bool may_be_fortran = length > 1 && symbol[length - 1] == '_' && symbol[length - 2] != '_';
    return covers_up_to(pattern, name, '(') || wildcard_covers(pattern, '*', symbol, length) ||
           (may_be_fortran && wildcard_covers(pattern, '*', symbol, length - 1));
}

void rule_clear(struct routine_rule *rule)
{
    free(rule->library);
    free(rule->routine);
}
