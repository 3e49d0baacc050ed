/* Decodes x86-64 and AArch64 instructions: where each ends, where it leads, and what it computes.
 */
#ifndef SYMBOLS_CODE_INSTRUCTION_H
#define SYMBOLS_CODE_INSTRUCTION_H

#include "base/error.h"

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum instruction_kind {
    INSTRUCTION_PLAIN,
    INSTRUCTION_CALL, /* of `target`, which is 0 for a call through a pointer */
    INSTRUCTION_RETURN,
    INSTRUCTION_JUMP,          /* to `target` */
    INSTRUCTION_CONDITIONAL,   /* likewise */
    INSTRUCTION_INDIRECT_JUMP, /* may be a call in place of a return */
    INSTRUCTION_TABLE_JUMP,    /* of a switch statement */
    INSTRUCTION_TABLE_LOAD,    /* an indirect jump right after it is a switch statement's */
    INSTRUCTION_TRAP,
};

struct instruction {
    uint64_t address, target;
    uint64_t slot; /* where a call or jump reads its pointer, if that address is fixed; or 0 */
    enum instruction_kind kind;
    uint8_t size;
    bool takes_probe; /* the kernel refuses some instructions, and has mistaken others for jumps */
    bool is_padding;
};

/* What some instructions do, each run once. Lanes that a mask turns off count too. */
struct work {
    uint32_t arithmetic, vector_arithmetic; /* floating-point instructions */
    uint32_t flops;
    uint32_t divides, square_roots;     /* instructions; divides of integers too */
    uint32_t gathers;                   /* and scatters */
    uint32_t accesses, vector_accesses; /* instructions that load or store */
    uint32_t fixed_accesses;            /* of those: at one place of the stack or the static data */
    uint32_t bytes_loaded, bytes_stored;
    uint32_t arithmetic_bits, access_bits;      /* of the widest vector; 0 without one */
    uint32_t loaded_registers, index_registers; /* integer ones, a bit for each */
    /* Floating-point registers: those read before any write, those written, and those stored. */
    uint32_t inherited_registers, written_registers, stored_registers;
    /* On x86-64, for loads and for stores: the base registers, and the lowest offset from each. */
    struct work_bases {
        uint32_t registers;
        int32_t lowest[16];
    } loads, stores;
    uint32_t atomics;
    bool is_scalable; /* it has SVE instructions */
};

struct decoder {
    size_t alignment;
    /* Fills in the rest for `instruction->address`. False if the `left` bytes hold none. */
    bool (*decode)(const unsigned char *code, size_t left, struct instruction *instruction);
    /* Adds one instruction to `work`. SVE's vectors have `scalable_bits`, a multiple of 128. */
    void (*weigh)(const unsigned char *code, size_t left, unsigned scalable_bits,
                  struct work *work);
};

/* The first call loads Zydis. NULL if that is missing. */
const struct decoder *decoder_for_x86(struct error *err);
const struct decoder *decoder_for_arm(void);

/* For an ELF header's e_machine; or NULL. */
static inline const struct decoder *decoder_for(int machine, struct error *err)
{
    if (machine == EM_X86_64)
        return decoder_for_x86(err);
    if (machine == EM_AARCH64)
        return decoder_for_arm();
    error_format(err, 0, "only x86-64 and AArch64 code can be decoded");
    return NULL;
}

#ifdef __aarch64__
enum { INSTRUCTION_MACHINE = EM_AARCH64, INSTRUCTION_CALL_PUSHES = 0 };
#else
enum { INSTRUCTION_MACHINE = EM_X86_64, INSTRUCTION_CALL_PUSHES = 8 };
#endif

/* For the decoders. `vector_bits` is 0 for a scalar instruction. */
static inline void work_add_arithmetic(struct work *work, unsigned flops, unsigned vector_bits)
{
    work->arithmetic++;
    work->vector_arithmetic += vector_bits > 0;
    work->flops += flops;
    if (vector_bits > work->arithmetic_bits)
        work->arithmetic_bits = vector_bits;
}

static inline void work_use_registers(struct work *work, uint32_t read, uint32_t written)
{
    work->inherited_registers |= read & ~work->written_registers;
    work->written_registers |= written;
}

/* Whether it stores a value that the next iteration goes on from. */
static inline bool work_is_recurrence(const struct work *work)
{
    for (unsigned i = 0; i < 16; i++) {
        int64_t behind = (int64_t)work->stores.lowest[i] - work->loads.lowest[i];
        if ((work->loads.registers & work->stores.registers) >> i & 1 && behind > 0 && behind <= 16)
            return true;
    }
    return work->inherited_registers & work->written_registers & work->stored_registers;
}

static inline void work_add_access(struct work *work, unsigned loaded, unsigned stored,
                                   unsigned vector_bits)
{
    work->accesses++;
    work->vector_accesses += vector_bits > 0;
    work->bytes_loaded += loaded;
    work->bytes_stored += stored;
    if (vector_bits > work->access_bits)
        work->access_bits = vector_bits;
}

#endif
