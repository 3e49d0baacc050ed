#include "perfctr/perfscope/canvas.h"

#include "base/clock.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define SHORTEST_FRAME_SECONDS 0.2

enum {
    IMAGE_WIDTH = 1000,
    IMAGE_HEIGHT = 500, /* for each plot */
    TEXT_COLUMNS = 80,
    TEXT_ROWS = 24,
    OUTPUT_ROWS = 4, /* of the terminal, left for the command */
};

static const char *first_available(const struct strlist *drivers, const char *const *candidates)
{
    while (*candidates && strlist_find(drivers, *candidates) < 0)
        candidates++;
    return *candidates;
}

static int choose_file(struct canvas *canvas, const char *path, const struct strlist *drivers,
                       struct error *err)
{
    canvas->kind = CANVAS_FILE;
    canvas->driver = gnuplot_image_terminal(path, drivers, err);
    if (!canvas->driver)
        return error_context(err, "-o %s", path);
    return output_open(&canvas->file, path, err);
}

/* DISPLAY often outlives its server, as in tmux. Where gnuplot has windows, Xlib is installed. */
static bool has_display(void)
{
    void *xlib = dlopen("libX11.so.6", RTLD_LAZY);
    if (!xlib)
        return false;
    void *(*open_display)(const char *) = dlsym(xlib, "XOpenDisplay");
    int (*close_display)(void *) = dlsym(xlib, "XCloseDisplay");
    void *display = open_display(NULL);
    if (display)
        close_display(display);
    return display != NULL;
}

static void choose_screen(struct canvas *canvas, const struct strlist *drivers)
{
    if (canvas->screen.names_display && has_display())
        canvas->driver = first_available(drivers, (const char *[]){"x11", "qt", "wxt", NULL});
    if (canvas->driver)
        canvas->kind = CANVAS_WINDOWS;
    else
        canvas->kind = isatty(STDOUT_FILENO) ? CANVAS_TERMINAL : CANVAS_TEXT;
}

int canvas_open(struct canvas *canvas, const char *path, bool commands_only, struct error *err)
{
    if (commands_only) {
        canvas->kind = CANVAS_COMMANDS;
        return path ? error_set(err, "-p and -o cannot be combined") : 0;
    }
    SCOPED(strlist_clear) struct strlist drivers = {0};
    if (gnuplot_list_terminals(&drivers, err) < 0)
        return error_context(err, "likwid-perfctr -t gives the numbers, but for a plot");
    if (path && choose_file(canvas, path, &drivers, err) < 0)
        return -1;
    if (!path)
        choose_screen(canvas, &drivers);
    return gnuplot_start(&canvas->gnuplot, path ? fileno(canvas->file.stream) : STDOUT_FILENO, err);
}

static size_t count_drawable(const struct plot *plots, size_t count)
{
    size_t drawable = 0;
    for (size_t i = 0; i < count; i++)
        drawable += plot_has_values(&plots[i]);
    return drawable;
}

static void draw_windows(const struct canvas *canvas, const struct plot *plots, size_t count)
{
    FILE *out = canvas->gnuplot.commands;
    for (size_t i = 0; i < count; i++) {
        if (!plot_has_values(&plots[i]))
            continue;
        fprintf(out, "set terminal %s %zu title 'likwid-perfscope' noraise\nset grid\n",
                canvas->driver, i);
        plot_write_data(&plots[i], out);
        plot_write_commands(&plots[i], PLOT_IMAGE, out);
    }
}

static void draw_stacked(const struct plot *plots, size_t count, enum plot_medium medium, FILE *out)
{
    for (size_t i = 0; i < count; i++)
        plot_write_data(&plots[i], out);
    fprintf(out, "set multiplot layout %zu,1\n", count_drawable(plots, count));
    for (size_t i = 0; i < count; i++)
        if (plot_has_values(&plots[i]))
            plot_write_commands(&plots[i], medium, out);
    fputs("unset multiplot\n", out);
}

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define SCROLL_EVERYWHERE SAVE_CURSOR "\033[r" RESTORE_CURSOR

/* Only the top rows scroll: what leaves any other region is missing from the terminal's history. */
static void reserve_rows(struct canvas *canvas, int rows)
{
    fputs(SCROLL_EVERYWHERE "\033[J", stdout);
    for (int row = 0; row < rows; row++)
        fputs("\033D", stdout); /* down, in the same column */
    printf("\033[%dA" SAVE_CURSOR "\033[1;%dr" RESTORE_CURSOR, rows, OUTPUT_ROWS);
    fflush(stdout);
    canvas->reserved_rows = rows;
}

static void release_terminal(struct canvas *canvas)
{
    if (canvas->reserved_rows > 0) {
        printf("\033[r\033[%dH", OUTPUT_ROWS + canvas->reserved_rows);
        fflush(stdout);
    }
    canvas->reserved_rows = 0;
}

static void draw_in_terminal(struct canvas *canvas, const struct plot *plots, size_t count)
{
    FILE *out = canvas->gnuplot.commands;
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0 || size.ws_row < 3 * OUTPUT_ROWS)
        size = (struct winsize){TEXT_ROWS, TEXT_COLUMNS};
    int rows = size.ws_row - OUTPUT_ROWS;
    if (rows != canvas->reserved_rows)
        reserve_rows(canvas, rows);
    /* Each print ends a line: hence the first row is spare, and the cursor goes up at the end. */
    fprintf(out, "set terminal dumb nofeed size %d,%d %s\nset print '-'\n", size.ws_col - 1,
            rows - 2, canvas->screen.no_colour ? "mono" : "ansi");
    fprintf(out, "print '" SAVE_CURSOR "\033[%dH\033[J'\n", OUTPUT_ROWS + 1);
    draw_stacked(plots, count, PLOT_TEXT, out);
    fputs("print '" RESTORE_CURSOR "\033[A'\n", out);
}

static void draw(struct canvas *canvas, const struct plot *plots, size_t count)
{
    FILE *out = canvas->kind == CANVAS_COMMANDS ? stdout : canvas->gnuplot.commands;
    size_t drawable = count_drawable(plots, count);
    if (drawable == 0)
        return;
    switch (canvas->kind) {
    case CANVAS_WINDOWS:
        draw_windows(canvas, plots, count);
        break;
    case CANVAS_TERMINAL:
        draw_in_terminal(canvas, plots, count);
        break;
    case CANVAS_TEXT:
        fprintf(out, "set terminal dumb nofeed size %d,%zu\n", TEXT_COLUMNS, TEXT_ROWS * drawable);
        draw_stacked(plots, count, PLOT_TEXT, out);
        break;
    case CANVAS_FILE:
        fprintf(out, "set terminal %s size %d,%zu background 'white'\nset grid\n", canvas->driver,
                IMAGE_WIDTH, IMAGE_HEIGHT * drawable);
        /* fall through */
    case CANVAS_COMMANDS:
        draw_stacked(plots, count, PLOT_IMAGE, out);
    }
    fflush(out);
    canvas->drawn_at = clock_seconds();
}

void canvas_refresh(struct canvas *canvas, const struct plot *plots, size_t count)
{
    if (canvas->kind != CANVAS_TEXT && canvas->kind != CANVAS_FILE &&
        clock_seconds() - canvas->drawn_at >= SHORTEST_FRAME_SECONDS &&
        (canvas->kind == CANVAS_COMMANDS || !gnuplot_is_busy(&canvas->gnuplot)))
        draw(canvas, plots, count);
}

int canvas_complete(struct canvas *canvas, const struct plot *plots, size_t count,
                    struct error *err)
{
    if (count_drawable(plots, count) == 0)
        return error_set(err, "there is nothing to plot, as none of the metrics was measured");
    draw(canvas, plots, count);
    if (canvas->kind == CANVAS_WINDOWS)
        return 0;
    int status = gnuplot_finish(&canvas->gnuplot, err);
    release_terminal(canvas);
    return status == 0 && canvas->kind == CANVAS_FILE ? output_commit(&canvas->file, err) : status;
}

void canvas_close(struct canvas *canvas)
{
    struct error ignored;
    gnuplot_finish(&canvas->gnuplot, &ignored);
    release_terminal(canvas);
    output_discard(&canvas->file);
}
