#include "profile/reduce/rules.h"

#include "base/array.h"
#include "base/number.h"
#include "base/strlist.h"
#include "base/textfile.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_LIMIT = 1 << 20 };

#define FIELD(member) offsetof(struct dump_routine, member)

static const struct field {
    const char *name;
    size_t offset;
    bool per_call;
} FIELDS[] = {
    {"numcalls", FIELD(calls)},
    {"numsubrs", FIELD(child_calls)},
    {"percent", FIELD(percent)},
    {"usec", FIELD(exclusive)},
    {"count", FIELD(exclusive)},
    {"cumusec", FIELD(inclusive)},
    {"totalcount", FIELD(inclusive)},
    {"usecs/call", FIELD(inclusive), true},
    {"counts/call", FIELD(inclusive), true},
};

struct condition {
    char *group; /* NULL for any */
    const struct field *field;
    char relation;
    double number;
};

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length && strchr(" \t", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static int parse_condition(struct condition *condition, char *text, struct error *err)
{
    char *relation = strpbrk(text, "<>=");
    if (!relation)
        return error_set(err, "'%.100s' has no <, > or =", trim(text));
    condition->relation = *relation;
    *relation = '\0';

    char *colon = strrchr(text, ':');
    if (colon) {
        *colon = '\0';
        if (!(condition->group = strdup(trim(text))))
            return error_no_memory(err);
    }
    const char *name = trim(colon ? colon + 1 : text);
    for (size_t i = 0; i < ARRAY_LENGTH(FIELDS); i++)
        if (strcasecmp(name, FIELDS[i].name) == 0)
            condition->field = &FIELDS[i];
    if (!condition->field)
        return error_set(err,
                         "profiles have no field '%.100s': use numcalls, numsubrs, percent, usec, "
                         "cumusec, usecs/call, count, totalcount or counts/call",
                         name);
    return number_parse_real(trim(relation + 1), &condition->number, err);
}

int rules_add(struct reduce_rules *rules, const char *text, struct error *err)
{
    struct strlist parts = {0};
    struct reduce_rule *rule = ARRAY_APPEND(rules->items, rules->count);
    int status = 0;
    if (!rule || !(rule->text = strdup(text)) || strlist_split(&parts, text, "&") < 0)
        status = error_no_memory(err);
    else if (!parts.count)
        status = error_set(err, "the rule has no condition");
    for (size_t i = 0; status == 0 && i < parts.count; i++) {
        struct condition *condition = ARRAY_APPEND(rule->conditions, rule->condition_count);
        status = condition ? parse_condition(condition, parts.items[i], err) : error_no_memory(err);
    }
    strlist_clear(&parts);
    return status;
}

int rules_load(struct reduce_rules *rules, const char *path, struct error *err)
{
    struct textfile file;
    int status = textfile_open(&file, path, FILE_LIMIT, err);
    for (char *line; status == 0 && (line = textfile_next(&file));) {
        line = trim(line);
        if (*line && *line != '#' && rules_add(rules, line, err) < 0)
            status = error_context(err, "%s:%zu", path, file.line);
    }
    textfile_close(&file);
    return status == 0 && !rules->count ? error_set(err, "%s holds no rule", path) : status;
}

static bool is_in_group(const struct dump_routine *routine, const char *group)
{
    for (const char *label = routine->groups; *(label += strspn(label, "| "));) {
        size_t length = strcspn(label, "| ");
        if (strncmp(group, label, length) == 0 && !group[length])
            return true;
        label += length;
    }
    return false;
}

static bool holds(const struct condition *condition, const struct dump_routine *routine)
{
    if (condition->group && !is_in_group(routine, condition->group))
        return false;
    double value = *(const double *)((const char *)routine + condition->field->offset);
    if (condition->field->per_call)
        value /= routine->timed_calls;
    return condition->relation == '<'   ? value < condition->number
           : condition->relation == '>' ? value > condition->number
                                        : value == condition->number;
}

bool rule_matches(const struct reduce_rule *rule, const struct dump_routine *routine)
{
    for (size_t i = 0; i < rule->condition_count; i++)
        if (!holds(&rule->conditions[i], routine))
            return false;
    return true;
}

void rules_clear(struct reduce_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        struct reduce_rule *rule = &rules->items[i];
        for (size_t j = 0; j < rule->condition_count; j++)
            free(rule->conditions[j].group);
        free(rule->conditions);
        free(rule->text);
    }
    free(rules->items);
    *rules = (struct reduce_rules){0};
}
