/* Usage: system CASE [near]. Each case has one cause of lost time, or narrowly misses it. */
#include "work.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char block[1 << 20];

ROUTINE void store(size_t size)
{
    int file = open("data", O_WRONLY | O_CREAT, 0600);
    FOR_SECONDS(0.6)
    {
        lseek(file, 0, SEEK_SET);
        for (size_t done = 0; done < 16384; done += size)
            if (write(file, block, size) < 0) /* WRITE */
                exit(1);
    }
    close(file);
}

ROUTINE void copy_characters(void)
{
    FILE *out = fopen("/dev/null", "w");
    FOR_SECONDS(0.6)
    for (int i = 0; i < 10000; i++)
        fputc(i, out);
    fclose(out);
}

ROUTINE void print_numbers(void)
{
    FILE *out = fopen("/dev/null", "w");
    FOR_SECONDS(0.6)
    for (int i = 0; i < 1000; i++)
        fprintf(out, "%.17g\n", i / 7e30);
    fclose(out);
}

ROUTINE void fill(char *array, size_t size)
{
    memset(array, 1, size); /* FILL */
    __asm__ volatile("" : : "r"(array) : "memory");
}

/* The C library maps a block of this size anew each time. */
static void refill(int keeps)
{
    enum { SIZE = 40 << 20 };
    char *array = malloc(SIZE);
    FOR_SECONDS(0.6)
    {
        fill(array, SIZE);
        if (!keeps) {
            free(array);
            array = malloc(SIZE);
        }
    }
    free(array);
}

ROUTINE void allocate(long steps)
{
    void *blocks[64];
    FOR_SECONDS(0.6)
    for (int round = 0; round < 100; round++) {
        for (size_t i = 0; i < 64; i++)
            blocks[i] = malloc(16 + 24 * i);
        __asm__ volatile("" : : "r"(blocks) : "memory");
        for (size_t i = 0; i < 64; i++)
            free(blocks[i]);
        spin(steps);
    }
}

ROUTINE void compute(double seconds)
{
    work(seconds);
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    int misses = argc > 2;
    if (strcmp(name, "store") == 0) {
        store(misses ? sizeof block : 8);
    } else if (strcmp(name, "characters") == 0) {
        copy_characters();
    } else if (strcmp(name, "numbers") == 0) {
        print_numbers();
    } else if (strcmp(name, "refill") == 0) {
        refill(misses);
    } else if (strcmp(name, "allocate") == 0) {
        allocate(misses ? 100000 : 0);
    } else if (strcmp(name, "start-up") == 0) {
        store(8);
        compute(1);
    } else if (strcmp(name, "nap") == 0) {
        compute(0.3);
        usleep(300000);
    } else if (strcmp(name, "killed") == 0) {
        compute(0.6);
        kill(misses ? 0 : getpid(), SIGKILL);
    } else {
        compute(0.4);
    }
    return 0;
}
