/*
 * For the x86 guest: "phases MICROSECONDS PASSES [PAUSES [MICROSECONDS]]". In each pass, every
 * OpenMP thread runs two phases of that length, each in its region and both in "both". The second
 * is cut into pieces by that many pauses. An instruction takes 1 ns there. If PHASES_KILL is set,
 * the program then kills itself.
 *
 *   floating   8 of 10 instructions are a scalar addition
 *   plain      2 of 10 are a load and 1 is a store
 */
#include <likwid-marker.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((noinline)) static void floating(long rounds)
{
    __asm__ volatile("1: .rept 8; addsd %%xmm0, %%xmm1; .endr; dec %0; jnz 1b"
                     : "+r"(rounds)
                     :
                     : "xmm0", "xmm1", "cc");
}

__attribute__((noinline)) static void plain(long rounds)
{
    long word = 0;
    __asm__ volatile("1: mov %1, %%rax; mov %1, %%rax; mov %%rax, %1\n"
                     ".rept 5; nop; .endr; dec %0; jnz 1b"
                     : "+r"(rounds), "+m"(word)
                     :
                     : "rax", "cc");
}

__attribute__((noinline)) static void both(long rounds, long pauses, long pause)
{
    LIKWID_MARKER_START("both");
    LIKWID_MARKER_START("floating");
    floating(rounds);
    LIKWID_MARKER_STOP("floating");
    LIKWID_MARKER_START("plain");
    for (long i = 0; i < pauses; i++) {
        usleep(pause);
        plain(rounds / pauses);
    }
    if (!pauses)
        plain(rounds);
    LIKWID_MARKER_STOP("plain");
    LIKWID_MARKER_WORK("both", 8.0 * (double)rounds, 24.0 * (double)rounds);
    LIKWID_MARKER_STOP("both");
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 1;
    long rounds = 100 * strtol(argv[1], NULL, 10), passes = strtol(argv[2], NULL, 10);
    long pauses = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
    long pause = argc > 4 ? strtol(argv[4], NULL, 10) : 100;
    LIKWID_MARKER_INIT;
#pragma omp parallel
    for (long i = 0; i < passes; i++)
        both(rounds, pauses, pause);
    if (getenv("PHASES_KILL"))
        raise(SIGKILL);
    LIKWID_MARKER_CLOSE;
    return 0;
}
