/* The CPU features that a kernel may need, as bits. The assembler reads this file too. */
#ifndef BENCH_KERNELS_FEATURES_H
#define BENCH_KERNELS_FEATURES_H

#define FEATURE_SSE41 1
#define FEATURE_AVX 2
#define FEATURE_FMA 4
#define FEATURE_AVX512 8
#define FEATURE_SVE 16

#endif
