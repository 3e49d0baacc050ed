#include "symbols/code/arm_work.h"

#include "base/array.h"

static unsigned field(uint32_t word, int high, int low)
{
    return word >> low & ((2U << (high - low)) - 1);
}

static bool bit(uint32_t word, int number)
{
    return word >> number & 1;
}

/* A pattern spells the bits from 31 down: 0, 1, or a dot for either. Blanks are for the eye. */
static bool matches(uint32_t word, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern == ' ')
            continue;
        if (*pattern != '.' && bit(word, 31) != (*pattern == '1'))
            return false;
        word <<= 1;
    }
    return true;
}

/* ---- Arithmetic ---- */

enum operation { SIMPLE, FUSED, DIVIDE, ROOT };
enum unit { SCALAR, NEON, SVE };

/* Which bits give the size of an element. */
enum sizing { HALF, BIT_22, BITS_23_22, HALF_OR_BIT_22, HALF_OR_SINGLE };

static const struct arithmetic {
    const char *pattern;
    enum operation operation;
    enum unit unit;
    enum sizing sizing;
} ARITHMETIC[] = {
    {"0001 1110 ..1. .... 0001 10", DIVIDE},
    {"0001 1110 ..1. .... .... 10", SIMPLE}, /* fmul, fadd, fsub, fmax, fmin, fnmul */
    {"0001 1110 ..10 0001 1100 00", ROOT},
    {"0001 1111", FUSED},
    {"01.1 1110 ..11 0000 110. 10", SIMPLE}, /* of a pair */
    {"01.1 1110 ..11 0000 1111 10", SIMPLE},

    {"0.10 1110 0.1. .... 1111 11", DIVIDE, NEON, BIT_22},
    {"0.0. 1110 ..1. .... 1111 11", FUSED, NEON, BIT_22},  /* frecps, frsqrts */
    {"0.00 1110 ..1. .... 1100 11", FUSED, NEON, BIT_22},  /* fmla, fmls */
    {"0... 1110 ..1. .... 110. 01", SIMPLE, NEON, BIT_22}, /* fmaxnm, fadd, fsub, fabd */
    {"0... 1110 0.1. .... 1101 11", SIMPLE, NEON, BIT_22}, /* fmul */
    {"0..0 1110 ..1. .... 1111 01", SIMPLE, NEON, BIT_22}, /* fmax, fmin */
    {"0.10 1110 1.10 0001 1111 10", ROOT, NEON, BIT_22},
    {"0... 1110 1.10 0001 1101 10", SIMPLE, NEON, BIT_22}, /* frecpe, frsqrte */
    {"0.10 1110 010. .... 0011 11", DIVIDE, NEON, HALF},   /* the same in half precision */
    {"0.0. 1110 .10. .... 0011 11", FUSED, NEON, HALF},
    {"0.00 1110 .10. .... 0000 11", FUSED, NEON, HALF},
    {"0... 1110 .10. .... 000. 01", SIMPLE, NEON, HALF},
    {"0... 1110 010. .... 0001 11", SIMPLE, NEON, HALF},
    {"0..0 1110 .10. .... 0011 01", SIMPLE, NEON, HALF},
    {"0.10 1110 1111 1001 1111 10", ROOT, NEON, HALF},
    {"0... 1110 1111 1001 1101 10", SIMPLE, NEON, HALF},
    {"0.10 1110 .011 0000 1100 10", SIMPLE, NEON, BIT_22}, /* across the lanes */
    {"0.10 1110 .011 0000 1111 10", SIMPLE, NEON, BIT_22},
    {"0.00 1110 .011 0000 1100 10", SIMPLE, NEON, HALF},
    {"0.00 1110 .011 0000 1111 10", SIMPLE, NEON, HALF},
    {"0.0. 1111 .... .... 0.01 .0", FUSED, NEON, HALF_OR_BIT_22}, /* by an element */
    {"0... 1111 .... .... 1001 .0", SIMPLE, NEON, HALF_OR_BIT_22},
    {"0.10 1110 ..0. .... 110. .1", FUSED, NEON, BITS_23_22}, /* complex */
    {"0.10 1111 .... .... 0..1 .0", FUSED, NEON, BITS_23_22},
    {"0.10 1110 ..0. .... 111. 01", SIMPLE, NEON, BITS_23_22},

    {"0110 0101 ..1", FUSED, SVE, BITS_23_22},
    {"0110 0101 ..0. .... 0000 0", SIMPLE, SVE, BITS_23_22}, /* without a predicate */
    {"0110 0101 ..0. .... 0000 10", SIMPLE, SVE, BITS_23_22},
    {"0110 0101 ..0. .... 0001 1", FUSED, SVE, BITS_23_22},
    {"0110 0101 ..00 110. 100", DIVIDE, SVE, BITS_23_22},
    {"0110 0101 ..00 0... 100", SIMPLE, SVE, BITS_23_22}, /* with one */
    {"0110 0101 ..00 10.0 100", SIMPLE, SVE, BITS_23_22},
    {"0110 0101 ..01 1... 100", SIMPLE, SVE, BITS_23_22}, /* with a constant */
    {"0110 0101 ..00 1101 101", ROOT, SVE, BITS_23_22},
    {"0110 0101 ..00 111. 0011 00", SIMPLE, SVE, BITS_23_22}, /* frecpe, frsqrte */
    {"0110 0101 ..00 0... 001", SIMPLE, SVE, BITS_23_22},     /* across the lanes */
    {"0110 0101 ..01 1000 001", SIMPLE, SVE, BITS_23_22},
    {"0110 0100 ..1. .... 0000 0", FUSED, SVE, HALF_OR_BIT_22}, /* by an element */
    {"0110 0100 ..1. .... 0010 00", SIMPLE, SVE, HALF_OR_BIT_22},
    {"0110 0100 ..0. .... 0", FUSED, SVE, BITS_23_22}, /* complex */
    {"0110 0100 1.1. .... 0001", FUSED, SVE, HALF_OR_SINGLE},
    {"0110 0100 ..00 000. 100", SIMPLE, SVE, BITS_23_22},
    {"0110 0100 ..01 0... 100", SIMPLE, SVE, BITS_23_22}, /* of pairs */
};

static unsigned element_bits(uint32_t word, enum sizing sizing)
{
    if (sizing == HALF || (sizing == HALF_OR_BIT_22 && !bit(word, 23)))
        return 16;
    if (sizing == BITS_23_22)
        return 8U << field(word, 23, 22);
    return (sizing == HALF_OR_SINGLE ? 16U : 32U) << bit(word, 22);
}

static void weigh_arithmetic(uint32_t word, unsigned scalable_bits, struct work *work)
{
    for (const struct arithmetic *it = ARITHMETIC; it < ARITHMETIC + ARRAY_LENGTH(ARITHMETIC);
         it++) {
        /* Bits 30 and 28 mark NEON's scalar forms. Bit 28 alone is another class. */
        if (!matches(word, it->pattern) || (it->unit == NEON && matches(word, ".0.1")))
            continue;
        unsigned bits = it->unit == SVE                      ? scalable_bits
                        : it->unit == NEON && !bit(word, 28) ? 64U << bit(word, 30)
                                                             : 0;
        unsigned elements = bits ? bits / element_bits(word, it->sizing) : 1;
        work_add_arithmetic(work, elements * (it->operation == FUSED ? 2 : 1), bits);
        uint32_t read = 1U << field(word, 9, 5) |
                        (it->operation == ROOT ? 0 : 1U << field(word, 20, 16)) |
                        (it->operation == FUSED ? 1U << field(word, 14, 10) : 0);
        if (!bits)
            work_use_registers(work, read, 1U << field(word, 4, 0));
        work->divides += it->operation == DIVIDE;
        work->square_roots += it->operation == ROOT;
        return;
    }
    work->divides +=
        matches(word, ".001 1010 110. .... 0000 1") || matches(word, "0000 0100 ..01 01.. 000");
}

/* ---- Loads and stores ---- */

static void transfer(struct work *work, bool loads, unsigned bytes, unsigned vector_bits)
{
    work_add_access(work, loads ? bytes : 0, loads ? 0 : bytes, vector_bits);
}

/* A literal, or an address from the stack or frame pointer. */
static bool has_fixed_address(uint32_t word)
{
    enum { FRAME_POINTER = 29, STACK_POINTER = 31 };
    return matches(word, "..01 1.00") || field(word, 9, 5) == FRAME_POINTER ||
           field(word, 9, 5) == STACK_POINTER;
}

static void weigh_register(uint32_t word, struct work *work)
{
    unsigned size = field(word, 31, 30), operation = field(word, 23, 22);
    if (matches(word, "..11 1.00 ..1. .... .... 10"))
        work->index_registers |= 1U << field(word, 20, 16);
    if (bit(word, 26) && operation & 1)
        work_use_registers(work, 0, 1U << field(word, 4, 0));
    else if (bit(word, 26) && !has_fixed_address(word))
        work->stored_registers |= 1U << field(word, 4, 0);
    work->atomics += matches(word, "..11 1000 ..1. .... .... 00") && field(word, 15, 12) != 0xc;
    if (!bit(word, 26) && operation && !has_fixed_address(word))
        work->loaded_registers |= 1U << field(word, 4, 0);
    if (bit(word, 26))
        transfer(work, operation & 1, operation & 2 ? 16 : 1U << size, operation & 2 ? 128 : 0);
    else if (matches(word, "..11 1000 ..1. .... .... 00")) /* atomic, but for ldapr */
        work_add_access(work, 1U << size, field(word, 15, 12) == 0xc ? 0 : 1U << size, 0);
    else if (size != 3 || operation != 2) /* a prefetch */
        transfer(work, operation, 1U << size, 0);
}

static void weigh_one_lane(uint32_t word, struct work *work)
{
    unsigned registers = 1 + 2 * bit(word, 13) + bit(word, 21), scale = field(word, 15, 14);
    scale = scale == 3 ? field(word, 11, 10) : scale + (scale == 2 && bit(word, 10));
    transfer(work, bit(word, 22), registers << scale, 0);
}

static void weigh_access(uint32_t word, struct work *work)
{
    static const uint8_t registers[16] = {4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2};
    unsigned size = field(word, 31, 30), vector_bits = 64U << bit(word, 30);
    bool is_float = bit(word, 26), loads = bit(word, 22);
    unsigned quad_bits = is_float && size == 2 ? 128 : 0;
    if (matches(word, "..11 1.0"))
        weigh_register(word, work);
    else if (matches(word, "..10 1.0")) /* a pair */
        transfer(work, loads, 8U << (is_float ? size : size / 2), quad_bits);
    else if (matches(word, "..01 1.00") && size != 3) /* a literal */
        transfer(work, true, 4U << (is_float ? size : size & 1), quad_bits);
    else if (matches(word, "..00 1000")) /* exclusive or ordered */
        transfer(work, loads, 1U << size, 0);
    else if (matches(word, "0.00 1100"))
        transfer(work, loads, registers[field(word, 15, 12)] * vector_bits / 8, vector_bits);
    else if (matches(word, "0.00 1101"))
        weigh_one_lane(word, work);
}

/* The two sizes, in bytes, that an SVE load's type stands for. */
static const struct {
    uint8_t in_memory, in_register;
} SVE_TYPES[16] = {{1, 1}, {1, 2}, {1, 4}, {1, 8}, {4, 8}, {2, 2}, {2, 4}, {2, 8},
                   {2, 8}, {2, 4}, {4, 4}, {4, 8}, {1, 8}, {1, 4}, {1, 2}, {8, 8}};

static void gather(uint32_t word, bool loads, unsigned lane_bits, unsigned bits, struct work *work)
{
    transfer(work, loads, bits / lane_bits << field(word, 24, 23), bits);
    work->gathers++;
}

static void weigh_sve_load(uint32_t word, unsigned bits, struct work *work)
{
    unsigned form = field(word, 15, 13), type = field(word, 24, 21);
    if (form <= 1) /* 16 or 32 bytes, repeated */
        transfer(work, true, 16U << bit(word, 21), bits);
    else if (form >= 6) /* one to four registers */
        transfer(work, true, (1 + field(word, 22, 21)) * bits / 8, bits);
    else
        transfer(work, true, bits / 8 / SVE_TYPES[type].in_register * SVE_TYPES[type].in_memory,
                 bits);
}

static void weigh_sve_store(uint32_t word, unsigned bits, struct work *work)
{
    unsigned form = field(word, 15, 13), size = field(word, 22, 21);
    if (form == 3 || (form == 7 && bit(word, 20)))
        transfer(work, false, (1 + size) * bits / 8, bits);
    else if (form == 2 || form == 7)
        transfer(work, false, bits / 8 >> size << field(word, 24, 23), bits);
    else
        gather(word, false, (form == 5 ? size == 3 : size >= 2) ? 32 : 64, bits, work);
}

static bool is_sve_prefetch(uint32_t word)
{
    return matches(word, "1.00 0100 0.1. .... 0") || matches(word, "1100 0100 011. .... 1") ||
           matches(word, "1.00 010. .00. .... 111") || matches(word, "1000 010. .00. .... 110") ||
           matches(word, "1000 0101 11.. .... 0");
}

static void weigh_sve_access(uint32_t word, unsigned bits, struct work *work)
{
    bool stores = matches(word, "111");
    if (is_sve_prefetch(word))
        return;
    if ((stores || matches(word, "100")) && matches(word, ".... ...1 10.. .... 0.0"))
        transfer(work, !stores, bit(word, 14) ? bits / 8 : bits / 64, bits); /* ldr and str */
    else if (stores)
        weigh_sve_store(word, bits, work);
    else if (matches(word, "101"))
        weigh_sve_load(word, bits, work);
    else if (matches(word, "1000 010. .1.. .... 1")) /* one element, repeated */
        transfer(work, true, SVE_TYPES[4 * field(word, 24, 23) + field(word, 14, 13)].in_memory, 0);
    else
        gather(word, true, bit(word, 30) ? 64 : 32, bits, work);
}

void arm_weigh(uint32_t word, unsigned scalable_bits, struct work *work)
{
    uint32_t accesses = work->accesses;
    work->is_scalable |= matches(word, "...0 010");
    if (matches(word, "1..0 010"))
        weigh_sve_access(word, scalable_bits, work);
    else if (matches(word, ".... 1.0"))
        weigh_access(word, work);
    else
        weigh_arithmetic(word, scalable_bits, work);
    work->fixed_accesses += work->accesses > accesses && has_fixed_address(word);
}
