#include "sampling/probes/plan.h"

#include "base/keyed.h"
#include "sampling/probes/instructions.h"
#include "symbols/branches.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_LOAD_DISTANCE = 3 };

/* Execution comes back after a call of these without the returns in between. */
static const char *const LANDINGS[] = {"__cxa_begin_catch", "setjmp", "_setjmp", "sigsetjmp",
                                       "__sigsetjmp"};

struct planner {
    struct probe_plan *plan;
    const struct choice *choice;
    struct keyset watched; /* the symbols whose callers are probed where they go on */
    bool failed;           /* memory was short */

    /* The routine at hand. */
    size_t module;
    const struct routine *routine;
    struct instruction *code;
    size_t length;
};

/* A probe in the middle of an instruction corrupts the program, so every byte must decode. */
static bool decode(struct planner *planner, size_t module, const struct routine *routine)
{
    const unsigned char *bytes =
        object_code(planner->choice->modules[module].object, routine->address, routine->size);
    planner->module = module;
    planner->routine = routine;
    planner->length = 0;
    for (size_t at = 0; bytes && at < routine->size;) {
        struct instruction *instruction = ARRAY_APPEND(planner->code, planner->length);
        planner->failed |= !instruction;
        if (!instruction)
            return false;
        *instruction = (struct instruction){.address = routine->address + at};
        if (!instruction_decode(bytes + at, routine->size - at, instruction))
            return false;
        at += instruction->size;
    }
    return bytes;
}

/* The first instruction from `from` on that takes a probe, if nothing branches before; or NULL. */
static const struct instruction *first_probeable(const struct planner *planner, size_t from)
{
    for (size_t i = from; i < planner->length; i++) {
        if (planner->code[i].takes_probe)
            return &planner->code[i];
        if (planner->code[i].kind != INSTRUCTION_PLAIN)
            break;
    }
    return NULL;
}

static struct site site_of(const struct planner *planner, const struct instruction *instruction)
{
    const struct routine *routine = planner->routine;
    return (struct site){(int64_t)planner->module,
                         instruction->address - routine->address + routine->offset};
}

static void add_probe(struct planner *planner, const struct instruction *instruction,
                      unsigned roles, size_t target)
{
    struct probe_plan *plan = planner->plan;
    struct site site = site_of(planner, instruction);
    struct probe *probe = KEYED_ELEMENT(&plan->sites, site, plan->probes, plan->count);
    planner->failed |= !probe;
    if (probe)
        *probe = (struct probe){site, probe->roles | roles,
                                roles == PROBE_RESUME ? probe->target : target};
}

static void watch(struct planner *planner, const char *symbol)
{
    planner->failed |= keyset_add(&planner->watched, symbol, strcspn(symbol, "@")) < 0;
}

static bool is_switch(const struct planner *planner, size_t jump)
{
    for (size_t back = 1; back <= TABLE_LOAD_DISTANCE && back <= jump; back++)
        if (planner->code[jump - back].kind == INSTRUCTION_TABLE_LOAD)
            return true;
    return false;
}

static unsigned role_of_jump(const struct planner *planner, const struct instruction *jump,
                             bool *leaves)
{
    const struct routine *own = planner->routine;
    if (jump->target - own->address < own->size)
        return 0;
    const struct routine *other =
        object_routine_at(planner->choice->modules[planner->module].object, jump->target);
    if (other && strcmp(other->name, own->name) == 0 && (other->fragment || own->fragment))
        return 0;
    *leaves = true;
    bool chosen = choice_find(planner->choice, planner->module, jump->target) >= 0;
    return chosen || jump->kind == INSTRUCTION_CONDITIONAL ? PROBE_HAND_OVER : PROBE_JUMP_AWAY;
}

static void probe_exits(struct planner *planner, size_t target)
{
    bool leaves = false;
    for (size_t i = 0; i < planner->length; i++) {
        const struct instruction *instruction = &planner->code[i];
        unsigned role = 0;
        if (instruction->kind == INSTRUCTION_RETURN) {
            role = PROBE_RETURN;
        } else if (instruction->kind == INSTRUCTION_INDIRECT_JUMP && !is_switch(planner, i)) {
            role = PROBE_JUMP_AWAY;
            leaves = true;
        } else if (instruction->kind == INSTRUCTION_JUMP ||
                   instruction->kind == INSTRUCTION_CONDITIONAL) {
            role = role_of_jump(planner, instruction, &leaves);
        }
        if (role && instruction->takes_probe)
            add_probe(planner, instruction, role, target);
    }
    if (leaves)
        watch(planner, planner->routine->symbol);
}

static bool is_loop_head(const struct planner *planner, const struct instruction *entry)
{
    for (const struct instruction *it = planner->code; it < planner->code + planner->length; it++)
        if ((it->kind == INSTRUCTION_JUMP || it->kind == INSTRUCTION_CONDITIONAL) &&
            it->target >= planner->routine->address && it->target <= entry->address)
            return true;
    return false;
}

static void probe_target(struct planner *planner, size_t number, struct strlist *notes)
{
    const struct target *target = &planner->choice->targets[number];
    bool decoded = decode(planner, target->module, target->routine);
    const struct instruction *entry = decoded ? first_probeable(planner, 0) : NULL;
    if (target->routine->fragment) {
        if (decoded)
            probe_exits(planner, number);
    } else if (entry) {
        add_probe(planner, entry,
                  PROBE_ENTRY | (is_loop_head(planner, entry) ? PROBE_LOOP_HEAD : 0), number);
        probe_exits(planner, number);
    } else {
        strlist_add_once(notes, "%s is left out: its code cannot be probed", target->routine->name);
    }
}

static bool is_watched(const struct planner *planner, const struct object *object,
                       const struct branch *branch)
{
    const char *symbol =
        branch->import ? branch->import : object_bare_routine(object, branch->routine)->symbol;
    return keyset_find(&planner->watched, symbol, strcspn(symbol, "@")) >= 0;
}

static void probe_after_call(struct planner *planner, uint64_t address)
{
    for (size_t i = 0; i < planner->length; i++) {
        const struct instruction *call = &planner->code[i];
        if (call->kind != INSTRUCTION_CALL || address - call->address >= call->size)
            continue;
        const struct instruction *next = first_probeable(planner, i + 1);
        if (!next)
            continue;
        struct site return_site = site_of(planner, call + 1);
        add_probe(planner, next, PROBE_RESUME, 0);
        planner->failed |=
            keyset_add(&planner->plan->return_sites, &return_site, sizeof return_site) < 0;
    }
}

static int probe_callers(struct planner *planner, size_t module, struct error *err)
{
    struct object *object = planner->choice->modules[module].object;
    struct branch_finder finder;
    struct branch *branches = NULL;
    int status = branch_finder_start(&finder, object, err);
    for (size_t i = 0; status == 0 && i < object_routine_count(object); i++) {
        const struct routine *caller = object_bare_routine(object, i);
        size_t count = 0;
        bool decoded = false;
        status = branches_find(&finder, caller, &branches, &count, err);
        for (size_t j = 0; j < count; j++) {
            if (!is_watched(planner, object, &branches[j]))
                continue;
            if (!decoded && !(decoded = decode(planner, module, caller)))
                break;
            probe_after_call(planner, branches[j].address);
        }
    }
    free(branches);
    branch_finder_clear(&finder);
    return status;
}

int probe_plan_make(struct probe_plan *plan, const struct choice *choice, struct strlist *notes,
                    struct error *err)
{
    struct planner planner = {plan, choice};
    int status = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(LANDINGS); i++)
        watch(&planner, LANDINGS[i]);
    for (size_t i = 0; i < choice->target_count; i++)
        probe_target(&planner, i, notes);
    if (!plan->count)
        status = error_set(err, "none of the chosen routines can be probed; try --sample");
    for (size_t i = 0; status == 0 && i < choice->module_count; i++)
        status = probe_callers(&planner, i, err);
    free(planner.code);
    keyset_clear(&planner.watched);
    return planner.failed ? error_no_memory(err) : status;
}

const struct probe *probe_plan_find(const struct probe_plan *plan, struct site site)
{
    long number = keyset_find(&plan->sites, &site, sizeof site);
    return number < 0 ? NULL : &plan->probes[number];
}

bool probe_plan_sees_return(const struct probe_plan *plan, struct site site)
{
    return keyset_find(&plan->return_sites, &site, sizeof site) >= 0;
}

void probe_plan_clear(struct probe_plan *plan)
{
    free(plan->probes);
    keyset_clear(&plan->sites);
    keyset_clear(&plan->return_sites);
}
