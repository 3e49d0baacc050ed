#include "base/command.h"
#include "base/output.h"
#include "launch/helper.h"
#include "report/command/request.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **read_command_line(struct report_request *request, int argc, char **argv)
{
    static const char export[] = "use likwid-report DIR -o FILE.csv";
    const struct option_spec options[] = {
        {"-o, --output", OPTION_TEXT, "FILE", &request->destination.output,
         "write the report there, not to paraprof.html"},
        {"--source", OPTION_FLAG, NULL, &request->with_source, "embed the source"},
        {"--text", OPTION_REFUSED, NULL, NULL, export},
        {"--writecomm", OPTION_REFUSED, NULL, NULL, "the report shows the communication matrix"},
        {"--pack", OPTION_REFUSED, NULL, NULL, "the report is one file already"},
        {"--dump", OPTION_REFUSED, NULL, NULL, "pprof and likwid-report read a .ppk as it is"},
        {0},
    };
    const struct command command = {
        .name = "paraprof",
        .usage = "[OPTION]... [DIR | FILE]",
        .summary =
            "Show a profile in the browser.\n\n"
            "Writes the report of likwid-report for the profiles in DIR, a tauprofile.xml\n"
            "or a .ppk, and opens it where there is a display. DIR defaults to $PROFILEDIR,\n"
            "then to the current folder. $BROWSER names the program that opens it; the\n"
            "default is xdg-open.",
        .options = options,
        .examples = "paraprof profiles/run1\n    Write paraprof.html and open it.",
        .operands_anywhere = true,
    };
    return command_start(&command, argc, argv);
}

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* The browser outlives this command, so it must not hold on to the terminal or a pipe. */
static int start_browser(char *browser, char *path)
{
    pid_t child;
    const int streams[] = {HELPER_NOTHING, HELPER_NOTHING, HELPER_NOTHING};
    return helper_start(&child, (char *[]){browser, path, NULL}, streams, false);
}

static void open_report(const char *name)
{
    char path[PATH_MAX];
    char *browser = (char *)setting("BROWSER", "xdg-open");
    if (!setting("DISPLAY", NULL) && !setting("WAYLAND_DISPLAY", NULL)) {
        command_note("there is no display: copy the file to your own machine and open it there");
        return;
    }
    int failure = realpath(name, path) ? start_browser(browser, path) : errno;
    if (failure)
        command_note("cannot start %s (%s): open the file in a browser", browser,
                     strerror(failure));
}

int main(int argc, char **argv)
{
    struct report_request request = {.destination.output = "paraprof.html"};
    struct strlist notes = {0};
    struct error err;
    char *usual[] = {(char *)setting("PROFILEDIR", "."), NULL};
    request.paths = read_command_line(&request, argc, argv);
    if (!request.paths[0])
        request.paths = usual;

    const char *output = request.destination.output;
    int status = strcasecmp(output_suffix(output), "html") == 0
                     ? request_report(&request, &notes, &err)
                     : error_set(&err, "%s must end in .html", output);
    command_notes(&notes);
    if (status < 0)
        return command_fail(&err);
    printf("Wrote %s\n", output);
    open_report(output);
    return command_finish(EXIT_SUCCESS);
}
