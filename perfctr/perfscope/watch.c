#include "perfctr/perfscope/watch.h"

#include "base/command.h"
#include "base/table.h"
#include "perfctr/measure/measure.h"
#include "perfctr/perfscope/canvas.h"
#include "perfctr/tool/console.h"

#include <signal.h>
#include <stdlib.h>

struct watch {
    const struct watch_options *options;
    double interval;
    struct canvas canvas;
    struct plot *plots; /* by group */
    size_t plot_count;
    size_t notes_shown;
    int status;
};

static int begin(struct result *result, void *context, struct error *err)
{
    struct watch *watch = context;
    watch->plots = calloc(result->group_count, sizeof *watch->plots);
    if (!watch->plots)
        return error_no_memory(err);
    watch->plot_count = result->group_count;
    for (size_t i = 0; i < watch->plot_count; i++) {
        watch->plots[i] = (struct plot){result, (int32_t)i, watch->options->range};
        if (plot_init(&watch->plots[i], &watch->options->metrics, err) < 0)
            return -1;
    }
    console_show_notes(&result->notes, &watch->notes_shown);
    return 0;
}

static void dump_values(const struct plot *plot, double time)
{
    printf("%d %.6f", plot->group + 1, time);
    for (size_t i = 0; i < plot->curve_count; i++) {
        char text[TABLE_NUMBER_SIZE];
        table_format_number(text, plot->latest[i]);
        printf(" %s", text);
    }
    putchar('\n');
    fflush(stdout);
}

static int draw_sample(struct watch *watch, struct plot *plot,
                       const struct result_interval *interval, struct error *err)
{
    if (plot_add(plot, interval, err) < 0)
        return -1;
    if (watch->options->dump_values)
        dump_values(plot, interval->end);
    canvas_refresh(&watch->canvas, watch->plots, watch->plot_count);
    return 0;
}

static void take_sample(struct result *result, void *context)
{
    struct watch *watch = context;
    const struct result_interval *interval = result->ranks->intervals;
    struct plot *plot = &watch->plots[interval->group];
    struct error err;
    /* The scrap of an interval at the end would draw a spike. */
    bool is_scrap =
        plot->point_count > 0 && interval->values[ROW_TIME].number < watch->interval / 10;
    if (!is_scrap && draw_sample(watch, plot, interval, &err) < 0)
        watch->status = command_fail(&err);
    result_drop_intervals(result->ranks);
}

static void end(struct result *result, void *context)
{
    struct watch *watch = context;
    struct error err;
    int outcome = canvas_complete(&watch->canvas, watch->plots, watch->plot_count, &err);
    console_show_notes(&result->notes, &watch->notes_shown);
    if (outcome < 0)
        watch->status = command_fail(&err);
}

static void wait_for_interruption(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    command_note("the command has ended; Ctrl-C closes the plot");
    sigwait(&signals, &(int){0});
}

static int open_canvas(struct watch *watch, struct error *err)
{
    const struct watch_options *options = watch->options;
    watch->canvas.screen = options->screen;
    SCOPED_FREE char *path = options->file ? output_expand(options->file) : NULL;
    if (options->file && !path)
        return error_no_memory(err);
    return canvas_open(&watch->canvas, path, options->dump_commands, err);
}

int watch_measure(struct measure_request request, const struct watch_options *options,
                  struct result *result)
{
    enum { KILLED = 128 };
    struct watch watch = {options, request.interval};
    struct error err;
    int status = EXIT_FAILURE;
    request.observer = (struct measure_observer){begin, take_sample, end, &watch};
    if (open_canvas(&watch, &err) < 0 || measure(&request, result, &status, &err) < 0)
        command_fail(&err);
    else if (watch.canvas.kind == CANVAS_WINDOWS && request.command && !watch.status &&
             status != KILLED + SIGINT && status != KILLED + SIGTERM)
        wait_for_interruption();
    canvas_close(&watch.canvas);
    for (size_t i = 0; i < watch.plot_count; i++)
        plot_clear(&watch.plots[i]);
    free(watch.plots);
    return status ? status : watch.status;
}
