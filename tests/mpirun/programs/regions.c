/*
 * Usage: regions STEP...
 * Each rank takes the steps that start with its number, or with "*":
 *   0:run:NAME    spends 50 ms in that region
 *   0:fault:NAME  touches 2000 fresh pages in it
 *   0:open:NAME   enters it for good
 *   0:exit:43, 0:abort, 0:hang
 *   0:orphan      sends SIGKILL to its parent, and hangs
 *   0:tell:FILE   makes the file
 *   0:await:FILE  waits for it
 */
#include <likwid-marker.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGES = 2000 };

/* ASan would fault in its own pages too. */
__attribute__((no_sanitize("address"))) static void touch_pages(void)
{
    size_t page = sysconf(_SC_PAGESIZE);
    char *area = mmap(NULL, PAGES * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(area, PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < PAGES; i++)
        ((volatile char *)area)[i * page] = 1;
}

static void take_step(const char *verb, const char *object)
{
    if (strcmp(verb, "run") == 0 || strcmp(verb, "fault") == 0) {
        LIKWID_MARKER_START(object);
        if (strcmp(verb, "run") == 0)
            usleep(50000);
        else
            touch_pages();
        LIKWID_MARKER_STOP(object);
    } else if (strcmp(verb, "open") == 0) {
        LIKWID_MARKER_START(object);
    } else if (strcmp(verb, "exit") == 0) {
        exit((int)strtol(object, NULL, 10));
    } else if (strcmp(verb, "tell") == 0) {
        fclose(fopen(object, "w"));
    } else if (strcmp(verb, "await") == 0) {
        while (access(object, F_OK) != 0)
            usleep(5000);
    } else if (strcmp(verb, "orphan") == 0) {
        kill(getppid(), SIGKILL);
        sleep(100);
    } else if (strcmp(verb, "hang") == 0) {
        sleep(100);
    } else {
        abort();
    }
}

int main(int argc, char **argv)
{
    const char *rank = getenv("PMI_RANK");
    rank = rank ? rank : getenv("OMPI_COMM_WORLD_RANK");
    rank = rank ? rank : getenv("SLURM_PROCID");
    LIKWID_MARKER_INIT;
    for (int i = 1; i < argc && rank; i++) {
        const char *who = strsep(&argv[i], ":"), *verb = strsep(&argv[i], ":");
        if (strcmp(who, "*") == 0 || strcmp(who, rank) == 0)
            take_step(verb, argv[i] ? argv[i] : "");
    }
    LIKWID_MARKER_CLOSE;
    return 0;
}
