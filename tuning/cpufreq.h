/* A CPU's clock, governor and turbo mode, through the kernel's cpufreq. Clocks are in kHz. */
#ifndef TUNING_CPUFREQ_H
#define TUNING_CPUFREQ_H

#include "base/error.h"

#include <stdbool.h>

enum cpufreq_clock {
    CPUFREQ_CURRENT,
    CPUFREQ_MIN, /* the limits that are set */
    CPUFREQ_MAX,
    CPUFREQ_LOWEST, /* those of the hardware; some drivers lower the highest while turbo is off */
    CPUFREQ_HIGHEST,
};

enum cpufreq_text {
    CPUFREQ_GOVERNOR,
    CPUFREQ_GOVERNORS, /* with blanks between them */
    CPUFREQ_STEPS,     /* likewise. A driver that takes any clock has none */
};

enum { CPUFREQ_TEXT_SIZE = 4096 };

/* Fails if the CPU has no cpufreq driver. */
int cpufreq_check(int cpu, struct error *err);

/* The clock, or -1. */
long cpufreq_clock(int cpu, enum cpufreq_clock which, struct error *err);

/* The highest clock without turbo, or 0 if the driver does not tell. */
long cpufreq_base(int cpu);

int cpufreq_text(int cpu, enum cpufreq_text which, char text[static CPUFREQ_TEXT_SIZE],
                 struct error *err);

/* These fail if the matching call below would be refused or have no effect. */
int cpufreq_check_governor(int cpu, const char *governor, struct error *err);
int cpufreq_check_limit(int cpu, enum cpufreq_clock which, struct error *err);
int cpufreq_check_turbo(int cpu, bool on, struct error *err);

/* Fails if the kernel would silently take another clock than this one. */
int cpufreq_check_range(int cpu, long khz, struct error *err);

int cpufreq_set_governor(int cpu, const char *governor, struct error *err);

/* `which` is CPUFREQ_MIN or CPUFREQ_MAX. */
int cpufreq_set_limit(int cpu, enum cpufreq_clock which, long khz, struct error *err);

/*
 * The kernel applies a limit a moment after it was written. Waits for that, taking the milliseconds
 * from `*patience`, and returns the limit that is in force, or -1.
 */
enum { CPUFREQ_PATIENCE = 50 };
long cpufreq_await_limit(int cpu, enum cpufreq_clock which, long khz, int *patience);

/* 1 or 0; -1 if the driver has no switch for it. */
int cpufreq_turbo(int cpu, struct error *err);

/* Most drivers have one switch for the node. Returns 1 if that one was changed, else 0, or -1. */
int cpufreq_set_turbo(int cpu, bool on, struct error *err);

#endif
