#include "base/command.h"

#include "config.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 96 };

static void write_lines(const char *text, const char *first, const char *later, const char *name)
{
    for (const char *prefix = first; *text; prefix = later) {
        int length = (int)strcspn(text, "\n");
        printf("%s%s%s%.*s\n", prefix, name, *name ? " " : "", length, text);
        text += length + (text[length] == '\n');
    }
}

static void write_help(const struct command *command, const struct option_spec *options)
{
    write_lines(command->usage, "Usage: ", "  or:  ", command->name);
    write_lines(command->summary, "", "", "");
    puts("\nOptions:");
    options_write_help(options, stdout);
    puts("\nExamples:");
    write_lines(command->examples, "  ", "  ", "");
}

static bool uses_name(const struct option_spec *options, const char *name)
{
    size_t length = strlen(name);
    for (; options->names; options++)
        if (strncmp(options->names, name, length) == 0 && strchr(",", options->names[length]))
            return true;
    return false;
}

char **command_start(const struct command *command, int argc, char **argv)
{
    bool help = command->needs_arguments && argc < 2, version = false;
    struct option_spec options[MOST_OPTIONS + 3] = {0};
    size_t count = 0;
    const struct option_spec *tables[] = {command->options, command->shared_options};
    for (size_t i = 0; i < 2; i++)
        for (const struct option_spec *it = tables[i]; it && it->names && count < MOST_OPTIONS;
             it++)
            options[count++] = *it;
    options[count] = (struct option_spec){"-h, --help", OPTION_FLAG, NULL, &help, "show this help"};
    options[count + 1] =
        (struct option_spec){uses_name(options, "-v") ? "--version" : "-v, --version", OPTION_FLAG,
                             NULL, &version, "show the version"};

    struct error err;
    program_invocation_short_name = (char *)command->name;
    int first_operand = options_parse(options, command->operands_anywhere, argc, argv, &err);
    if (first_operand < 0)
        exit(command_fail(&err));
    if (help)
        write_help(command, options);
    else if (version) /* Scripts read LIKWID's version from a line of this form. */
        printf("%s -- Version %d.%d.%d (commit: %s-%s)\n", command->name, INTERFACE_VERSION_MAJOR,
               INTERFACE_VERSION_MINOR, INTERFACE_VERSION_BUGFIX, PACKAGE, VERSION);
    else
        return argv + first_operand;
    exit(command_finish(EXIT_SUCCESS));
}

void command_note(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    /* Results come first where both streams share a file; one write keeps ranks' lines apart. */
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, length < 0 ? format : text);
    if (length >= 0)
        free(text);
}

void command_notes(struct strlist *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        command_note("%s", notes->items[i]);
    strlist_clear(notes);
}

int command_fail(const struct error *err)
{
    command_note("%s", err->message);
    return EXIT_FAILURE;
}

int command_finish(int status)
{
    int failure = fflush(stdout) ? errno : ferror(stdout) ? EIO : 0;
    if (!failure)
        return status;
    command_note("cannot write to standard output: %s", strerror(failure));
    return status ? status : EXIT_FAILURE;
}
