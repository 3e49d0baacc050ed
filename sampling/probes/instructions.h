/* Finds where instructions start, and which of them leave a routine. */
#ifndef SAMPLING_PROBES_INSTRUCTIONS_H
#define SAMPLING_PROBES_INSTRUCTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum instruction_kind {
    INSTRUCTION_PLAIN,
    INSTRUCTION_CALL,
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
    uint8_t size;
    enum instruction_kind kind;
    bool takes_probe; /* the kernel refuses some instructions, and has mistaken others for jumps */
};

/* These fill in the rest for `instruction->address`. False if the `left` bytes hold none. */
bool instruction_decode_x86(const unsigned char *code, size_t left,
                            struct instruction *instruction);
bool instruction_decode_arm(const unsigned char *code, size_t left,
                            struct instruction *instruction);

#ifdef __aarch64__
#define instruction_decode instruction_decode_arm
enum { INSTRUCTION_CALL_PUSHES = 0 };
#else
#define instruction_decode instruction_decode_x86
enum { INSTRUCTION_CALL_PUSHES = 8 };
#endif

#endif
