#include "sampling/probes/instructions.h"

#include <string.h>

static int64_t sign_extend(uint64_t value, int bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* ---- x86-64 ---- */

/*
 * What follows each opcode:
 *   .  nothing        m  ModRM               x  it is invalid    p  it is a prefix
 *   b  8 bits         B  ModRM, 8 bits       w  16 bits          e  24 bits
 *   z  16 or 32 bits  Z  ModRM, 16 or 32     r  32 bits          v  16, 32 or 64 bits
 *   a  an address     t  ModRM, and an immediate only for TEST   R  ModRM, 32 bits
 */
static const char ONE_BYTE[] = "mmmmbzxxmmmmbzx."
                               "mmmmbzxxmmmmbzxx"
                               "mmmmbzpxmmmmbzpx"
                               "mmmmbzpxmmmmbzpx"
                               "pppppppppppppppp"
                               "................"
                               "xx.mppppzZbB...."
                               "bbbbbbbbbbbbbbbb"
                               "BZxBmmmmmmmmmmmm"
                               "..........x....."
                               "aaaa....bz......"
                               "bbbbbbbbvvvvvvvv"
                               "BBw...BZe.w..bx."
                               "mmmmxxx.mmmmmmmm"
                               "bbbbbbbbrrxb...."
                               "p.pp..tt......mm";
static const char TWO_BYTES[] = "mmmmx.....x.xm.B"
                                "mmmmmmmmmmmmmmmm"
                                "mmmmxxxxmmmmmmmm"
                                "......x.mxBxxxxx"
                                "mmmmmmmmmmmmmmmm"
                                "mmmmmmmmmmmmmmmm"
                                "mmmmmmmmmmmmmmmm"
                                "BBBBmmm.mmxxmmmm"
                                "rrrrrrrrrrrrrrrr"
                                "mmmmmmmmmmmmmmmm"
                                "...mBmxx...mBmmm"
                                "mmmmmmmmmmBmmmmm"
                                "mmBmBBBm........"
                                "mmmmmmmmmmmmmmmm"
                                "mmmmmmmmmmmmmmmm"
                                "mmmmmmmmmmmmmmmm";
/* For the opcode maps of VEX, EVEX and XOP. The first is TWO_BYTES. */
static const char VECTOR_MAPS[] = "xmmBxmmxBmR";

enum { LONGEST = 15, ESCAPE = 0x100, VECTOR = 0x200, NO_TRACK = 0x3e };

struct x86 {
    unsigned char bytes[2 * LONGEST]; /* padded, so that reading on is harmless */
    size_t at;
    bool short_operand, wide_operand, short_address, refused_prefix, no_track;
    int opcode; /* with ESCAPE for the two-byte ones, or VECTOR */
    unsigned char modrm, sib;
    bool has_sib;
};

static void read_prefixes(struct x86 *x86)
{
    for (; x86->at < LONGEST && ONE_BYTE[x86->bytes[x86->at]] == 'p'; x86->at++) {
        unsigned char prefix = x86->bytes[x86->at];
        x86->wide_operand = (prefix & 0xf8) == 0x48;
        x86->short_operand |= prefix == 0x66;
        x86->short_address |= prefix == 0x67;
        x86->no_track |= prefix == NO_TRACK;
        x86->refused_prefix |= prefix == 0xf0 || prefix <= NO_TRACK; /* lock, segments */
    }
}

/* Returns the opcode's form. */
static char read_opcode(struct x86 *x86)
{
    unsigned char first = x86->bytes[x86->at++], second = x86->bytes[x86->at];
    x86->opcode = first;
    if (first == 0x0f) {
        x86->opcode = ESCAPE | second;
        x86->at += second == 0x38 || second == 0x3a ? 2 : 1;
        return TWO_BYTES[second];
    }
    bool xop = first == 0x8f && (second & 0x1f) >= 8;
    if (first != 0xc4 && first != 0xc5 && first != 0x62 && !xop)
        return ONE_BYTE[first];
    size_t map = first == 0xc5 ? 1 : second & (first == 0x62 ? 0x07 : 0x1f);
    x86->at += first == 0xc5 ? 1 : first == 0x62 ? 3 : 2;
    x86->opcode = VECTOR;
    char plain_form = TWO_BYTES[x86->bytes[x86->at++]];
    if (map == 1 && (plain_form == 'B' || plain_form == '.'))
        return plain_form;
    if (map >= strlen(VECTOR_MAPS))
        return 'x';
    return VECTOR_MAPS[map];
}

static void read_modrm(struct x86 *x86)
{
    x86->modrm = x86->bytes[x86->at++];
    int mode = x86->modrm >> 6, base = x86->modrm & 7;
    if (mode == 3)
        return;
    if (base == 4) {
        x86->has_sib = true;
        x86->sib = x86->bytes[x86->at++];
        base = x86->sib & 7;
    }
    x86->at += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
}

static size_t immediate_size(const struct x86 *x86, char form)
{
    size_t operand = x86->short_operand && !x86->wide_operand ? 2 : 4;
    switch (form) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'r':
    case 'R':
        return 4;
    case 'z':
    case 'Z':
        return operand;
    case 'v':
        return x86->wide_operand ? 8 : operand;
    case 'a':
        return x86->short_address ? 4 : 8;
    case 't':
        return (x86->modrm >> 3 & 7) > 1 ? 0 : x86->opcode == 0xf6 ? 1 : operand;
    default:
        return 0;
    }
}

static enum instruction_kind x86_kind(const struct x86 *x86)
{
    int opcode = x86->opcode, extension = x86->modrm >> 3 & 7;
    int scale = x86->has_sib ? 1 << (x86->sib >> 6) : 0;
    bool absolute = x86->modrm >> 6 == 0 && (x86->sib & 7) == 5;
    if (opcode == 0xc2 || opcode == 0xc3)
        return INSTRUCTION_RETURN;
    if (opcode == 0xe8 || (opcode == 0xff && extension == 2))
        return INSTRUCTION_CALL;
    if (opcode == 0xe9 || opcode == 0xeb)
        return INSTRUCTION_JUMP;
    if (opcode >> 4 == 0x7 || opcode >> 4 == (ESCAPE | 0x80) >> 4 || opcode >> 2 == 0xe0 >> 2)
        return INSTRUCTION_CONDITIONAL;
    if (opcode == 0xff && extension == 4)
        return x86->no_track || (scale == 8 && absolute) ? INSTRUCTION_TABLE_JUMP
                                                         : INSTRUCTION_INDIRECT_JUMP;
    if (opcode == 0x63 && scale == 4) /* movslq (table, index, 4) */
        return INSTRUCTION_TABLE_LOAD;
    if (opcode == 0xcc || opcode == 0xcd || opcode == 0xf4 || opcode == (ESCAPE | 0x0b))
        return INSTRUCTION_TRAP;
    return INSTRUCTION_PLAIN;
}

bool instruction_decode_x86(const unsigned char *code, size_t left, struct instruction *instruction)
{
    struct x86 x86 = {0};
    memcpy(x86.bytes, code, left < LONGEST ? left : LONGEST);
    read_prefixes(&x86);
    char form = read_opcode(&x86);
    if (strchr("mBZRt", form))
        read_modrm(&x86);
    size_t immediate = immediate_size(&x86, form), size = x86.at + immediate;
    if (form == 'x' || size > left || size > LONGEST)
        return false;
    instruction->size = (uint8_t)size;
    instruction->kind = x86_kind(&x86);
    instruction->takes_probe =
        !x86.refused_prefix && x86.opcode != VECTOR && instruction->kind != INSTRUCTION_TRAP;
    uint64_t displacement = 0;
    memcpy(&displacement, code + x86.at, immediate);
    instruction->target = instruction->address + size +
                          (immediate ? sign_extend(displacement, 8 * (int)immediate) : 0);
    return true;
}

/* ---- AArch64 ---- */

static const struct arm_pattern {
    uint32_t mask, bits;
    enum instruction_kind kind;
    int shift, width; /* of the displacement */
} ARM_PATTERNS[] = {
    {0xfffff000, 0xd65f0000, INSTRUCTION_RETURN},
    {0xfc000000, 0x94000000, INSTRUCTION_CALL},
    {0xfefff000, 0xd63f0000, INSTRUCTION_CALL},
    {0xfc000000, 0x14000000, INSTRUCTION_JUMP, 0, 26},
    {0xff000000, 0x54000000, INSTRUCTION_CONDITIONAL, 5, 19},
    {0x7e000000, 0x34000000, INSTRUCTION_CONDITIONAL, 5, 19}, /* cbz */
    {0x7e000000, 0x36000000, INSTRUCTION_CONDITIONAL, 5, 14}, /* tbz */
    {0xfefff000, 0xd61f0000, INSTRUCTION_INDIRECT_JUMP},
    {0x9f000000, 0x10000000, INSTRUCTION_TABLE_LOAD}, /* adr */
    {0xff000000, 0xd4000000, INSTRUCTION_TRAP},
    {0},
};

bool instruction_decode_arm(const unsigned char *code, size_t left, struct instruction *instruction)
{
    uint32_t word;
    if (left < sizeof word)
        return false;
    memcpy(&word, code, sizeof word);
    const struct arm_pattern *pattern = ARM_PATTERNS;
    while ((word & pattern->mask) != pattern->bits)
        pattern++;
    bool exclusive = (word & 0x3f000000) == 0x08000000;
    bool system = (word & 0xffc00000) == 0xd5000000;
    instruction->size = sizeof word;
    instruction->kind = pattern->kind;
    instruction->takes_probe = !exclusive && !system && pattern->kind != INSTRUCTION_TRAP;
    if (pattern->width)
        instruction->target =
            instruction->address + 4 * sign_extend(word >> pattern->shift, pattern->width);
    return true;
}
