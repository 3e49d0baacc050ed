#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/strlist.h"

/*
 * Adds the names in a folder that match a pattern of the shell, in natural order ("2" before "10").
 * It returns -1, with errno set, if the folder cannot be read or memory is short.
 */
int folder_list(struct strlist *names, const char *folder, const char *pattern);

#endif
