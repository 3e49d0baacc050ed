/* The loops of one routine's machine code, from the dominators of its flow graph. */
#ifndef SYMBOLS_CODE_FLOW_H
#define SYMBOLS_CODE_FLOW_H

#include "symbols/code/instruction.h"

enum { FLOW_NONE = -1 };

struct flow_step {
    struct instruction instruction;
    int32_t loop; /* the innermost that holds it, or FLOW_NONE */
    bool is_exit; /* a conditional branch that may leave that loop */
};

struct flow_loop {
    uint64_t head;  /* the address at which each iteration starts */
    int32_t parent; /* has a higher number; or FLOW_NONE */
    int height;     /* 0 if it holds no other loop */
    bool has_paths; /* an iteration may skip some of its own instructions */
};

struct flow {
    struct flow_step *steps; /* by address. Bytes that are no instruction are left out */
    size_t step_count;
    struct flow_loop *loops;
    size_t loop_count;
};

/*
 * Takes any bytes, and fails only if memory is short. A cycle that can be entered in two places is
 * no loop. Clear the flow in either case.
 */
int flow_build(struct flow *flow, const struct decoder *decoder, const unsigned char *code,
               uint64_t address, size_t size, struct error *err);

/* The step whose instruction holds `address`, or NULL. */
const struct flow_step *flow_step_at(const struct flow *flow, uint64_t address);

void flow_clear(struct flow *flow);

#endif
