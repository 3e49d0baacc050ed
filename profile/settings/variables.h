/* TAU's variables, from tau.conf or else from the environment. */
#ifndef PROFILE_SETTINGS_VARIABLES_H
#define PROFILE_SETTINGS_VARIABLES_H

#include "base/strlist.h"

/* Where the run started. Relative paths count from there, wherever a child has gone since. */
#define START_FOLDER_VARIABLE "CORESCOPE_START_FOLDER"

struct variables {
    struct strlist configured; /* a key, its value, the next key... */
    struct strlist paths;      /* that variables_from_start() has made */
    struct strlist *notes;
    struct error fault; /* the last value that meant nothing; its message is empty if none did */
};

/* Reads the file that TAU_CONF names, or tau.conf: here, in the start folder or by `program`. */
void variables_open(struct variables *variables, const char *program, struct strlist *notes);

/* NULL if it is unset or empty. */
const char *variables_text(const struct variables *variables, const char *name);

/* The way to `path` from the current folder. It lasts as long as `variables`. NULL gives NULL. */
const char *variables_from_start(struct variables *variables, const char *path);

/* The same for a variable's value. */
const char *variables_path(struct variables *variables, const char *name);

/* Makes the current folder the start folder of this process's children, unless there is one. */
void variables_pass_on_start(void);

bool variables_flag(struct variables *variables, const char *name, bool otherwise);

/* A number from 0 up. */
double variables_number(struct variables *variables, const char *name, double otherwise);

/* The position of its value among `choices`, which end with NULL. The first is the default. */
size_t variables_choice(struct variables *variables, const char *name, const char *const *choices);

/* Follows the setting of `fault`: notes it, and what is done instead. */
void variables_fall_back(struct variables *variables, const char *verb, const char *instead);

void variables_clear(struct variables *variables);

#endif
