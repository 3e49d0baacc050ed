/* Commands and options as lines of text, quoted as in a shell. Nothing is expanded. */
#ifndef LAUNCH_LINE_H
#define LAUNCH_LINE_H

#include "base/strlist.h"

#include <stdio.h>

/* Adds the words of `text`, which may be NULL. With `escapes`, a backslash quotes a character. */
int line_split(struct strlist *words, const char *text, bool escapes, struct error *err);

/* Writes the words as one line that a shell would split into them again. */
void line_write(const struct strlist *words, FILE *out);

#endif
