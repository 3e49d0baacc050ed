/*
 * SIGUSR1 writes the profile and SIGUSR2 toggles measuring. A time limit's signals first bring the
 * record up to date, and under TAU_TRACK_SIGNALS a crash writes the profile. A signal that the
 * program handles or ignores, now or later, is left to it, and it sees SIG_DFL until then.
 */
#ifndef RUNTIME_PROFILER_SIGNALS_H
#define RUNTIME_PROFILER_SIGNALS_H

void signals_install(void);

#endif
