/* What an optimiser does to functions. The first argument names the case. */
#include <TAU.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int sink;

static inline __attribute__((always_inline)) void inlined(void)
{
    sink++;
}

APART static void leaf(void)
{
    inlined();
}

/* It has the same code as leaf(). */
APART static void twin(void)
{
    inlined();
}

APART static void ends_in_a_call(void)
{
    leaf();
}

APART static void ends_in_the_library(void)
{
    usleep(20000);
}

/* GCC makes a copy for each constant. */
APART static void cloned(int step)
{
    for (int i = 0; i < sink % 100; i++)
        sink += 1000 / step;
}

APART __attribute__((cold)) static void rare(void)
{
    sink--;
}

/* It also returns from its cold part. */
APART static int has_cold_part(int number)
{
    if (number == 2) {
        rare();
        rare();
        return sink * 3;
    }
    return number;
}

APART static void shapes(void)
{
    for (volatile int i = 0; i < 3; i++) {
        ends_in_a_call();
        twin();
        cloned(3);
        cloned(7);
        sink = has_cold_part(i);
    }
    ends_in_the_library();
}

APART static void quit(void)
{
    pthread_exit(NULL);
}

APART static void on_signal(int number)
{
    sink = number;
    leaf();
}

APART static void *on_small_stack(void *signal_stack)
{
    leaf();
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = 1 << 16}, NULL);
    raise(SIGUSR1);
    twin();
    quit();
    return NULL;
}

/* The handlers' stack lies above the frames of both threads. */
APART static void stacks(char *signal_stack)
{
    pthread_t thread;
    pthread_attr_t attributes;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 16384);
    pthread_create(&thread, &attributes, on_small_stack, signal_stack);
    pthread_join(thread, NULL);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = 1 << 16}, NULL);
    raise(SIGUSR1);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    twin();
}

APART static void starts_timer(void)
{
    TAU_START("timer");
}

APART static void stops_timer(int depth)
{
    if (depth)
        stops_timer(depth - 1);
    else
        TAU_STOP("timer");
    sink++;
}

APART static void overlaps(void)
{
    starts_timer();
    stops_timer(12);
    usleep(200000);
}

int main(int argc, char **argv)
{
    char signal_stack[1 << 16];
    if (argc < 2)
        shapes();
    else if (strcmp(argv[1], "stacks") == 0)
        stacks(signal_stack);
    else
        overlaps();
    return 0;
}
