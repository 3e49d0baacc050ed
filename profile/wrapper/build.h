/* Adds the hooks and the runtime to a compiler's command line. */
#ifndef PROFILE_WRAPPER_BUILD_H
#define PROFILE_WRAPPER_BUILD_H

#include "profile/select/selection.h"
#include "profile/wrapper/compiler.h"
#include "profile/wrapper/invocation.h"

/* Starts zeroed. */
struct build {
    struct strlist compiler;
    struct invocation invocation;
    struct selection selection;
    bool cplusplus, mpi;
    bool without_mpi;        /* no MPI call is to be measured */
    bool phases, parameters; /* the kind of profile */
    bool openmp;             /* it is turned on, if the flag is known */
    bool tracks_io, tracks_memory;
    bool link_only;                         /* no hooks */
    bool with_headers;                      /* functions in the user's headers get hooks too */
    bool with_inlined;                      /* the hooks go in before inlining */
    const char *compile_flags, *link_flags; /* further words; may be NULL */
    const char *temporary_folder;           /* may be NULL */
    enum compiler_kind kind;                /* once build_command() has needed it */
    char *support_object;                   /* a temporary file, once it is made */
};

/* These add the flags that find TAU.h, and those that link the runtime. */
int build_add_includes(const struct build *build, struct strlist *command, struct error *err);
int build_add_libraries(const struct build *build, struct strlist *command, struct error *err);

/* Adds libTAU-mpi and its like. Each must precede what it wraps, and is harmless without it. */
void build_add_entries(const struct build *build, struct strlist *command);

/* The whole command. With `only_to_show`, it makes no temporary file. */
int build_command(struct build *build, bool only_to_show, struct strlist *command,
                  struct error *err);

/*
 * After the command has succeeded: new object files get the selection's routine lists, and a linked
 * file loses the hooks that are not wanted.
 */
int build_finish(struct build *build, struct error *err);

/* Also removes the temporary file. */
void build_clear(struct build *build);

#endif
