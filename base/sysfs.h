/*
 * All reads of /sys and /proc that describe the machine. CORESCOPE_SYSROOT names a folder that
 * stands in for "/", so that tests can play another machine. Paths are given as from "/".
 */
#ifndef BASE_SYSFS_H
#define BASE_SYSFS_H

#include "base/error.h"
#include "base/strlist.h"

#include <limits.h>
#include <stddef.h>

/* Whether a folder stands in. */
bool sysfs_is_replaced(void);

/* These return -1 with errno set: a missing file is usually an answer, not an error. */

/* Where the file really is. */
int sysfs_path(char path[static PATH_MAX], const char *format, ...) PRINTF_LIKE(2);

/* As much of the file as fits `text`, without its final line end. */
int sysfs_read(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* The decimal number that the file starts with. */
int sysfs_read_integer(long long *value, const char *format, ...) PRINTF_LIKE(2);

/* Adds the names in a folder, in natural order (imc_2 before imc_10). */
int sysfs_list(struct strlist *names, const char *format, ...) PRINTF_LIKE(2);

#endif
