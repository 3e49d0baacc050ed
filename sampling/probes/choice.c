#include "sampling/probes/choice.h"

#include "base/keyed.h"
#include "launch/executable.h"
#include "sampling/probes/rules.h"
#include "symbols/demangle.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct applied_rule {
    struct routine_rule rule;
    bool active; /* in the file at hand */
    bool met_file, matched;
};

struct chooser {
    struct choice *choice;
    struct applied_rule *rules;
    size_t rule_count;
    struct strlist seen; /* real paths */
};

static bool is_same_file(const char *named, const char *real_path)
{
    char path[PATH_MAX];
    return named && realpath(named, path) && strcmp(path, real_path) == 0;
}

static bool activate_rules(struct chooser *chooser, const char *listed, const char *path)
{
    bool any = false, is_program = !chooser->choice->module_count;
    for (struct applied_rule *it = chooser->rules; it < chooser->rules + chooser->rule_count;
         it++) {
        it->active = (is_program || !rule_is_for_program_only(&it->rule)) &&
                     (rule_covers_file(&it->rule, listed) || rule_covers_file(&it->rule, path) ||
                      is_same_file(rule_named_file(&it->rule), path));
        it->met_file |= it->active;
        any |= it->active;
    }
    return any;
}

/* Every Go program holds its scheduler and collector, whose routines switch stacks. */
static bool is_go_runtime(const struct routine *routine)
{
    static const char *const packages[] = {"runtime.", "runtime/", "internal/"};
    for (size_t i = 0; routine->go && i < ARRAY_LENGTH(packages); i++)
        if (strncmp(routine->symbol, packages[i], strlen(packages[i])) == 0)
            return true;
    return routine->go && (routine->symbol[0] == '_' || !strchr(routine->symbol, '.'));
}

static bool apply_rules(struct chooser *chooser, const struct routine *routine, const char *name)
{
    bool chosen = false;
    for (struct applied_rule *it = chooser->rules; it < chooser->rules + chooser->rule_count; it++)
        if (it->active && rule_covers_routine(&it->rule, routine->symbol, name) &&
            !(rule_is_for_program_only(&it->rule) && is_go_runtime(routine))) {
            chosen = true;
            it->matched |= !routine->fragment;
        }
    return chosen;
}

static int add_target(struct choice *choice, const struct routine *routine, struct error *err)
{
    uint64_t key[] = {choice->module_count - 1, routine->address};
    if (choice->target_count == CHOICE_MOST_ROUTINES)
        return error_set(err, "more than %d routines are chosen; narrow them down with -r",
                         CHOICE_MOST_ROUTINES);
    struct chosen_routine *target =
        KEYED_ELEMENT(&choice->addresses, key, choice->targets, choice->target_count);
    if (!target)
        return error_no_memory(err);
    *target = (struct chosen_routine){key[0], routine};
    return 0;
}

static int add_targets(struct chooser *chooser, struct object *object, struct error *err)
{
    for (size_t i = 0; i < object_routine_count(object); i++) {
        const struct routine *routine = object_bare_routine(object, i);
        /* Nothing calls it, and it never returns. */
        if (strcmp(routine->symbol, "_start") == 0)
            continue;
        char *name = (routine->go ? demangle_go : demangle)(routine->symbol);
        if (!name)
            return error_no_memory(err);
        bool chosen = apply_rules(chooser, routine, name);
        free(name);
        if (chosen && add_target(chooser->choice, object_routine(object, i), err) < 0)
            return -1;
    }
    return 0;
}

static void drop_last_module(struct choice *choice)
{
    struct module *module = &choice->modules[--choice->module_count];
    object_close(module->object);
    free(module->path);
}

static int search_file(struct chooser *chooser, const char *listed, struct error *err)
{
    struct choice *choice = chooser->choice;
    char path[PATH_MAX];
    if (!realpath(listed, path))
        return error_system(err, errno, "cannot open %s", listed);
    if (strlist_find(&chooser->seen, path) >= 0)
        return 0;
    strlist_add(&chooser->seen, path);
    if (!activate_rules(chooser, listed, path) && choice->module_count)
        return 0;
    struct module *module = ARRAY_APPEND(choice->modules, choice->module_count);
    if (!module || !(module->path = strdup(path)))
        return error_no_memory(err);
    size_t former_count = choice->target_count;
    if (!(module->object = object_open(path, err)) || add_targets(chooser, module->object, err) < 0)
        return -1;
    if (choice->target_count == former_count && choice->module_count > 1)
        drop_last_module(choice);
    return 0;
}

static int search_libraries(struct chooser *chooser, struct error *err)
{
    SCOPED(strlist_clear) struct strlist paths = {0};
    bool wanted = false;
    for (size_t i = 0; i < chooser->rule_count; i++) {
        wanted |= !rule_is_for_program_only(&chooser->rules[i].rule);
        if (rule_named_file(&chooser->rules[i].rule))
            strlist_add(&paths, rule_named_file(&chooser->rules[i].rule));
    }
    int status = wanted ? executable_list_loaded(&paths, chooser->choice->modules->path, err) : 0;
    for (size_t i = 0; status == 0 && i < paths.count; i++)
        status = search_file(chooser, paths.items[i], err);
    return status;
}

static int check_rule(const struct applied_rule *applied, const struct module *program,
                      struct error *err)
{
    const struct routine_rule *rule = &applied->rule;
    bool stripped = object_is_stripped(program->object);
    if (stripped && rule_is_for_program_only(rule))
        return error_set(err,
                         "%s is stripped, so its routines are unknown; use a build with symbols, "
                         "or choose exported routines with -r",
                         program->path);
    if (!applied->met_file)
        return error_set(err,
                         "the rule '%s' matches no library of %s; name one that is loaded by "
                         "dlopen() with its path",
                         rule->text, program->path);
    if (!applied->matched)
        return error_set(err, "the rule '%s' matches no routine of %s or its libraries%s",
                         rule->text, program->path,
                         stripped && !rule->library ? "; the program is stripped" : "");
    return 0;
}

static int choose(struct chooser *chooser, const char *program, const struct strlist *rules,
                  struct error *err)
{
    for (size_t i = 0; i < chooser->rule_count; i++)
        if (rule_parse(&chooser->rules[i].rule, rules->count ? rules->items[i] : "*", err) < 0)
            return -1;
    if (search_file(chooser, program, err) < 0 || search_libraries(chooser, err) < 0)
        return -1;
    for (size_t i = 0; i < chooser->rule_count; i++)
        if (check_rule(&chooser->rules[i], chooser->choice->modules, err) < 0)
            return -1;
    return 0;
}

int choice_make(struct choice *choice, const char *program, const struct strlist *rules,
                struct error *err)
{
    struct chooser chooser = {choice, .rule_count = rules->count ? rules->count : 1};
    if (!(chooser.rules = calloc(chooser.rule_count, sizeof *chooser.rules)))
        return error_no_memory(err);
    int status = choose(&chooser, program, rules, err);
    for (size_t i = 0; i < chooser.rule_count; i++)
        rule_clear(&chooser.rules[i].rule);
    free(chooser.rules);
    strlist_clear(&chooser.seen);
    return status;
}

long choice_find(const struct choice *choice, size_t module, uint64_t address)
{
    uint64_t key[] = {module, address};
    return keyset_find(&choice->addresses, key, sizeof key);
}

int choice_number_files(const struct choice *choice, struct spaces *spaces, struct error *err)
{
    for (size_t i = 0; i < choice->module_count; i++)
        if (spaces_file(spaces, choice->modules[i].path) < 0)
            return error_no_memory(err);
    return 0;
}

static bool is_chosen(const struct choice *choice, struct site site)
{
    if ((size_t)site.file >= choice->module_count)
        return false;
    struct object *object = choice->modules[site.file].object;
    uint64_t address;
    const struct routine *routine = object_address_of_offset(object, site.offset, &address)
                                        ? object_routine_at(object, address)
                                        : NULL;
    return routine && choice_find(choice, site.file, routine->address) >= 0;
}

size_t choice_keep(const struct choice *choice, struct site *frames, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (is_chosen(choice, frames[i]))
            frames[kept++] = frames[i];
    return kept;
}

void choice_clear(struct choice *choice)
{
    while (choice->module_count)
        drop_last_module(choice);
    free(choice->modules);
    free(choice->targets);
    keyset_clear(&choice->addresses);
}
