/* Two threads touch 1,000 pages each. Then it holds 5 GiB, spins, and names its C library. */
#include <gnu/libc-version.h>
#include <likwid-marker.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { PAGES = 1000, PAGE = 4096, BLOCKS = 20, BLOCK = 256 << 20 };

void *volatile blocks[BLOCKS];

__attribute__((noinline)) void *touch_pages(void *unused)
{
    size_t size = (size_t)PAGES * PAGE;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, size, MADV_NOHUGEPAGE);
    LIKWID_MARKER_START("touch");
    for (size_t at = 0; at < size; at += PAGE)
        ((volatile char *)pages)[at] = 1;
    LIKWID_MARKER_STOP("touch");
    return unused;
}

__attribute__((noinline)) void spin(void)
{
    while (clock() < CLOCKS_PER_SEC / 3)
        for (volatile int i = 0; i < 1000000; i++)
            continue;
}

int main(void)
{
    pthread_t thread;
    touch_pages(NULL);
    if (pthread_create(&thread, NULL, touch_pages, NULL) != 0 || pthread_join(thread, NULL) != 0)
        return 1;
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(BLOCK);
    spin();
    printf("glibc %s\n", gnu_get_libc_version());
    return 0;
}
