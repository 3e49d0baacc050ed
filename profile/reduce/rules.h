/* tau_reduce's rules: lines such as "TAU_USER:numcalls > 1000 & usecs/call < 2". */
#ifndef PROFILE_REDUCE_RULES_H
#define PROFILE_REDUCE_RULES_H

#include "profile/reduce/dump.h"

#include <stdbool.h>

#define DEFAULT_RULE "numcalls > 1000000 & usecs/call < 2"

struct reduce_rule {
    char *text;
    struct condition *conditions;
    size_t condition_count;
};

/* Starts zeroed. */
struct reduce_rules {
    struct reduce_rule *items;
    size_t count;
};

int rules_add(struct reduce_rules *rules, const char *text, struct error *err);
int rules_load(struct reduce_rules *rules, const char *path, struct error *err);

/* Whether the routine meets all of the rule's conditions. */
bool rule_matches(const struct reduce_rule *rule, const struct dump_routine *routine);

void rules_clear(struct reduce_rules *rules);

#endif
