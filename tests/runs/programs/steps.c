/* Does what its arguments say, one after the other. A number is that many calls of work(). */
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEASURED __attribute__((noinline))

enum { SMALL_STACK = 16 << 10, CHILD_CALLS = 7, JUMPS = 50, LARGE_BLOCK = 120000 };

static volatile int sink;
static char child_stack[1 << 18];
static sigjmp_buf back;

MEASURED static void work(void)
{
    sink++;
}

MEASURED static void childs_work(void)
{
    sink--;
}

MEASURED static void spin(void)
{
    sink += 2;
}

static int be_child(void *unused)
{
    for (int i = 0; i < CHILD_CALLS; i++)
        childs_work();
    exit(unused != NULL);
}

MEASURED static void become_true(void)
{
    execl("/bin/true", "true", (char *)NULL);
    _exit(1);
}

static void *work_once(void *unused)
{
    work();
    return unused;
}

static void *end_process(void *unused)
{
    work();
    exit(unused != NULL);
}

static void run_thread(void *(*routine)(void *), size_t stack)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    /* Some machines have a higher minimum. */
    while (stack && pthread_attr_setstacksize(&attributes, stack) != 0)
        stack *= 2;
    if (pthread_create(&thread, &attributes, routine, NULL) != 0)
        abort();
    pthread_join(thread, NULL);
}

/* NOLINTNEXTLINE(bugprone-signal-handler): programs do this for a time limit. */
static void jump_back(int number)
{
    siglongjmp(back, number);
}

static void jump_out_of_hooks(void)
{
    signal(SIGALRM, jump_back);
    for (volatile int i = 0; i < JUMPS; i++)
        if (!sigsetjmp(back, 1))
            for (ualarm(200, 0);;)
                spin();
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

/* The C library finds the damage while it holds the heap's lock, which it takes only with threads.
 */
static void crash_in_malloc(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    char *volatile block = malloc(LARGE_BLOCK);
    *(volatile long *)(block + malloc_usable_size(block)) = -1;
    char *volatile next = malloc(LARGE_BLOCK);
    free(next);
    free(block);
}

static void wait_for_file(const char *path)
{
    while (access(path, F_OK) < 0)
        usleep(2000);
}

static void make_child(const char *way, char *program)
{
    pid_t child;
    if (strcmp(way, "fork") == 0 && fork() == 0)
        be_child(NULL);
    if (strcmp(way, "_Fork") == 0 && _Fork() == 0)
        be_child(NULL);
    if (strcmp(way, "clone") == 0)
        clone(be_child, child_stack + sizeof child_stack, SIGCHLD, NULL);
    /* NOLINTBEGIN(clang-analyzer-*fork): programs call their own functions there. */
    if (strcmp(way, "vfork") == 0 && vfork() == 0)
        become_true();
    /* NOLINTEND(clang-analyzer-*fork) */
    if (strcmp(way, "spawn") == 0)
        posix_spawn(&child, program, NULL, NULL, (char *[]){program, "be-child", NULL}, environ);
    int status;
    if (wait(&status) < 0 || status != 0)
        abort();
}

static void take_step(char ***words, char *program)
{
    const char *step = **words;
    for (long calls = strtol(step, NULL, 10); calls > 0; calls--)
        work();
    if (strcmp(step, "thread") == 0)
        run_thread(work_once, 0);
    if (strcmp(step, "small-stack") == 0)
        run_thread(end_process, SMALL_STACK);
    if (strcmp(step, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(step, "exit") == 0)
        exit((int)strtol(*++*words, NULL, 10));
    if (strcmp(step, "_exit") == 0)
        _exit((int)strtol(*++*words, NULL, 10));
    if (strcmp(step, "exec") == 0)
        execvp((*words)[1], *words + 1);
    if (strcmp(step, "daemon") == 0 && daemon(1, 1) < 0)
        abort();
    if (strcmp(step, "system") == 0 && system(*++*words) != 0) /* NOLINT(cert-env33-c) */
        abort();
    if (strcmp(step, "await") == 0)
        wait_for_file(*++*words);
    if (strcmp(step, "touch") == 0)
        fclose(fopen(*++*words, "w"));
    if (strcmp(step, "child") == 0)
        make_child(*++*words, program);
    if (strcmp(step, "be-child") == 0)
        be_child(NULL);
    if (strcmp(step, "jumps") == 0)
        jump_out_of_hooks();
    if (strcmp(step, "crash") == 0)
        crash_in_malloc();
}

int main(int argc, char **argv)
{
    for (char **words = argv + 1; words < argv + argc; words++)
        take_step(&words, realpath("/proc/self/exe", (char[4096]){0}));
    return 0;
}
