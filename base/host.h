#ifndef BASE_HOST_H
#define BASE_HOST_H

#include <limits.h>

enum { HOST_NAME_SIZE = HOST_NAME_MAX + 1 };

/* Fills in and returns this machine's name, with its domain if it has one. */
char *host_name(char name[static HOST_NAME_SIZE]);

#endif
