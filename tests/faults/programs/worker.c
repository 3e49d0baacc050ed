/*
 * Usage: worker NAME ACCOUNT THREADS PASSES SHAPE STATUS
 * Each of its threads takes a line in the mapped file ACCOUNT, and passes through a region of its
 * own, NAME_LINE. A pass is one call of step() and one page fault in touch(). SHAPE has letters:
 * f to fork a child, s to spawn one, x to exec halfway, and _ to end by _exit(). The program copes
 * with any shortage, so that a crash is never its own. account.py reads the file.
 */
#include <fcntl.h>
#include <likwid-marker.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAME = 1, ACCOUNT, THREADS, PASSES, SHAPE, STATUS, ARGUMENTS };
enum { LINES = 100, MOST_THREADS = 4, BURST = 16, PAGE = 1 << 16, CANNOT_START = 99 };

/* What a line is of. The shapes S and X tell a spawned child and the second image. */
enum kind { OTHER, STARTED, CONTINUED };

struct line {
    _Atomic int64_t pid, rank, kind, begun, finished, ended;
};

static struct account {
    _Atomic int64_t used;
    _Atomic int64_t hold; /* unless it is 0, a thread waits after this many passes */
    struct line lines[LINES];
} * account;

static char **arguments;
static char pages[MOST_THREADS + 1][2 * PAGE];
static atomic_int pages_used;

static int number(const char *text)
{
    return text ? (int)strtol(text, NULL, 10) : 0;
}

static struct line *take_line(enum kind kind)
{
    struct line *line = &account->lines[account->used++];
    line->rank = number(getenv("OMPI_COMM_WORLD_RANK"));
    line->kind = kind;
    line->pid = getpid();
    return line;
}

__attribute__((noinline, no_instrument_function)) static void touch(volatile char *page)
{
    *page = 1;
}

__attribute__((noinline)) void step(const char *tag __attribute__((unused)), char *page)
{
    LIKWID_MARKER_START(tag);
    madvise(page, PAGE, MADV_DONTNEED);
    touch(page);
    LIKWID_MARKER_STOP(tag);
}

static void *work(void *own_line)
{
    struct line *line = own_line ? own_line : take_line(OTHER);
    char tag[64], *page = pages[pages_used++];
    page += -(uintptr_t)page % PAGE;
    snprintf(tag, sizeof tag, "%s_%d", arguments[NAME], (int)(line - account->lines));
    for (int pass = 1; pass <= number(arguments[PASSES]); pass++) {
        line->begun = pass;
        step(tag, page);
        line->finished = pass;
        if (pass % BURST == 0)
            usleep(200);
        while (account->hold == pass)
            usleep(200);
    }
    return NULL;
}

static void work_in_threads(struct line *line)
{
    pthread_t threads[MOST_THREADS];
    int count = 0;
    for (int i = 1; i < number(arguments[THREADS]); i++)
        count += pthread_create(&threads[count], NULL, work, NULL) == 0;
    work(line);
    while (count)
        pthread_join(threads[--count], NULL);
}

static void start_children(const char *shape)
{
    pid_t child;
    if (strchr(shape, 'f') && fork() == 0) {
        work(NULL);
        exit(0);
    }
    arguments[SHAPE] = "S";
    if (strchr(shape, 's'))
        posix_spawn(&child, *arguments, NULL, NULL, arguments, environ);
}

int main(int argc, char **argv)
{
    int file = argc == ARGUMENTS ? open(argv[ACCOUNT], O_RDWR) : -1;
    account = mmap(NULL, sizeof *account, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (account == MAP_FAILED) {
        perror("worker cannot start");
        return CANNOT_START;
    }
    close(file);
    arguments = argv;
    const char *shape = argv[SHAPE];
    struct line *line = take_line(*shape == 'S' ? OTHER : *shape == 'X' ? CONTINUED : STARTED);
    start_children(shape);
    work_in_threads(line);
    while (wait(NULL) > 0)
        continue;
    if (*shape == 'S')
        return 0;
    argv[SHAPE] = strchr(shape, '_') ? "X_" : "X";
    if (strchr(shape, 'x'))
        execv(*argv, argv);
    char text[64];
    int length = snprintf(text, sizeof text, "%s has ended\n", argv[NAME]);
    (void)!write(STDOUT_FILENO, text, (size_t)length);
    line->ended = 1;
    if (strchr(shape, '_'))
        _exit(number(argv[STATUS]));
    return number(argv[STATUS]);
}
