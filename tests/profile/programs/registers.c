/* Passes values in every kind of register, and prints the kinds that came out wrong. */
#if defined(__x86_64__) && !defined(__clang__)
#include <complex.h>
#include <immintrin.h>
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noipa))
#define CHECK(kind, condition) ((condition) ? 0 : puts(kind))

/* Eight vectors go in, and one comes out. Each lane has a value of its own. */
#define VECTORS(name, type, features)                                                              \
    APART __attribute__((target(features))) static type name(type a, type b, type c, type d,       \
                                                             type e, type f, type g, type h)       \
    {                                                                                              \
        return a + b + c + d + e + f + g + h;                                                      \
    }                                                                                              \
    APART __attribute__((target(features))) static void check_##name(void)                         \
    {                                                                                              \
        type v;                                                                                    \
        for (unsigned i = 0; i < sizeof v / sizeof(double); i++)                                   \
            v[i] = i + 1;                                                                          \
        v = name(v, 2 * v, 4 * v, 8 * v, 16 * v, 32 * v, 64 * v, 128 * v);                         \
        for (unsigned i = 0; i < sizeof v / sizeof(double); i++)                                   \
            CHECK(features, v[i] == 255 * (i + 1));                                                \
    }

VECTORS(narrow, __m128d, "sse2")
VECTORS(wide, __m256d, "avx")
VECTORS(widest, __m512d, "avx512f")

struct pair {
    long first, second;
};

APART static struct pair integers(long a, long b, long c, long d, long e, long f)
{
    return (struct pair){a + 10 * b + 100 * c, d + 10 * e + 100 * f};
}

APART static long double complex extended(long double x)
{
    return CMPLXL(x + 0x1p-60L, -x);
}

APART static double variadic(int count, ...)
{
    va_list list;
    double sum = 0;
    va_start(list, count);
    while (count--)
        sum += va_arg(list, double);
    va_end(list);
    return sum;
}

APART static long twice(long x)
{
    return 2 * x;
}

/* A tail call, if those are allowed, with a value in r10. */
APART static long chained(long (*function)(long), void *chain)
{
    return __builtin_call_with_static_chain(function(1), chain);
}

__attribute__((naked, no_instrument_function)) static long chain_of(long unused)
{
    __asm__("mov %r10, %rax; ret");
}

APART static long outer(long captured)
{
    APART long nested(long x)
    {
        return twice(x) + twice(captured);
    }
    return nested(1) + nested(2);
}

int main(void)
{
    CHECK("chain", chained(chain_of, (void *)42) == 42);
    for (int i = 0; i < 3000; i++) {
        check_narrow();
        if (__builtin_cpu_supports("avx"))
            check_wide();
        if (__builtin_cpu_supports("avx512f"))
            check_widest();
        struct pair pair = integers(1, 2, 3, 4, 5, 6);
        CHECK("integers", pair.first == 321 && pair.second == 654);
        CHECK("x87", extended(1) == CMPLXL(1 + 0x1p-60L, -1));
        CHECK("variadic", variadic(3, 1.0, 2.0, 4.0) == 7);
        CHECK("nested", outer(100) == 406);
    }
    return 0;
}
#endif
