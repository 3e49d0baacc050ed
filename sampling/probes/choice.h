/* The routines of a program and its libraries that the rules choose. */
#ifndef SAMPLING_PROBES_CHOICE_H
#define SAMPLING_PROBES_CHOICE_H

#include "base/keyset.h"
#include "base/strlist.h"
#include "sampling/spaces.h"
#include "symbols/object.h"

enum { CHOICE_MOST_ROUTINES = 20000 };

struct module {
    char *path; /* without links, as the kernel reports it */
    struct object *object;
};

/* A chosen routine, or a piece that the compiler split off one. */
struct chosen_routine {
    size_t module;
    const struct routine *routine;
};

/* Starts zeroed. The first module is the program; the others hold targets. */
struct choice {
    struct module *modules;
    size_t module_count;
    struct chosen_routine *targets;
    size_t target_count;
    struct keyset addresses; /* numbers the targets, by module and address */
};

/* Without rules it takes all of the program's routines. A rule that matches nothing is an error. */
int choice_make(struct choice *choice, const char *program, const struct strlist *rules,
                struct error *err);

/* The number of the target that starts at this address, or -1. */
long choice_find(const struct choice *choice, size_t module, uint64_t address);

/* Gives each module its own number as a file of `spaces`, which must have none yet. */
int choice_number_files(const struct choice *choice, struct spaces *spaces, struct error *err);

/* After that: reduces a stack to the chosen routines, and returns how many frames are left. */
size_t choice_keep(const struct choice *choice, struct site *frames, size_t count);

void choice_clear(struct choice *choice);

#endif
