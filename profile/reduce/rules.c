#include "profile/reduce/rules.h"

#include "base/array.h"
#include "base/number.h"
#include "base/strlist.h"
#include "base/text.h"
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

static int parse_condition(struct condition *condition, char *text, struct error *err)
{
    char *relation = strpbrk(text, "<>=");
    if (!relation)
        return error_set(err, "'%.100s' has no <, > or =", text_trim(text));
    condition->relation = *relation;
    *relation = '\0';

    char *colon = strrchr(text, ':');
    if (colon) {
        *colon = '\0';
        if (!(condition->group = strdup(text_trim(text))))
            return error_no_memory(err);
    }
    const char *name = text_trim(colon ? colon + 1 : text);
    for (size_t i = 0; i < ARRAY_LENGTH(FIELDS); i++)
        if (strcasecmp(name, FIELDS[i].name) == 0)
            condition->field = &FIELDS[i];
    if (!condition->field)
        return error_set(err,
                         "profiles have no field '%.100s': use numcalls, numsubrs, percent, usec, "
                         "cumusec, usecs/call, count, totalcount or counts/call",
                         name);
    return number_parse_real(text_trim(relation + 1), &condition->number, err);
}

int rules_add(struct reduce_rules *rules, const char *text, struct error *err)
{
    SCOPED(strlist_clear) struct strlist parts = {0};
    struct reduce_rule *rule = ARRAY_APPEND(rules->items, rules->count);
    if (!rule || !(rule->text = strdup(text)) || strlist_split(&parts, text, "&") < 0)
        return error_no_memory(err);
    for (size_t i = 0; i < parts.count; i++) {
        struct condition *condition = ARRAY_APPEND(rule->conditions, rule->condition_count);
        if (!condition)
            return error_no_memory(err);
        if (parse_condition(condition, parts.items[i], err) < 0)
            return -1;
    }
    return parts.count ? 0 : error_set(err, "the rule has no condition");
}

int rules_load(struct reduce_rules *rules, const char *path, struct error *err)
{
    SCOPED(textfile_close) struct textfile file = {0};
    int status = textfile_open(&file, path, FILE_LIMIT, err);
    for (char *line; status == 0 && (line = textfile_next(&file));) {
        line = text_trim(line);
        if (*line && *line != '#' && rules_add(rules, line, err) < 0)
            status = error_context(err, "%s:%zu", path, file.line);
    }
    return status == 0 && !rules->count ? error_set(err, "%s holds no rule", path) : status;
}

static bool holds(const struct condition *condition, const struct dump_routine *routine)
{
    if (condition->group && !text_has_word(routine->groups, "| ", condition->group))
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
