/* What every command does alike: help, version, notes and errors. Only commands use this. */
#ifndef BASE_COMMAND_H
#define BASE_COMMAND_H

#include "base/error.h"
#include "base/options.h"
#include "base/strlist.h"

/* The release of LIKWID whose interface the commands and the library follow. */
#define INTERFACE_VERSION_MAJOR 5
#define INTERFACE_VERSION_MINOR 5
#define INTERFACE_VERSION_BUGFIX 1

/* The man page and the shell completion are made from the help that this gives. */
struct command {
    const char *name;
    const char *usage;   /* what follows the name; one form to a line */
    const char *summary; /* a first sentence on a line of its own, then any paragraphs */
    const struct option_spec *options;
    const char *examples;   /* command lines, each followed by an indented line that explains it */
    bool needs_arguments;   /* without any, it shows the help */
    bool operands_anywhere; /* it starts no program, so options may follow operands */
    const struct option_spec *shared_options; /* listed after `options`; may be NULL */
};

/*
 * Parses the command line and returns the operands, which end with NULL. Exits after -h, --help,
 * -v or --version (unless the command has its own use for that name), and after a usage error.
 */
char **command_start(const struct command *command, int argc, char **argv);

/* Writes "NAME: text" on stderr. */
void command_note(const char *format, ...) PRINTF_LIKE(1);

/* Writes each note so, and empties the list. */
void command_notes(struct strlist *notes);

/* Writes the error so, and returns the exit status of a refusal, 1. */
int command_fail(const struct error *err);

/* Flushes stdout and returns `status`, or 1 with a message if output was lost. */
int command_finish(int status);

#endif
