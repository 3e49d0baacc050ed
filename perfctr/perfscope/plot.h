/* One group's curves over time, in bounded memory, and the gnuplot commands that draw them. */
#ifndef PERFCTR_PERFSCOPE_PLOT_H
#define PERFCTR_PERFSCOPE_PLOT_H

#include "perfctr/perfscope/choice.h"

/* Beyond this many points, neighbours are averaged. */
enum { PLOT_MOST_POINTS = 1024 };

/* One series in one place. */
struct plotted_curve {
    size_t series, place;
    enum axis axis;
};

struct plot {
    const struct result *result;
    int32_t group;
    double range; /* the seconds that it looks back; 0 for all */
    struct plotted_curve *curves;
    size_t curve_count;
    double *latest; /* each curve's last value; NaN if it has none */

    double *points; /* rows of a time and a value for each curve */
    size_t point_count;
    size_t stride, newest_weight; /* the samples in a full point, and in the newest */
};

/* Fill in the first three fields, and call this once the result's rank has its places. */
int plot_init(struct plot *plot, const struct strlist *wanted, struct error *err);

/* Takes a zeroed one. */
void plot_clear(struct plot *plot);

/* Takes a sample of its group. */
int plot_add(struct plot *plot, const struct result_interval *interval, struct error *err);

/* Whether any curve has a value. */
bool plot_has_values(const struct plot *plot);

/* The data block that plot_write_commands() refers to. It must stand outside a multiplot. */
void plot_write_data(const struct plot *plot, FILE *out);

enum plot_medium { PLOT_IMAGE, PLOT_TEXT };

void plot_write_commands(const struct plot *plot, enum plot_medium medium, FILE *out);

#endif
