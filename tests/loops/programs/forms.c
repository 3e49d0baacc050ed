/* Never run: compilers make many forms of arithmetic, loads and stores of this. */
#include <complex.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type. */
#define KERNELS(name, real, root, most)                                                            \
    real name(real *restrict a, real *b, real *c, int *near, long *far, short *small, long n)      \
    {                                                                                              \
        real sum = 0;                                                                              \
        for (long i = 0; i < n; i++)                                                               \
            a[i] = b[i] * c[i] + root(b[i]) / c[i] - small[i];                                     \
        for (long i = 0; i < n; i++)                                                               \
            sum += b[near[i]] * c[far[i]];                                                         \
        for (long i = 0; i < n; i++)                                                               \
            a[far[i]] = most(b[2 * i], b[2 * i + 1]);                                              \
        for (long i = 0; i < n; i++)                                                               \
            a[3 * i] = a[3 * i + 1] = a[3 * i + 2] = b[i] > 0 ? c[i] + 1 : near[i] / small[i];     \
        return sum;                                                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(bugprone-integer-division): one of the forms. */
KERNELS(doubles, double, __builtin_sqrt, __builtin_fmax)
KERNELS(singles, float, __builtin_sqrtf, __builtin_fmaxf)
/* NOLINTEND(bugprone-integer-division) */

void turn(float complex *restrict a, float complex *b, float complex *c, long n)
{
    for (long i = 0; i < n; i++)
        a[i] += b[i] * c[i];
}
