/* Works in first(), does what argv[1] says, and works in second(). Each takes 100 ms of CPU time.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ROUTINE __attribute__((noinline))
/* Routines with the same code would be merged, so each has a number of its own. */
#define WORK(spins)                                                                                \
    for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;)                              \
        for (int i = 0; i < (spins); i++)                                                          \
    __asm__ volatile("")

#ifndef FIRST
#define FIRST first
#endif

ROUTINE void FIRST(void)
{
    WORK(300000);
}

ROUTINE void second(void)
{
    WORK(300001);
}

static int count_children(void)
{
    int count = 0;
    while (wait(NULL) > 0)
        count++;
    return count;
}

/* Two children, of which one runs this program again. */
static void adopt_orphans(char *program)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (fork() == 0) {
        second();
        exit(0);
    }
    if (fork() == 0)
        _exit(execv(program, (char *[]){program, "plain", NULL}));
    printf("%d children\n", count_children());
}

static void *fork_in_thread(void *unused)
{
    if (fork() == 0) {
        second();
        _exit(0);
    }
    wait(NULL);
    return unused;
}

static void fork_on_small_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)sysconf(_SC_THREAD_STACK_MIN));
    pthread_create(&thread, &attributes, fork_in_thread, NULL);
    pthread_join(thread, NULL);
}

static void run_plugin(const char *routine)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(void))dlsym(plugin, routine))();
    dlclose(plugin);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    FIRST();
    if (strcmp(mode, "exec") == 0)
        execv(argv[2], argv + 2);
    if ((strcmp(mode, "daemon") == 0 && daemon(1, 1) < 0) ||
        (strcmp(mode, "shell") == 0 && system(argv[2]) != 0)) /* NOLINT(cert-env33-c) */
        return 1;
    if (strcmp(mode, "_exit") == 0)
        _exit(0);
    if (strcmp(mode, "crash") == 0)
        abort();
    if (strcmp(mode, "dump") == 0 && raise(SIGUSR1) == 0)
        raise(SIGKILL);
    if (strcmp(mode, "adopt") == 0)
        adopt_orphans(argv[0]);
    if (strcmp(mode, "small") == 0)
        fork_on_small_stack();
    if (strcmp(mode, "plugins") == 0) {
        run_plugin("replaced");
        rename("next.so", "plugin.so");
        run_plugin("kept");
    }
    second();
    return 0;
}
