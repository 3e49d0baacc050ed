#include "perfctr/perfscope/gnuplot.h"

#include "base/output.h"
#include "launch/helper.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20 };

int gnuplot_start(struct gnuplot *gnuplot, int output, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return error_system(err, errno, "cannot start gnuplot");
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
    FILE *commands = fdopen(ends[1], "w");
    char *argv[] = {"gnuplot", "--default-settings", NULL};
    const int streams[] = {ends[0], output, HELPER_OURS};
    int failure = commands ? helper_start(&gnuplot->pid, argv, streams, true) : errno;
    close(ends[0]);
    if (!failure) {
        gnuplot->commands = commands;
        return 0;
    }
    if (commands)
        fclose(commands);
    else
        close(ends[1]);
    if (failure == ENOENT)
        return error_set(err,
                         "gnuplot is needed: install the package gnuplot (on Debian and Ubuntu "
                         "gnuplot-x11, or gnuplot-nox)");
    return error_system(err, failure, "cannot start gnuplot");
}

bool gnuplot_is_busy(const struct gnuplot *gnuplot)
{
    int unread = 0;
    ioctl(fileno(gnuplot->commands), FIONREAD, &unread);
    return unread > 0;
}

int gnuplot_finish(struct gnuplot *gnuplot, struct error *err)
{
    if (!gnuplot->commands)
        return 0;
    fclose(gnuplot->commands);
    gnuplot->commands = NULL;
    return helper_wait(gnuplot->pid) <= 0 ? 0 : error_set(err, "gnuplot failed");
}

int gnuplot_list_terminals(struct strlist *names, struct error *err)
{
    struct gnuplot gnuplot = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return error_system(err, errno, "cannot start gnuplot");
    int status = gnuplot_start(&gnuplot, ends[1], err);
    close(ends[1]);
    if (status == 0) {
        fputs("set print '-'\nprint GPVAL_TERMINALS\n", gnuplot.commands);
        status = gnuplot_finish(&gnuplot, err);
    }
    char text[4096] = "";
    if (status == 0 && read(ends[0], text, sizeof text - 1) > 0)
        strlist_split(names, text, " \n");
    close(ends[0]);
    return status;
}

const char *gnuplot_image_terminal(const char *path, const struct strlist *names, struct error *err)
{
    if (strcasecmp(output_suffix(path), "svg") == 0)
        return "svg";
    if (strcasecmp(output_suffix(path), "png") != 0)
        return error_null(err, "the name must end in .png or .svg");
    if (strlist_find(names, "pngcairo") >= 0)
        return "pngcairo";
    if (strlist_find(names, "png") >= 0)
        return "png";
    return error_null(err, "this gnuplot cannot write PNG; use a name that ends in .svg");
}

/* Between single quotes gnuplot interprets nothing, not even a backquote. */
void gnuplot_write_quoted(FILE *out, const char *prefix, const char *text)
{
    fprintf(out, "'%s", prefix);
    for (; *text; text++) {
        if (*text == '\'')
            putc('\'', out);
        putc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
    putc('\'', out);
}

void gnuplot_write_setting(FILE *out, const char *name, const char *text)
{
    fprintf(out, "set %s ", name);
    gnuplot_write_quoted(out, "", text);
    fputs(" noenhanced\n", out);
}
