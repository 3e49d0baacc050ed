/*
 * libdw finds the rules, and they are applied here: dwfl_getthread_frames() would work them out
 * anew for each frame of each sample.
 */
#include "symbols/unwind.h"

#include "base/keyed.h"
#include "symbols/object_private.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 8 };

/* The bits above these may hold a pointer's signature. */
#ifdef __aarch64__
#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)
#else
#define ADDRESS_MASK UINT64_MAX
#endif

static Dwarf_Frame *find_rules(struct object *object, uint64_t address)
{
    Dwarf_Addr bias;
    Dwarf_Frame *rules;
    Dwarf_CFI *table = dwfl_module_eh_cfi(object->module, &bias);
    if (table && dwarf_cfi_addrframe(table, address - bias, &rules) == 0)
        return rules;
    table = dwarf_getcfi(debugging_open(&object->debugging));
    return table && dwarf_cfi_addrframe(table, address, &rules) == 0 ? rules : NULL;
}

struct frame_rules {
    Dwarf_Frame *all;
    uint32_t saved; /* a bit for each register that has a rule to follow; most have none */
};

static uint32_t find_saved(Dwarf_Frame *rules)
{
    uint32_t saved = 0;
    for (int i = 0; rules && i < UNWIND_REGISTERS; i++) {
        Dwarf_Op room[3], *ops;
        size_t count;
        if (dwarf_frame_register(rules, i, room, &ops, &count) == 0 && count)
            saved |= UINT32_C(1) << i;
    }
    return saved;
}

static struct frame_rules rules_at(struct unwinder *unwinder, struct object *object,
                                   uint64_t address)
{
    uint64_t key[] = {(uintptr_t)object, address};
    struct frame_rules *slot =
        KEYED_ELEMENT(&unwinder->addresses, key, unwinder->rules, unwinder->rule_count);
    if (slot && unwinder->addresses.added) {
        slot->all = find_rules(object, address);
        slot->saved = find_saved(slot->all);
    }
    return slot ? *slot : (struct frame_rules){0};
}

static bool load(const struct unwind_state *state, uint64_t address, uint64_t *value)
{
    uint64_t offset = address - state->stack_address;
    if (offset > state->stack_size || state->stack_size - offset < sizeof *value)
        return false;
    memcpy(value, state->stack + offset, sizeof *value);
    return true;
}

/* The operations that only push a value. */
static bool operand_of(const Dwarf_Op *op, const struct unwind_state *state, uint64_t frame,
                       uint64_t *value)
{
    bool short_form = op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31;
    if (short_form || op->atom == DW_OP_bregx || op->atom == DW_OP_regx) {
        uint64_t number = short_form ? (uint64_t)op->atom - DW_OP_breg0 : op->number;
        if (number >= UNWIND_REGISTERS)
            return false;
        *value = state->registers[number] + (short_form               ? op->number
                                             : op->atom == DW_OP_regx ? 0
                                                                      : op->number2);
    } else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) {
        *value = op->atom - DW_OP_lit0;
    } else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) {
        *value = op->number;
    } else if (op->atom == DW_OP_call_frame_cfa) {
        *value = frame;
    } else {
        return false;
    }
    return true;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
    if (atom == DW_OP_plus)
        *left += right;
    else if (atom == DW_OP_and)
        *left &= right;
    else if (atom == DW_OP_ge)
        *left = (int64_t)*left >= (int64_t)right;
    else if (atom == DW_OP_shl && right < 64)
        *left <<= right;
    else
        return false;
    return true;
}

/* It knows what compilers, linkers' stubs and signal frames use. */
static bool evaluate(const Dwarf_Op *ops, size_t count, const struct unwind_state *state,
                     uint64_t frame, uint64_t *value)
{
    uint64_t operands[MOST_OPERANDS];
    size_t depth = 0;
    for (const Dwarf_Op *op = ops; op < ops + count && op->atom != DW_OP_stack_value; op++) {
        if (depth < MOST_OPERANDS && operand_of(op, state, frame, &operands[depth]))
            depth++;
        else if (depth && op->atom == DW_OP_plus_uconst)
            operands[depth - 1] += op->number;
        else if (depth > 1 && combine(op->atom, &operands[depth - 2], operands[depth - 1]))
            depth--;
        else if (!depth || op->atom != DW_OP_deref ||
                 !load(state, operands[depth - 1], &operands[depth - 1]))
            return false;
    }
    if (depth)
        *value = operands[depth - 1];
    return depth;
}

/* Leaves `value` alone if the register is unchanged. False if it is lost. */
static bool restore(Dwarf_Frame *rules, int number, const struct unwind_state *state,
                    uint64_t frame, uint64_t *value)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    uint64_t result;
    if (dwarf_frame_register(rules, number, room, &ops, &count) != 0)
        return false;
    if (!count)
        return !ops;
    if (!evaluate(ops, count, state, frame, &result))
        return false;
    if (ops[count - 1].atom != DW_OP_stack_value && ops[count - 1].atom != DW_OP_regx)
        return load(state, result, value);
    *value = result;
    return true;
}

/* The code that starts a program or a thread declares its return address undefined. */
static bool is_undefined(Dwarf_Frame *rules, int number)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    return dwarf_frame_register(rules, number, room, &ops, &count) == 0 && !count && ops;
}

bool unwind_step(struct unwinder *unwinder, struct object *object, uint64_t address,
                 struct unwind_state *state)
{
    struct frame_rules found = rules_at(unwinder, object, address);
    Dwarf_Frame *rules = found.all;
    Dwarf_Op *ops;
    size_t count;
    uint64_t frame;
    struct unwind_state caller = *state;
    int return_column = rules ? dwarf_frame_info(rules, NULL, NULL, &caller.interrupted) : -1;
#ifdef __x86_64__
    state->registers[UNWIND_REGISTERS - 1] = state->pc;
#endif
    if (return_column < 0 || return_column >= UNWIND_REGISTERS ||
        dwarf_frame_cfa(rules, &ops, &count) != 0 || !evaluate(ops, count, state, 0, &frame))
        return false;
    for (int i = 0; i < UNWIND_REGISTERS; i++)
        if ((found.saved >> i & 1 || i == return_column) &&
            !restore(rules, i, state, frame, &caller.registers[i]) && i == return_column) {
            state->is_outermost = is_undefined(rules, i);
            return false;
        }
    caller.registers[UNWIND_STACK_POINTER] = frame;
    caller.pc = caller.registers[return_column] & ADDRESS_MASK;
    bool moved = caller.pc != state->pc || frame != state->registers[UNWIND_STACK_POINTER];
    caller.is_outermost = !caller.pc;
    *state = caller;
    return moved && caller.pc;
}

void unwinder_clear(struct unwinder *unwinder)
{
    for (size_t i = 0; i < unwinder->rule_count; i++)
        free(unwinder->rules[i].all);
    free(unwinder->rules);
    keyset_clear(&unwinder->addresses);
    *unwinder = (struct unwinder){0};
}
