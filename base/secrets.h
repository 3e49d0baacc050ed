/*
 * Takes passwords, tokens and keys out of text that goes into a result; docs/report.md has the
 * rules. A secret becomes "***", or fewer stars if it is shorter, so the text is changed in place
 * and never grows. Nothing here allocates, needs much stack, or depends on the locale.
 */
#ifndef BASE_SECRETS_H
#define BASE_SECRETS_H

#include "base/strlist.h"

/* If it is 1, the functions change nothing. */
#define SECRETS_VARIABLE "CORESCOPE_KEEP_SECRETS"

/* One of a command's words. `previous` is the word before it, or NULL. */
void secrets_hide_argument(const char *previous, char *word);

void secrets_hide_command(struct strlist *words);

/* The value of an item of metadata. It may be a command line, or any other text. */
void secrets_hide_value(const char *key, char *value);

/* A key, its value, the next key... */
void secrets_hide_pairs(struct strlist *pairs);

/* For names, which must stay apart: only what follows a "://" is looked at. */
void secrets_hide_in_url(char *name);

#endif
