/* What an AArch64 instruction computes, loads and stores: scalar, NEON and SVE. */
#ifndef SYMBOLS_CODE_ARM_WORK_H
#define SYMBOLS_CODE_ARM_WORK_H

#include "symbols/code/instruction.h"

void arm_weigh(uint32_t word, unsigned scalable_bits, struct work *work);

#endif
