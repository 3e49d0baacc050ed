/* tau_pin's rules: ROUTINE or LIBRARY!ROUTINE, with the wildcards `*`, `.*` and `?`. */
#ifndef SAMPLING_PROBES_RULES_H
#define SAMPLING_PROBES_RULES_H

#include "base/error.h"

#include <stdbool.h>

enum { RULE_LONGEST = 4096 };

struct routine_rule {
    const char *text; /* borrowed */
    char *library;    /* NULL if it names none */
    char *routine;
};

int rule_parse(struct routine_rule *rule, const char *text, struct error *err);

/* A bare `*` stays within the program; `*!*` takes in the libraries. */
bool rule_is_for_program_only(const struct routine_rule *rule);

/* The path of a library that it spells out, which the program may load later; or NULL. */
const char *rule_named_file(const struct routine_rule *rule);

/* Whether it reaches into that file. A pattern may leave out the folder and the version. */
bool rule_covers_file(const struct routine_rule *rule, const char *path);

/* `name` is the symbol as the source spells it; the pattern may leave out its parameters. */
bool rule_covers_routine(const struct routine_rule *rule, const char *symbol, const char *name);

void rule_clear(struct routine_rule *rule);

#endif
