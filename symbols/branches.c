#include "symbols/branches.h"

#include "base/keyed.h"
#include "symbols/object_private.h"

#include <stdlib.h>
#include <string.h>

struct linked_symbol {
    const char *name;
    uint64_t address; /* 0 unless this object defines it */
};

enum { STUB_SIZE = 12 };

static uint32_t word_at(const unsigned char *code)
{
    uint32_t word;
    memcpy(&word, code, sizeof word);
    return word;
}

static uint64_t arm_stub_slot(const unsigned char *code, uint64_t address)
{
    const uint32_t bti = 0xd503245f, adrp_x16 = 0x90000010, ldr_x17 = 0xf9400211;
    size_t at = word_at(code) == bti ? 4 : 0;
    uint32_t page = word_at(code + at), load = word_at(code + at + 4);
    if ((page & 0x9f00001f) != adrp_x16 || (load & 0xffc003ff) != ldr_x17)
        return 0;
    int64_t pages = (int32_t)((page >> 5 & 0x7ffff) << 13 | (page >> 29 & 3) << 11) >> 11;
    return ((address + at) & ~UINT64_C(0xfff)) + pages * 4096 + (load >> 10 & 0xfff) * 8;
}

/* The slot through which a stub of the procedure linkage table jumps, or 0. */
static uint64_t stub_slot(const struct branch_finder *finder, uint64_t address)
{
    const uint32_t endbr64 = 0xfa1e0ff3;
    const unsigned char *code = object_code(finder->object, address, STUB_SIZE);
    if (!code)
        return 0;
    if (finder->decoder == decoder_for_arm())
        return arm_stub_slot(code, address);
    size_t at = word_at(code) == endbr64 ? 4 : 0;
    struct instruction jump = {.address = address + at};
    bool decoded = finder->decoder->decode(code + at, STUB_SIZE - at, &jump);
    return decoded && jump.kind == INSTRUCTION_INDIRECT_JUMP ? jump.slot : 0;
}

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
    finder->decoder = decoder_for(header.e_machine, &finder->missing);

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
static bool resolve(const struct branch_finder *finder, const struct instruction *instruction,
                    struct branch *branch)
{
    const struct object *object = finder->object;
    uint64_t target = instruction->target;
    if (instruction->slot || object_routine_number(object, target) < 0) {
        uint64_t address = instruction->slot ? instruction->slot : stub_slot(finder, target);
        long slot = keyset_find(&finder->slots, &address, sizeof address);
        if (slot < 0)
            return false;
        target = finder->symbols[slot].address;
        branch->import = finder->symbols[slot].name;
    }
    branch->routine = object_routine_number(object, target);
    return branch->routine < 0 ? branch->import != NULL
                               : object->entries[branch->routine].routine.address == target;
}

int branches_find(const struct branch_finder *finder, const struct routine *routine,
                  struct branch **branches, size_t *count, struct error *err)
{
    const struct decoder *decoder = finder->decoder;
    const unsigned char *code = object_code(finder->object, routine->address, routine->size);
    for (size_t at = 0; decoder && code && at < routine->size;) {
        struct instruction instruction = {.address = routine->address + at};
        struct branch branch = {.address = instruction.address};
        bool decoded = decoder->decode(code + at, routine->size - at, &instruction);
        at += decoded ? instruction.size : decoder->alignment;
        bool stays = instruction.kind != INSTRUCTION_CALL &&
                     instruction.target - routine->address < routine->size;
        if (!decoded || stays || !(instruction.target || instruction.slot) ||
            !resolve(finder, &instruction, &branch))
            continue;
        if (ARRAY_PUSH(*branches, *count, branch) < 0)
            return error_no_memory(err);
    }
    return 0;
}
