/*
 * x86 code is not disassembled: every byte is tried as the start of a branch. What makes that
 * reliable is that a 32-bit displacement counts only if it hits a routine's very first byte.
 */
#include "symbols/branches.h"

#include "base/keyed.h"
#include "symbols/object_private.h"

#include <stdlib.h>
#include <string.h>

struct linked_symbol {
    const char *name;
    uint64_t address; /* 0 unless this object defines it */
};

/* Where a branch leads: to `address`, or to the pointer that is stored there. */
struct branch_target {
    uint64_t address;
    bool through_slot, jump;
};

struct instruction_set {
    int machine;
    size_t step;
    /* `left` bytes of the routine remain. Returns false if this is no branch. */
    bool (*decode)(const unsigned char *code, size_t left, uint64_t address,
                   struct branch_target *target);
    /* The slot through which a stub of the procedure linkage table jumps, or 0. */
    uint64_t (*stub_slot)(const unsigned char *code, uint64_t address);
};

enum { STUB_SIZE = 12 };

static uint32_t word_at(const unsigned char *code)
{
    uint32_t word;
    memcpy(&word, code, sizeof word);
    return word;
}

static int64_t sign_extend(uint64_t value, int bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static bool x86_decode(const unsigned char *code, size_t left, uint64_t address,
                       struct branch_target *target)
{
    enum { CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb, INDIRECT = 0xff };
    enum { CALL_SLOT = 0x15, JUMP_SLOT = 0x25 };
    if (left >= 5 && (code[0] == CALL || code[0] == JUMP))
        *target = (struct branch_target){address + 5 + sign_extend(word_at(code + 1), 32), false,
                                         code[0] == JUMP};
    else if (left >= 6 && code[0] == INDIRECT && (code[1] == CALL_SLOT || code[1] == JUMP_SLOT))
        *target = (struct branch_target){address + 6 + sign_extend(word_at(code + 2), 32), true,
                                         code[1] == JUMP_SLOT};
    else if (left == 2 && code[0] == SHORT_JUMP) /* Anywhere else, 8 bits would hit by chance. */
        *target = (struct branch_target){address + 2 + sign_extend(code[1], 8), false, true};
    else
        return false;
    return true;
}

static uint64_t x86_stub_slot(const unsigned char *code, uint64_t address)
{
    const uint32_t endbr64 = 0xfa1e0ff3, bnd_prefix = 0xf2;
    size_t at = word_at(code) == endbr64 ? 4 : 0;
    at += code[at] == bnd_prefix;
    struct branch_target target;
    bool found = x86_decode(code + at, STUB_SIZE - at, address + at, &target);
    return found && target.through_slot && target.jump ? target.address : 0;
}

static bool arm_decode(const unsigned char *code, size_t left, uint64_t address,
                       struct branch_target *target)
{
    const uint32_t branch = 0x14000000, branch_mask = 0x7c000000, link = 0x80000000;
    if (left < 4 || (word_at(code) & branch_mask) != branch)
        return false;
    *target = (struct branch_target){address + 4 * sign_extend(word_at(code), 26), false,
                                     !(word_at(code) & link)};
    return true;
}

static uint64_t arm_stub_slot(const unsigned char *code, uint64_t address)
{
    const uint32_t bti = 0xd503245f, adrp_x16 = 0x90000010, ldr_x17 = 0xf9400211;
    size_t at = word_at(code) == bti ? 4 : 0;
    uint32_t page = word_at(code + at), load = word_at(code + at + 4);
    if ((page & 0x9f00001f) != adrp_x16 || (load & 0xffc003ff) != ldr_x17)
        return 0;
    int64_t pages = sign_extend((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3), 21);
    return ((address + at) & ~UINT64_C(0xfff)) + pages * 4096 + (load >> 10 & 0xfff) * 8;
}

static const struct instruction_set instruction_sets[] = {
    {EM_X86_64, 1, x86_decode, x86_stub_slot},
    {EM_AARCH64, 4, arm_decode, arm_stub_slot},
};

static int read_relocations(struct branch_finder *finder, Elf_Scn *section, size_t table_number,
                            struct error *err)
{
    Elf *elf = finder->object->elf;
    Elf_Scn *table = elf_getscn(elf, table_number);
    GElf_Shdr table_header;
    if (!gelf_getshdr(table, &table_header) || table_header.sh_type != SHT_DYNSYM)
        return 0;
    Elf_Data *relocations = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        if (!gelf_getsym(symbols, GELF_R_SYM(relocation.r_info), &symbol))
            continue;
        const char *name = elf_strptr(elf, table_header.sh_link, symbol.st_name);
        if (!name || !*name)
            continue;
        struct linked_symbol *linked = KEYED_ELEMENT(&finder->slots, relocation.r_offset,
                                                     finder->symbols, finder->symbol_count);
        if (!linked)
            return error_no_memory(err);
        *linked = (struct linked_symbol){name, symbol.st_shndx == SHN_UNDEF ? 0 : symbol.st_value};
    }
    return 0;
}

int branch_finder_start(struct branch_finder *finder, struct object *object, struct error *err)
{
    *finder = (struct branch_finder){.object = object};
    GElf_Ehdr header;
    gelf_getehdr(object->elf, &header);
    for (size_t i = 0; i < ARRAY_LENGTH(instruction_sets); i++)
        if (instruction_sets[i].machine == header.e_machine)
            finder->instructions = &instruction_sets[i];

    GElf_Shdr section_header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));)
        if (gelf_getshdr(section, &section_header) && section_header.sh_type == SHT_RELA &&
            read_relocations(finder, section, section_header.sh_link, err) < 0)
            return -1;
    return 0;
}

void branch_finder_clear(struct branch_finder *finder)
{
    keyset_clear(&finder->slots);
    free(finder->symbols);
}

/* Fills in what the target is, and returns false if it is no routine. */
static bool resolve(const struct branch_finder *finder, struct branch_target target,
                    struct branch *branch)
{
    const struct object *object = finder->object;
    if (!target.through_slot && object_routine_number(object, target.address) < 0) {
        const unsigned char *stub = object_code(object, target.address, STUB_SIZE);
        target.address = stub ? finder->instructions->stub_slot(stub, target.address) : 0;
        target.through_slot = true;
    }
    if (target.through_slot) {
        long slot = keyset_find(&finder->slots, &target.address, sizeof target.address);
        if (slot < 0)
            return false;
        target.address = finder->symbols[slot].address;
        branch->import = finder->symbols[slot].name;
    }
    branch->routine = object_routine_number(object, target.address);
    return branch->routine < 0 ? branch->import != NULL
                               : object->entries[branch->routine].routine.address == target.address;
}

int branches_find(const struct branch_finder *finder, const struct routine *routine,
                  struct branch **branches, size_t *count, struct error *err)
{
    const struct instruction_set *instructions = finder->instructions;
    const unsigned char *code = object_code(finder->object, routine->address, routine->size);
    if (!instructions || !code)
        return 0;
    for (size_t at = 0; at < routine->size; at += instructions->step) {
        struct branch branch = {.address = routine->address + at};
        struct branch_target target;
        if (!instructions->decode(code + at, routine->size - at, branch.address, &target))
            continue;
        bool is_loop = target.jump && target.address == routine->address;
        if (is_loop || !resolve(finder, target, &branch))
            continue;
        if (ARRAY_PUSH(*branches, *count, branch) < 0)
            return error_no_memory(err);
    }
    return 0;
}
