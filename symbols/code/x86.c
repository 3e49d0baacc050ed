/* Zydis is loaded at first use, so that no command starts more slowly for it. */
#include "symbols/code/instruction.h"

#include "base/array.h"
#include "base/text.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static struct {
    char library[32];
    bool loaded;
    ZydisDecoder decoder;
    __typeof__(&ZydisDecoderDecodeInstruction) decode;
    __typeof__(&ZydisDecoderDecodeFull) decode_full;
    __typeof__(&ZydisMnemonicGetString) mnemonic;
} zydis;

static void load(void)
{
    snprintf(zydis.library, sizeof zydis.library, "libZydis.so.%d.%d",
             ZYDIS_VERSION_MAJOR(ZYDIS_VERSION), ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
    void *library = dlopen(zydis.library, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    __typeof__(&ZydisDecoderInit) start = dlsym(library, "ZydisDecoderInit");
    zydis.decode = dlsym(library, "ZydisDecoderDecodeInstruction");
    zydis.decode_full = dlsym(library, "ZydisDecoderDecodeFull");
    zydis.mnemonic = dlsym(library, "ZydisMnemonicGetString");
    zydis.loaded =
        start && zydis.decode && zydis.decode_full && zydis.mnemonic &&
        ZYAN_SUCCESS(start(&zydis.decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64));
}

/* ---- Where an instruction leads ---- */

enum { NO_TRACK = 0x3e, LOCK = 0xf0, NO_BASE = 5 };

static bool has_prefix(const ZydisDecodedInstruction *decoded, int value)
{
    for (size_t i = 0; i < decoded->raw.prefix_count; i++)
        if (decoded->raw.prefixes[i].value == value)
            return true;
    return false;
}

static int scale_of(const ZydisDecodedInstruction *decoded)
{
    return decoded->attributes & ZYDIS_ATTRIB_HAS_SIB ? 1 << decoded->raw.sib.scale : 0;
}

static enum instruction_kind kind_of_jump(const ZydisDecodedInstruction *decoded)
{
    if (decoded->raw.imm[0].is_relative)
        return INSTRUCTION_JUMP;
    bool is_absolute = decoded->raw.modrm.mod == 0 && decoded->raw.sib.base == NO_BASE;
    return has_prefix(decoded, NO_TRACK) || (scale_of(decoded) == 8 && is_absolute)
               ? INSTRUCTION_TABLE_JUMP
               : INSTRUCTION_INDIRECT_JUMP;
}

static enum instruction_kind kind_of(const ZydisDecodedInstruction *decoded)
{
    if (decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
        return INSTRUCTION_PLAIN;
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_RET:
        return INSTRUCTION_RETURN;
    case ZYDIS_MNEMONIC_CALL:
        return INSTRUCTION_CALL;
    case ZYDIS_MNEMONIC_JMP:
        return kind_of_jump(decoded);
    case ZYDIS_MNEMONIC_MOVSXD: /* movslq (table, index, 4) */
        return scale_of(decoded) == 4 ? INSTRUCTION_TABLE_LOAD : INSTRUCTION_PLAIN;
    case ZYDIS_MNEMONIC_INT:
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_UD2:
        return INSTRUCTION_TRAP;
    case ZYDIS_MNEMONIC_XBEGIN:
    case ZYDIS_MNEMONIC_XEND:
        return INSTRUCTION_PLAIN;
    default:
        return decoded->meta.category == ZYDIS_CATEGORY_COND_BR ? INSTRUCTION_CONDITIONAL
                                                                : INSTRUCTION_PLAIN;
    }
}

static bool takes_probe(const ZydisDecodedInstruction *decoded)
{
    static const int refused[] = {LOCK, 0x26, 0x2e, 0x36, 0x3e}; /* and ES, CS, SS and DS */
    for (size_t i = 0; i < ARRAY_LENGTH(refused); i++)
        if (has_prefix(decoded, refused[i]))
            return false;
    return decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
}

static bool decode(const unsigned char *code, size_t left, struct instruction *instruction)
{
    ZydisDecodedInstruction decoded;
    if (!ZYAN_SUCCESS(zydis.decode(&zydis.decoder, NULL, code, left, &decoded)))
        return false;
    enum instruction_kind kind = kind_of(&decoded);
    uint64_t next = instruction->address + decoded.length;
    bool has_slot = (kind == INSTRUCTION_CALL || kind == INSTRUCTION_INDIRECT_JUMP) &&
                    decoded.raw.modrm.mod == 0 && decoded.raw.modrm.rm == NO_BASE;
    *instruction = (struct instruction){
        .address = instruction->address,
        .target = decoded.raw.imm[0].is_relative ? next + decoded.raw.imm[0].value.u : 0,
        .slot = has_slot ? next + (uint64_t)decoded.raw.disp.value : 0,
        .kind = kind,
        .size = decoded.length,
        .takes_probe = kind != INSTRUCTION_TRAP && takes_probe(&decoded),
        .is_padding = decoded.mnemonic == ZYDIS_MNEMONIC_NOP};
    return true;
}

/* ---- What it computes ---- */

static void weigh_x87(const char *name, struct work *work)
{
    bool divides = text_starts_with(name, "fdiv") || text_starts_with(name, "fidiv");
    bool is_root = strcmp(name, "fsqrt") == 0;
    if (divides || is_root ||
        text_has_word("fadd faddp fiadd fsub fsubp fsubr fsubrp fisub fisubr fmul fmulp fimul", " ",
                      name))
        work_add_arithmetic(work, 1, 0);
    work->divides += divides;
    work->square_roots += is_root;
}

static unsigned flops_of_element(const char *stem)
{
    if (text_has_word("add sub mul div sqrt min max addsub hadd hsub rcp rcp14 rcp28 rsqrt rsqrt14 "
                      "rsqrt28",
                      " ", stem))
        return 1;
    bool is_fused = text_starts_with(stem, "fmadd") || text_starts_with(stem, "fmsub") ||
                    text_starts_with(stem, "fnmadd") || text_starts_with(stem, "fnmsub");
    return is_fused || strcmp(stem, "dp") == 0 ? 2 : 0;
}

/* The mnemonic's ending decides, since the operands of scalar VEX code look like vectors. */
static void weigh_arithmetic(const char *name, unsigned vector_bits, struct work *work)
{
    char stem[32];
    name += *name == 'v';
    int length = (int)strlen(name) - 2;
    if (length < 1 || !strchr("sp", name[length]) || !strchr("hsd", name[length + 1]))
        return;
    snprintf(stem, sizeof stem, "%.*s", length, name);
    unsigned flops = flops_of_element(stem);
    unsigned element_bits = name[length + 1] == 'd' ? 64 : name[length + 1] == 's' ? 32 : 16;
    if (flops && name[length] == 'p')
        work_add_arithmetic(work, flops * vector_bits / element_bits, vector_bits);
    else if (flops)
        work_add_arithmetic(work, flops, 0);
    work->divides += strcmp(stem, "div") == 0;
    work->square_roots += strcmp(stem, "sqrt") == 0;
}

static bool is_fixed(const ZydisDecodedOperand *operand)
{
    ZydisRegister base = operand->mem.base;
    return operand->mem.index == ZYDIS_REGISTER_NONE &&
           (base == ZYDIS_REGISTER_RSP || base == ZYDIS_REGISTER_RBP ||
            base == ZYDIS_REGISTER_RIP || base == ZYDIS_REGISTER_NONE);
}

/* 0 unless it is an integer register of 32 or 64 bits. */
static uint32_t bit_of(ZydisRegister name)
{
    return name >= ZYDIS_REGISTER_EAX && name <= ZYDIS_REGISTER_R15D
               ? 1U << (name - ZYDIS_REGISTER_EAX)
           : name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15
               ? 1U << (name - ZYDIS_REGISTER_RAX)
               : 0;
}

static void add_base(struct work_bases *bases, const ZydisDecodedOperand *operand)
{
    uint32_t bit = is_fixed(operand) ? 0 : bit_of(operand->mem.base);
    int32_t offset = (int32_t)operand->mem.disp.value,
            *lowest = &bases->lowest[bit ? __builtin_ctz(bit) : 0];
    if (bit && (!(bases->registers & bit) || offset < *lowest))
        *lowest = offset;
    bases->registers |= bit;
}

static void weigh_access(const ZydisDecodedOperand *operand, const char *name, unsigned vector_bits,
                         struct work *work)
{
    unsigned bits = operand->size;
    bool is_gather = operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
    if (is_gather && bits) {
        /* The operand is one element. The wider of index and element fills the vector. */
        bool has_wide_index = strstr(name, "erq");
        bits *= vector_bits / (has_wide_index ? 64 : bits);
        work->gathers++;
    } else if (operand->mem.type != ZYDIS_MEMOP_TYPE_MEM) {
        return;
    }
    add_base(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? &work->stores : &work->loads,
             operand);
    work->fixed_accesses += is_fixed(operand);
    work->index_registers |= bit_of(operand->mem.index);
    work_add_access(work, operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? bits / 8 : 0,
                    operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? bits / 8 : 0,
                    is_gather || bits >= 128 ? vector_bits : 0);
}

static void weigh_registers(const ZydisDecodedOperand *operands, size_t count, const char *name,
                            struct work *work)
{
    uint32_t read = 0, written = 0;
    for (const ZydisDecodedOperand *it = operands; it < operands + count; it++) {
        if (it->type != ZYDIS_OPERAND_TYPE_REGISTER || it->reg.value < ZYDIS_REGISTER_XMM0 ||
            it->reg.value > ZYDIS_REGISTER_XMM31)
            continue;
        uint32_t bit = 1U << (it->reg.value - ZYDIS_REGISTER_XMM0);
        read |= it->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? bit : 0;
        written |= it->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? bit : 0;
    }
    /* A register that is combined with itself by xor is only cleared. */
    work_use_registers(work, read == written && strstr(name, "xor") ? 0 : read, written);
    if (count && operands->type == ZYDIS_OPERAND_TYPE_MEMORY && !is_fixed(operands))
        work->stored_registers |= read;
}

static void weigh(const unsigned char *code, size_t left, unsigned scalable_bits, struct work *work)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    (void)scalable_bits;
    if (!ZYAN_SUCCESS(zydis.decode_full(&zydis.decoder, code, left, &decoded, operands)))
        return;
    const char *name = zydis.mnemonic(decoded.mnemonic);
    unsigned vector_bits = decoded.avx.vector_length ? decoded.avx.vector_length : 128;
    if (decoded.mnemonic == ZYDIS_MNEMONIC_NOP || decoded.meta.category == ZYDIS_CATEGORY_PREFETCH)
        return;
    if (decoded.meta.category == ZYDIS_CATEGORY_X87_ALU)
        weigh_x87(name, work);
    else
        weigh_arithmetic(name, vector_bits, work);
    work->divides +=
        decoded.mnemonic == ZYDIS_MNEMONIC_DIV || decoded.mnemonic == ZYDIS_MNEMONIC_IDIV;
    weigh_registers(operands, decoded.operand_count_visible, name, work);
    work->atomics += has_prefix(&decoded, LOCK);
    if (text_starts_with(name, "mov") && decoded.operand_count_visible == 2 &&
        operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY && !is_fixed(&operands[1]))
        work->loaded_registers |= bit_of(operands[0].reg.value);
    for (size_t i = 0; i < decoded.operand_count_visible; i++)
        if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            weigh_access(&operands[i], name, vector_bits, work);
}

const struct decoder *decoder_for_x86(struct error *err)
{
    static const struct decoder decoder = {1, decode, weigh};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (zydis.loaded)
        return &decoder;
    error_format(err, 0, "%s (Zydis), which decodes x86-64, cannot be loaded", zydis.library);
    return NULL;
}
