/* A gnuplot process that takes commands through a pipe. */
#ifndef PERFCTR_PERFSCOPE_GNUPLOT_H
#define PERFCTR_PERFSCOPE_GNUPLOT_H

#include "base/strlist.h"

#include <stdio.h>
#include <sys/types.h>

/* Starts zeroed. */
struct gnuplot {
    pid_t pid;
    FILE *commands;
};

/* Adds the names of the terminals that it has. Says what to install if it is missing. */
int gnuplot_list_terminals(struct strlist *names, struct error *err);

/* Which of those terminals writes the file, by its suffix: .png or .svg. */
const char *gnuplot_image_terminal(const char *path, const struct strlist *names,
                                   struct error *err);

/* It writes to the descriptor `output`. Keys such as Ctrl-C do not reach it. */
int gnuplot_start(struct gnuplot *gnuplot, int output, struct error *err);

/* Whether it has yet to read commands, so that more of them might block. */
bool gnuplot_is_busy(const struct gnuplot *gnuplot);

/* Waits until it has carried out all commands, and fails if it did. */
int gnuplot_finish(struct gnuplot *gnuplot, struct error *err);

/* A string in which gnuplot interprets nothing. `prefix` is our own text. */
void gnuplot_write_quoted(FILE *out, const char *prefix, const char *text);

/* The command that sets a label, such as "title", to a user's text. */
void gnuplot_write_setting(FILE *out, const char *name, const char *text);

#endif
