/* Writes a setting of the kernel's. A refusal names its cure. Paths are given as from "/". */
#ifndef TUNING_KNOB_H
#define TUNING_KNOB_H

#include "base/error.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

/* Fails as knob_write() would for lack of permission, and changes nothing. */
int knob_check(const char *folder, const char *file, struct error *err);

int knob_write(const char *folder, const char *file, const char *text, struct error *err);
int knob_write_number(const char *folder, const char *file, long number, struct error *err);

/* A clock of `khz` as text, such as "2.4" or "3.0"; "-" if it is negative. It lasts for the block.
 */
#define GIGAHERTZ(khz) knob_gigahertz(khz, (char[32]){0})
const char *knob_gigahertz(long khz, char text[static 32]);

#endif
