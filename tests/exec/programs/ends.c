/* Calls before() argv[1] times, does what argv[2] says, and calls after() as often. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile long sink;

static void before(void)
{
    sink++;
}

static void after(void)
{
    sink--;
}

static void *brief(void *unused)
{
    return unused;
}

int main(int argc, char **argv)
{
    long calls = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    const char *mode = argc > 2 ? argv[2] : "";
    pthread_t thread;
    pthread_create(&thread, NULL, brief, NULL);
    pthread_join(thread, NULL);
    for (long i = 0; i < calls; i++)
        before();
    if (strcmp(mode, "exec") == 0)
        execv(argv[3], argv + 3);
    if ((strcmp(mode, "daemon") == 0 && daemon(1, 1) < 0) ||
        (strcmp(mode, "shell") == 0 && system(argv[3]) != 0)) /* NOLINT(cert-env33-c) */
        return 1;
    if (strcmp(mode, "_exit") == 0)
        _exit(0);
    for (long i = 0; i < calls; i++)
        after();
    return 0;
}
