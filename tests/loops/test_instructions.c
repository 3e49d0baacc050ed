#include "base/array.h"
#include "launch/capture.h"
#include "symbols/code/instruction.h"
#include "symbols/loaded.h"
#include "tests/support/unit.h"

#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
static const struct decoder *x86(void)
{
    struct error err;
    const struct decoder *decoder = decoder_for_x86(&err);
    if (!decoder)
        ck_abort_msg("%s", err.message);
    return decoder;
}

/* "  1a2b:\tc3  \tret": checks one line of objdump's, and says whether it held an instruction. */
static bool agrees_with(char *line)
{
    unsigned char code[16] = {0};
    char *at, *mnemonic = strrchr(line, '\t');
    struct instruction instruction = {.address = strtoull(line, &at, 16)};
    if (strncmp(at, ":\t", 2) != 0 || mnemonic == at + 1)
        return false;
    size_t size = 0;
    for (at += 2; *at != ' ' && at < mnemonic; at++)
        code[size++] = (unsigned char)strtoul(at, &at, 16);
    /* objdump shows FWAIT and the next instruction as one. */
    if (code[0] == 0x9b || strstr(mnemonic, "(bad)"))
        return false;
    bool decoded = x86()->decode(code, size, &instruction);
    bool jumps =
        instruction.kind == INSTRUCTION_JUMP || instruction.kind == INSTRUCTION_CONDITIONAL;
    if (!decoded || instruction.size != size ||
        (instruction.kind == INSTRUCTION_RETURN) !=
            (strstr(mnemonic, "\tret") || strstr(mnemonic, " ret")) ||
        (jumps && !strchr("jl", mnemonic[1]) && !strstr(mnemonic, " j")) ||
        (mnemonic[1] == 'j' && !strchr(mnemonic, '*') &&
         (!jumps || instruction.target != strtoull(strchr(mnemonic, ' '), NULL, 16))))
        ck_abort_msg("objdump disagrees: %s", line);
    return true;
}

/* It has x87, SSE, AVX and AVX-512 code, from a compiler and by hand. */
START_TEST(the_c_library_decodes_as_objdump_has_it)
{
    char path[PATH_MAX];
    uint64_t address;
    struct strlist lines = {0};
    struct error err;
    size_t count = 0;
    ck_assert(loaded_locate(gnu_get_libc_version(), path, &address));
    char *command[] = {"objdump", "-d", "--insn-width=16", path, NULL};
    ck_assert_int_eq(capture_lines(&lines, command, &err), 0);
    for (size_t i = 0; i < lines.count; i++)
        count += agrees_with(lines.items[i]);
    ck_assert_uint_gt(count, 100000);
    strlist_clear(&lines);
}

START_TEST(vector_and_locked_instructions_take_no_probe)
{
    static const char *const codes[] = {"\xc5\xf8\x77", "\xf0\xff\x07", "\x3e\xff\xe0"};
    for (size_t i = 0; i < ARRAY_LENGTH(codes); i++) {
        struct instruction instruction = {0};
        ck_assert(x86()->decode((const unsigned char *)codes[i], 3, &instruction));
        ck_assert(instruction.size == 3 && !instruction.takes_probe);
    }
}

START_TEST(random_bytes_never_decode_past_their_end)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        size_t size = 1 + unit_random(&seed, 20);
        unsigned char *code = malloc(size);
        struct instruction instruction = {0};
        for (size_t at = 0; at < size; at++)
            code[at] = (unsigned char)unit_random(&seed, 256);
        if (x86()->decode(code, size, &instruction) &&
            (!instruction.size || instruction.size > size))
            ck_abort_msg("round %d", i);
        free(code);
    }
}

#define ON_X86                                                                                     \
    , the_c_library_decodes_as_objdump_has_it, vector_and_locked_instructions_take_no_probe,       \
        random_bytes_never_decode_past_their_end
#else
#define ON_X86
#endif

/* ret, retaa, bl, blr, b, b.ne, cbz, tbnz, br and stp */
START_TEST(arm_branches_are_told_apart)
{
    static const struct {
        uint32_t word;
        enum instruction_kind kind;
        int distance;
    } cases[] = {
        {0xd65f03c0, INSTRUCTION_RETURN},         {0xd65f0bff, INSTRUCTION_RETURN},
        {0x94000002, INSTRUCTION_CALL, 8},        {0xd63f0020, INSTRUCTION_CALL},
        {0x17fffffe, INSTRUCTION_JUMP, -8},       {0x54ffffc1, INSTRUCTION_CONDITIONAL, -8},
        {0xb4000040, INSTRUCTION_CONDITIONAL, 8}, {0x3707ffc0, INSTRUCTION_CONDITIONAL, -8},
        {0xd61f0200, INSTRUCTION_INDIRECT_JUMP},  {0xa9bf7bfd, INSTRUCTION_PLAIN},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct instruction instruction = {.address = 1000};
        ck_assert(
            decoder_for_arm()->decode((const unsigned char *)&cases[i].word, 4, &instruction));
        ck_assert_int_eq(instruction.kind, cases[i].kind);
        ck_assert_uint_eq(instruction.target, cases[i].distance ? 1000 + cases[i].distance : 0);
    }
}

UNIT_SUITE("instructions", arm_branches_are_told_apart ON_X86)
