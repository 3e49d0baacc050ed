/* Where the plots appear: windows, the terminal, a file, or stdout as gnuplot's commands. */
#ifndef PERFCTR_PERFSCOPE_CANVAS_H
#define PERFCTR_PERFSCOPE_CANVAS_H

#include "base/output.h"
#include "perfctr/perfscope/gnuplot.h"
#include "perfctr/perfscope/plot.h"

enum canvas_kind {
    CANVAS_WINDOWS,
    CANVAS_TERMINAL, /* redrawn in place, above the command's output */
    CANVAS_TEXT,     /* drawn once, on a stdout that is no terminal */
    CANVAS_FILE,
    CANVAS_COMMANDS,
};

/* What the environment says: DISPLAY and NO_COLOR are set. */
struct screen {
    bool names_display, no_colour;
};

/* Starts zeroed, but for `screen`. */
struct canvas {
    struct screen screen;
    enum canvas_kind kind;
    const char *driver; /* gnuplot's terminal */
    struct gnuplot gnuplot;
    struct output file;
    double drawn_at;
    int reserved_rows; /* of the terminal */
};

/* Before the job. With `path`, a .png or .svg file, the plots go there. */
int canvas_open(struct canvas *canvas, const char *path, bool commands_only, struct error *err);

/* Shows the plots as they are now, unless that would hold up the measurement. */
void canvas_refresh(struct canvas *canvas, const struct plot *plots, size_t count);

/* Shows the complete plots. Fails if there is nothing to show, or the file cannot be written. */
int canvas_complete(struct canvas *canvas, const struct plot *plots, size_t count,
                    struct error *err);

/* Windows close. */
void canvas_close(struct canvas *canvas);

#endif
