#include "sampling/probes/points.h"

#include "base/keyed.h"
#include "symbols/branches.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_LOAD_DISTANCE = 3, LONGEST_STACK_CHECK = 10 };

#define NO_TARGET SIZE_MAX

/* An exception, a panic or longjmp() lands after a call of these, and skips the returns in between.
 */
static const char *const LANDINGS[] = {"__cxa_begin_catch", "setjmp",      "_setjmp",
                                       "sigsetjmp",         "__sigsetjmp", "runtime.deferreturn"};

struct point_finder {
    struct probe_points *points;
    const struct choice *choice;
    const struct decoder *decoder;
    struct keyset watched; /* the symbols whose callers are probed where they go on */
    bool failed;           /* memory was short */

    /* The routine at hand. */
    size_t module;
    const struct routine *routine;
    struct instruction *code;
    size_t length;
};

/* A probe in the middle of an instruction corrupts the program, so every byte must decode. */
static bool decode(struct point_finder *finder, size_t module, const struct routine *routine)
{
    const unsigned char *bytes =
        object_code(finder->choice->modules[module].object, routine->address, routine->size);
    finder->module = module;
    finder->routine = routine;
    finder->length = 0;
    for (size_t at = 0; bytes && at < routine->size;) {
        struct instruction *instruction = ARRAY_APPEND(finder->code, finder->length);
        finder->failed |= !instruction;
        if (!instruction)
            return false;
        *instruction = (struct instruction){.address = routine->address + at};
        if (!finder->decoder->decode(bytes + at, routine->size - at, instruction))
            return false;
        at += instruction->size;
    }
    return bytes;
}

/* The first instruction from `from` on that takes a probe, if nothing branches before; or NULL. */
static const struct instruction *first_probeable(const struct point_finder *finder, size_t from)
{
    for (size_t i = from; i < finder->length; i++) {
        if (finder->code[i].takes_probe)
            return &finder->code[i];
        if (finder->code[i].kind != INSTRUCTION_PLAIN)
            break;
    }
    return NULL;
}

static struct site site_of(const struct point_finder *finder, const struct instruction *instruction)
{
    const struct routine *routine = finder->routine;
    return (struct site){(int64_t)finder->module,
                         instruction->address - routine->address + routine->offset};
}

static void add_probe(struct point_finder *finder, const struct instruction *instruction,
                      unsigned roles, size_t target)
{
    struct probe_points *points = finder->points;
    struct site site = site_of(finder, instruction);
    struct probe *probe = KEYED_ELEMENT(&points->sites, site, points->probes, points->count);
    finder->failed |= !probe;
    if (!probe)
        return;
    *probe =
        (struct probe){site, probe->roles | roles, target == NO_TARGET ? probe->target : target};
    /* Go's routines in assembly have the older convention, with no register for the goroutine. */
    if (finder->routine->go && !strstr(finder->routine->symbol, ".abi0")) {
        probe->roles |= PROBE_IN_GO;
        points->in_go = true;
    }
}

static void watch(struct point_finder *finder, const char *symbol)
{
    finder->failed |= keyset_add(&finder->watched, symbol, strcspn(symbol, "@")) < 0;
}

static bool is_switch(const struct point_finder *finder, size_t jump)
{
    for (size_t back = 1; back <= TABLE_LOAD_DISTANCE && back <= jump; back++)
        if (finder->code[jump - back].kind == INSTRUCTION_TABLE_LOAD)
            return true;
    return false;
}

static unsigned role_of_jump(const struct point_finder *finder, const struct instruction *jump,
                             bool *leaves)
{
    const struct routine *own = finder->routine;
    if (jump->target - own->address < own->size)
        return 0;
    const struct routine *other =
        object_routine_at(finder->choice->modules[finder->module].object, jump->target);
    if (other && strcmp(other->name, own->name) == 0 && (other->fragment || own->fragment))
        return 0;
    *leaves = true;
    bool chosen = choice_find(finder->choice, finder->module, jump->target) >= 0;
    return chosen || jump->kind == INSTRUCTION_CONDITIONAL ? PROBE_HAND_OVER : PROBE_JUMP_AWAY;
}

static void probe_exits(struct point_finder *finder, size_t target)
{
    bool leaves = false;
    for (size_t i = 0; i < finder->length; i++) {
        const struct instruction *instruction = &finder->code[i];
        unsigned role = 0;
        if (instruction->kind == INSTRUCTION_RETURN) {
            role = PROBE_RETURN;
        } else if (instruction->kind == INSTRUCTION_INDIRECT_JUMP && !is_switch(finder, i)) {
            role = PROBE_JUMP_AWAY;
            leaves = true;
        } else if (instruction->kind == INSTRUCTION_JUMP ||
                   instruction->kind == INSTRUCTION_CONDITIONAL) {
            role = role_of_jump(finder, instruction, &leaves);
        }
        if (role && instruction->takes_probe)
            add_probe(finder, instruction, role, target);
    }
    if (leaves)
        watch(finder, finder->routine->symbol);
}

static bool leads_to_stack_growth(const struct point_finder *finder, uint64_t address)
{
    const struct instruction *it = finder->code, *end = finder->code + finder->length;
    while (it < end && (it->address < address || it->kind == INSTRUCTION_PLAIN))
        it++;
    const struct routine *callee =
        it < end && it->kind == INSTRUCTION_CALL
            ? object_routine_at(finder->choice->modules[finder->module].object, it->target)
            : NULL;
    return callee && strncmp(callee->symbol, "runtime.morestack", strlen("runtime.morestack")) == 0;
}

/*
 * The first instruction that a call passes once. A Go routine checks its stack, and starts again
 * after the stack has grown or the goroutine was preempted.
 */
static size_t start_of_body(const struct point_finder *finder)
{
    size_t start = 0;
    for (size_t i = 0; finder->routine->go && i < LONGEST_STACK_CHECK && i + 1 < finder->length;
         i++)
        if (finder->code[i].kind == INSTRUCTION_CONDITIONAL &&
            leads_to_stack_growth(finder, finder->code[i].target))
            start = i + 1;
        else if (finder->code[i].kind != INSTRUCTION_PLAIN)
            break;
    return start;
}

static bool is_loop_head(const struct point_finder *finder, const struct instruction *entry)
{
    uint64_t start = finder->code[start_of_body(finder)].address;
    for (const struct instruction *it = finder->code; it < finder->code + finder->length; it++)
        if ((it->kind == INSTRUCTION_JUMP || it->kind == INSTRUCTION_CONDITIONAL) &&
            it->target >= start && it->target <= entry->address)
            return true;
    return false;
}

static const struct instruction *entry_of(const struct point_finder *finder)
{
    return first_probeable(finder, start_of_body(finder));
}

static void probe_go_runtime(struct point_finder *finder, size_t module)
{
    const struct object *object = finder->choice->modules[module].object;
    for (size_t i = 0; i < object_routine_count(object); i++) {
        const struct routine *routine = object_bare_routine(object, i);
        unsigned role = strcmp(routine->symbol, "runtime.copystack") == 0 ? PROBE_STACK_MOVE
                        : strcmp(routine->symbol, "runtime.Goexit") == 0  ? PROBE_GOROUTINE_END
                                                                          : 0;
        if (role && decode(finder, module, routine) && entry_of(finder))
            add_probe(finder, entry_of(finder), role, NO_TARGET);
    }
}

static void probe_target(struct point_finder *finder, size_t number, struct strlist *notes)
{
    const struct chosen_routine *target = &finder->choice->targets[number];
    bool decoded = decode(finder, target->module, target->routine);
    const struct instruction *entry = decoded ? entry_of(finder) : NULL;
    if (target->routine->fragment) {
        if (decoded)
            probe_exits(finder, number);
    } else if (entry) {
        add_probe(finder, entry, PROBE_ENTRY | (is_loop_head(finder, entry) ? PROBE_LOOP_HEAD : 0),
                  number);
        probe_exits(finder, number);
    } else {
        strlist_add_once(notes, "%s is left out: its code cannot be probed", target->routine->name);
    }
}

static bool is_watched(const struct point_finder *finder, const struct object *object,
                       const struct branch *branch)
{
    const char *symbol =
        branch->import ? branch->import : object_bare_routine(object, branch->routine)->symbol;
    return keyset_find(&finder->watched, symbol, strcspn(symbol, "@")) >= 0;
}

static void probe_after_call(struct point_finder *finder, uint64_t address)
{
    for (size_t i = 0; i < finder->length; i++) {
        const struct instruction *call = &finder->code[i];
        if (call->kind != INSTRUCTION_CALL || address - call->address >= call->size)
            continue;
        const struct instruction *next = first_probeable(finder, i + 1);
        if (!next)
            continue;
        struct site return_site = site_of(finder, call + 1);
        add_probe(finder, next, PROBE_RESUME, NO_TARGET);
        finder->failed |=
            keyset_add(&finder->points->return_sites, &return_site, sizeof return_site) < 0;
    }
}

static int probe_callers(struct point_finder *finder, size_t module, struct error *err)
{
    struct object *object = finder->choice->modules[module].object;
    SCOPED(branch_finder_clear) struct branch_finder callers = {0};
    SCOPED_FREE struct branch *branches = NULL;
    int status = branch_finder_start(&callers, object, err);
    for (size_t i = 0; status == 0 && i < object_routine_count(object); i++) {
        const struct routine *caller = object_bare_routine(object, i);
        size_t count = 0;
        bool decoded = false;
        status = branches_find(&callers, caller, &branches, &count, err);
        for (size_t j = 0; j < count; j++) {
            if (!is_watched(finder, object, &branches[j]))
                continue;
            if (!decoded && !(decoded = decode(finder, module, caller)))
                break;
            probe_after_call(finder, branches[j].address);
        }
    }
    return status;
}

int probe_points_make(struct probe_points *points, const struct choice *choice,
                      struct strlist *notes, struct error *err)
{
    struct point_finder finder = {points, choice, decoder_for(INSTRUCTION_MACHINE, err)};
    if (!finder.decoder)
        return error_context(err, "only --sample works here");
    int status = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(LANDINGS); i++)
        watch(&finder, LANDINGS[i]);
    for (size_t i = 0; i < choice->target_count; i++)
        probe_target(&finder, i, notes);
    if (!points->count)
        status = error_set(err, "none of the chosen routines can be probed; try --sample");
    for (size_t i = 0; status == 0 && i < choice->module_count; i++)
        status = probe_callers(&finder, i, err);
    for (size_t i = 0; points->in_go && i < choice->module_count; i++)
        probe_go_runtime(&finder, i);
    free(finder.code);
    keyset_clear(&finder.watched);
    return finder.failed ? error_no_memory(err) : status;
}

const struct probe *probe_points_find(const struct probe_points *points, struct site site)
{
    long number = keyset_find(&points->sites, &site, sizeof site);
    return number < 0 ? NULL : &points->probes[number];
}

bool probe_points_sees_return(const struct probe_points *points, struct site site)
{
    return keyset_find(&points->return_sites, &site, sizeof site) >= 0;
}

void probe_points_clear(struct probe_points *points)
{
    free(points->probes);
    keyset_clear(&points->sites);
    keyset_clear(&points->return_sites);
}
