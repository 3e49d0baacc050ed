/*
 * Calls the markers as its arguments say, and does known work between them.
 *
 *   +TAG -TAG      start and stop, from a buffer that is reused
 *   touch=N        N page faults
 *   work=FLOPS,BYTES,TAG   declares that
 *   repeat=N [ ... ]   likewise threads= (at once), serial= (a thread at a time) and forks=
 *   behind=threads [ ... ]   one thread, or with "forks" a child, that runs until "join"
 *   exec ...       goes on as another program, with the remaining arguments
 *
 * The rest is in perform(). It aborts if a marker changes errno.
 */
#include <errno.h>
#include <fcntl.h>
#include <likwid-marker.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNUSUAL_ERRNO = EDOM, MOST_THREADS = 256, MOST_EVENTS = 16 };

static __thread int status;
static pthread_t behind;

static void *run(void *words);

/* A sanitizer would add the faults of its own memory. */
__attribute__((no_sanitize("address", "thread"))) static void touch(long pages)
{
    long size = getpagesize();
    volatile char *memory = (char *)syscall(SYS_mmap, NULL, pages * size, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, pages * size, MADV_NOHUGEPAGE);
    for (long i = 0; i < pages; i++)
        memory[i * size] = 1;
    syscall(SYS_munmap, memory, pages * size);
}

static void call(int (*marker)(const char *), const char *text)
{
    static __thread char buffer[8192];
    if (strlen(text) < sizeof buffer)
        text = memcpy(buffer, text, strlen(text) + 1);
    errno = UNUSUAL_ERRNO;
    status = marker(text);
    if (errno != UNUSUAL_ERRNO)
        abort();
}

static void call_plain(void (*marker)(void))
{
    errno = UNUSUAL_ERRNO;
    marker();
    if (errno != UNUSUAL_ERRNO)
        abort();
}

static void get(const char *tag)
{
    double events[MOST_EVENTS], seconds = -1;
    int count = MOST_EVENTS, calls = -1;
    likwid_markerGetRegion(tag, NULL, NULL, NULL, NULL);
    likwid_markerGetRegion(tag, &count, events, &seconds, &calls);
    printf("get,%d,%g", calls, seconds);
    for (int i = 0; i < count; i++)
        printf(",%.0f", events[i]);
    puts("");
}

static void declare(const char *text)
{
    char *rest;
    double flops = strtod(text, &rest), bytes = strtod(rest + 1, &rest);
    errno = UNUSUAL_ERRNO;
    status = likwid_markerDeclareWork(rest + 1, flops, bytes);
    if (errno != UNUSUAL_ERRNO)
        abort();
}

/* Closes all descriptors, and gives their numbers to one file. Anything that reads it shows. */
static void reuse_descriptors(const char *path)
{
    closefrom(3);
    int fd = open(path, O_RDONLY);
    while (dup(fd) >= 0)
        continue;
    close(fd + 1);
}

static void report_descriptors(void)
{
    int closed = 0;
    for (int fd = 5; fd < getdtablesize(); fd++)
        closed += fcntl(fd, F_GETFD) < 0;
    printf("descriptors,%d,%ld\n", closed, (long)lseek(3, 0, SEEK_CUR));
}

/* For the tags t0, t1 and so on. */
static void call_many(int (*first)(const char *), int (*second)(const char *), long count)
{
    for (long i = 0; i < count; i++) {
        char tag[32];
        snprintf(tag, sizeof tag, "t%ld", i);
        call(first, tag);
        if (second)
            call(second, tag);
    }
}

static void pin(int cpu)
{
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(cpu, &mask);
    sched_setaffinity(0, sizeof mask, &mask);
}

static void run_threads(char **body, long count)
{
    pthread_t threads[MOST_THREADS];
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, run, body) != 0)
            abort();
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void run_children(char **body, long count)
{
    fflush(stdout);
    for (long i = 0; i < count; i++) {
        if (fork() == 0) {
            run(body);
            exit(0);
        }
    }
    for (int outcome; wait(&outcome) > 0;)
        if (outcome != 0)
            abort();
}

static bool is(const char *word, const char *name)
{
    return strcspn(word, "=") == strlen(name) && strncmp(word, name, strlen(name)) == 0;
}

static void start_behind(char **body, bool as_child)
{
    fflush(stdout);
    if (!as_child && pthread_create(&behind, NULL, run, body) != 0)
        abort();
    if (as_child && fork() == 0) {
        run(body);
        _exit(0);
    }
}

static void perform_block(const char *word, long count, char **body)
{
    if (is(word, "behind"))
        start_behind(body, strstr(word, "=forks"));
    if (is(word, "threads"))
        run_threads(body, count);
    if (is(word, "forks"))
        run_children(body, count);
    for (long i = 0; is(word, "serial") && i < count; i++)
        run_threads(body, 1);
    for (long i = 0; is(word, "repeat") && i < count; i++)
        run(body);
}

static bool perform_marker(const char *word, const char *text, long number)
{
    if (*word == '+' || *word == '-')
        call(*word == '+' ? likwid_markerStartRegion : likwid_markerStopRegion, word + 1);
    else if (is(word, "init"))
        call_plain(likwid_markerInit);
    else if (is(word, "threadinit"))
        call_plain(likwid_markerThreadInit);
    else if (is(word, "switch"))
        call_plain(likwid_markerNextGroup);
    else if (is(word, "close"))
        call_plain(likwid_markerClose);
    else if (is(word, "register"))
        call(likwid_markerRegisterRegion, text);
    else if (is(word, "reset"))
        call(likwid_markerResetRegion, text);
    else if (is(word, "write"))
        call(likwid_markerWriteFile, text);
    else if (is(word, "get"))
        get(text);
    else if (is(word, "work"))
        declare(text);
    else if (is(word, "null"))
        status = likwid_markerStartRegion(NULL) & likwid_markerStopRegion(NULL);
    else if (is(word, "tags"))
        call_many(likwid_markerStartRegion, likwid_markerStopRegion, number);
    else if (is(word, "starts") || is(word, "stops"))
        call_many(is(word, "starts") ? likwid_markerStartRegion : likwid_markerStopRegion, NULL,
                  number);
    else
        return false;
    return true;
}

static void perform(const char *word, const char *text, long number)
{
    if (perform_marker(word, text, number))
        return;
    if (is(word, "touch"))
        touch(number);
    else if (is(word, "sleep"))
        usleep(1000 * number);
    else if (is(word, "join"))
        status = behind ? pthread_join(behind, NULL) : wait(NULL);
    else if (is(word, "status"))
        printf("status,%d\n", status);
    else if (is(word, "pin"))
        pin((int)number);
    else if (is(word, "cpu"))
        printf("cpu,%d\n", sched_getcpu());
    else if (is(word, "cd"))
        status = chdir(text);
    else if (is(word, "user"))
        status = setuid((uid_t)number);
    else if (is(word, "closeall"))
        closefrom(3);
    else if (is(word, "reuse"))
        reuse_descriptors(text);
    else if (is(word, "descriptors"))
        report_descriptors();
    else if (is(word, "shell"))
        status = fflush(stdout) | system(text);
    else if (is(word, "signal"))
        raise((int)number);
    else if (is(word, "_exit"))
        _exit((int)number);
    else if (is(word, "exit"))
        exit((int)number);
    else
        abort();
}

static void *run(void *words)
{
    for (char **word = words; *word && !is(*word, "]"); word++) {
        const char *text = strchr(*word, '=') ? strchr(*word, '=') + 1 : "";
        long number = strtol(text, NULL, 10);
        if (is(*word, "exec")) {
            execv("/proc/self/exe", word);
        } else if (word[1] && is(word[1], "[")) {
            perform_block(*word, number, word + 2);
            word++;
            for (int depth = 1; depth > 0; depth += is(*word, "[") - is(*word, "]"))
                word++;
        } else {
            perform(*word, text, number);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        run(argv + 1);
    return 0;
}
