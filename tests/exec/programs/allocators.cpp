// Each way to allocate and free, once. The entry points of an allocator are used if it is there.
#include <cstdio>
#include <cstdlib>
#include <new>

#define WEAK extern "C" __attribute__((weak))
WEAK void *mallocx(size_t, int);
WEAK void *rallocx(void *, size_t, int);
WEAK size_t xallocx(void *, size_t, size_t, int);
WEAK void dallocx(void *, int);
WEAK void sdallocx(void *, size_t, int);
WEAK void *tc_malloc(size_t);
WEAK void *tc_realloc(void *, size_t);
WEAK void *tc_newarray(size_t);
WEAK void tc_deletearray(void *);
WEAK void tc_free(void *);

static void *volatile kept;

// 4 blocks of 256 bytes, 4 of 512, and 4 of 1024.
#define USE_OPERATORS(allocate, release)                                                           \
    release(allocate(256));                                                                        \
    release(allocate(256, std::nothrow), std::nothrow);                                            \
    release(allocate(512), 512);                                                                   \
    release(allocate(512, wide), wide);                                                            \
    release(allocate(1024, wide), 1024, wide);                                                     \
    release(allocate(1024, wide, std::nothrow), wide, std::nothrow)

int main()
{
    const std::align_val_t wide{128};
    USE_OPERATORS(operator new, operator delete);
    USE_OPERATORS(operator new[], operator delete[]);
    kept = malloc(4321);
    if (mallocx) {
        dallocx(rallocx(mallocx(100, 0), 200, 0), 0);
        void *block = mallocx(1000, 0);
        if (xallocx(block, 1010, 0, 0) < 1010 || xallocx(block, 9000, 0, 0) >= 9000)
            return 1;
        sdallocx(block, 1010, 0);
        kept = mallocx(7, 0);
    }
    if (tc_malloc) {
        tc_free(tc_realloc(tc_malloc(300), 400));
        tc_deletearray(tc_newarray(500));
        free(tc_malloc(600));
        kept = tc_malloc(9);
    }
    printf("%d%d\n", mallocx != nullptr, tc_malloc != nullptr);
}
