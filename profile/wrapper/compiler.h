/* Runs the real compiler. No shell is involved. */
#ifndef PROFILE_WRAPPER_COMPILER_H
#define PROFILE_WRAPPER_COMPILER_H

#include "base/strlist.h"

#include <stdio.h>

/* Runs a command to its end, and returns its status as a shell gives it. */
int compiler_run(const struct strlist *command, struct error *err);

enum compiler_kind {
    COMPILER_OTHER,
    COMPILER_CLANG,
    COMPILER_GCC,            /* it can add exit hooks only before inlining */
    COMPILER_GCC_WITH_FRAMES /* also afterwards: from version 9, for x86-64 */
};

/* Asks the compiler, since cc and mpicc can be anything. */
enum compiler_kind compiler_identify(const struct strlist *compiler);

/*
 * Compiles the C code in `source` for the target that `arguments` choose. Returns the name of a
 * temporary file in `folder` (or else in /tmp), which the caller removes and frees.
 */
char *compiler_make_object(const struct strlist *compiler, const struct strlist *arguments,
                           FILE *source, const char *folder, struct error *err);

/* Adds the object file `addition` to `object`, which is removed after a failure. */
int compiler_merge(const struct strlist *compiler, const char *object, const char *addition,
                   struct error *err);

#endif
