/*
 * Usage: passes COUNT
 * Passes through the region "pass" COUNT times. The file "progress.RANK" holds its process number
 * and the passes that it has finished, as 64-bit numbers, whenever it is killed.
 */
#include <fcntl.h>
#include <likwid-marker.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct progress {
    int64_t pid, finished;
};

static volatile struct progress *map_progress(void)
{
    char name[64];
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    snprintf(name, sizeof name, "progress.%s", rank ? rank : "0");
    int file = open(name, O_RDWR | O_CREAT, 0600);
    if (file < 0 || ftruncate(file, sizeof(struct progress)) < 0)
        exit(3);
    void *progress =
        mmap(NULL, sizeof(struct progress), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return progress;
}

__attribute__((noinline)) static void pass(void)
{
    LIKWID_MARKER_START("pass");
    for (volatile int i = 0; i < 20; i++)
        continue;
    LIKWID_MARKER_STOP("pass");
}

int main(int argc, char **argv)
{
    volatile struct progress *progress = map_progress();
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    progress->pid = getpid();
    LIKWID_MARKER_INIT;
    for (long i = 1; i <= count; i++) {
        pass();
        progress->finished = i;
    }
    LIKWID_MARKER_CLOSE;
}
