/* Runs the region "r" once in the hard way that its argument names. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int (*start)(const char *), (*stop)(const char *);
static sigjmp_buf way_out;

static void pass(const char *tag)
{
    start(tag);
    stop(tag);
}

static void *pass_and_exit(void *unused)
{
    (void)unused;
    pass("r");
    exit(0);
}

static void on_small_stack(void)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    if (pthread_create(&thread, &attributes, pass_and_exit, NULL) != 0)
        abort();
    pthread_join(thread, NULL);
}

static void jump(int signal)
{
    siglongjmp(way_out, signal);
}

/* Reading the tag faults inside the call. */
static void with_jump(void)
{
    const char *unreadable = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pass("r");
    signal(SIGSEGV, jump);
    if (!sigsetjmp(way_out, 1))
        start(unreadable);
    pass("r");
}

/* A daemon passes "d" once it gets a byte from the pipe "go". */
static void as_daemon(void)
{
    char byte;
    pass("r");
    if (daemon(1, 0) < 0)
        abort();
    closefrom(3);
    if (read(open("go", O_RDONLY), &byte, 1) != 1)
        abort();
    pass("d");
}

static void with_bare_child(void)
{
    pass("r");
    if (_Fork() == 0) {
        pass("child");
        exit(0);
    }
    wait(NULL);
}

int main(int argc, char **argv)
{
    void *library = dlopen("liblikwid.so", RTLD_NOW);
    if (argc != 2 || !library)
        return 2;
    start = dlsym(library, "likwid_markerStartRegion");
    stop = dlsym(library, "likwid_markerStopRegion");
    if (strcmp(argv[1], "stack") == 0)
        on_small_stack();
    else if (strcmp(argv[1], "jump") == 0)
        with_jump();
    else if (strcmp(argv[1], "daemon") == 0)
        as_daemon();
    else
        with_bare_child();
    return 0;
}
