/* Where an AArch64 instruction leads. */
#include "symbols/code/arm_work.h"
#include "symbols/code/instruction.h"

#include <string.h>

static const struct pattern {
    uint32_t mask, bits;
    enum instruction_kind kind;
    int shift, width; /* of the displacement */
} PATTERNS[] = {
    {0xfffff000, 0xd65f0000, INSTRUCTION_RETURN},
    {0xfc000000, 0x94000000, INSTRUCTION_CALL, 0, 26},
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

static int64_t sign_extend(uint64_t value, int bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static bool decode(const unsigned char *code, size_t left, struct instruction *instruction)
{
    const uint32_t nop = 0xd503201f;
    uint32_t word;
    if (left < sizeof word)
        return false;
    memcpy(&word, code, sizeof word);
    const struct pattern *pattern = PATTERNS;
    while ((word & pattern->mask) != pattern->bits)
        pattern++;
    bool exclusive = (word & 0x3f000000) == 0x08000000;
    bool system = (word & 0xffc00000) == 0xd5000000;
    *instruction = (struct instruction){.address = instruction->address,
                                        .kind = pattern->kind,
                                        .size = sizeof word,
                                        .takes_probe = !exclusive && !system &&
                                                       pattern->kind != INSTRUCTION_TRAP,
                                        .is_padding = word == nop};
    if (pattern->width)
        instruction->target =
            instruction->address + 4 * sign_extend(word >> pattern->shift, pattern->width);
    return true;
}

static void weigh(const unsigned char *code, size_t left, unsigned scalable_bits, struct work *work)
{
    uint32_t word;
    if (left < sizeof word)
        return;
    memcpy(&word, code, sizeof word);
    arm_weigh(word, scalable_bits, work);
}

const struct decoder *decoder_for_arm(void)
{
    static const struct decoder decoder = {4, decode, weigh};
    return &decoder;
}
