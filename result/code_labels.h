/* What a sampled region's label may tell of its code, after its group. TAU's files lack it. */
#ifndef RESULT_CODE_LABELS_H
#define RESULT_CODE_LABELS_H

#define LABEL_LIBRARY "TAU_LIBRARY" /* the system's, a toolchain's or ours */
#define LABEL_OPTIMISED "TAU_OPTIMISED"
#define LABEL_UNOPTIMISED "TAU_UNOPTIMISED"

#endif
