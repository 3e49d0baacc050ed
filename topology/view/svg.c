/*
 * A picture of the machine. Cores wrap into rows, each under its caches, so that a larger machine
 * makes a longer page and never a smaller font.
 */
#include "base/array.h"
#include "base/escape.h"
#include "topology/view/cpu_run.h"
#include "topology/view/figures.h"
#include "topology/view/view.h"

enum {
    LEAST_COLUMNS = 10, /* room for the captions */
    MOST_COLUMNS = 16,
    COLUMN = 76,
    GAP = 4,
    MARGIN = 12,
    BAR = 18,
    LINE = 22,
    BASELINE = 13,
    CPU_WIDTH = 32, /* two to a line in a core's box */
};

static const char STYLE[] = "text{font:12px sans-serif;fill:#1c2430}"
                            ".title{font-weight:bold;font-size:14px}"
                            ".label{text-anchor:middle;font-size:11px}"
                            ".cpu{text-anchor:middle;font-weight:bold}"
                            ".barred{text-anchor:middle;fill:#6b7280;text-decoration:line-through}"
                            "rect{stroke:#7b8696;stroke-width:.6}";
static const char *const CACHE_COLOURS[] = {"#fdf6dd", "#fbe9bd", "#f7d594"};
static const char *const KIND_COLOURS[] = {"#cfe3fa", "#cdeccf", "#e6d6f5", "#f9d3d3", "#c9eef0"};

struct picture {
    const struct topology *topology;
    int columns;
    int y; /* where the next thing goes */
    FILE *out;
};

static void draw_box(FILE *out, int x, int y, int width, int height, const char *colour)
{
    fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" fill=\"%s\"/>\n", x,
            y, width, height, colour);
}

static void open_text(FILE *out, const char *style, int x, int top)
{
    fprintf(out, "<text class=\"%s\" x=\"%d\" y=\"%d\">", style, x, top + BASELINE);
}

static void open_caption(struct picture *picture, const char *style, int x)
{
    open_text(picture->out, style, x, picture->y);
    picture->y += LINE;
}

static void close_caption_with_cpus(FILE *out, const char *words, const struct cpulist *cpus)
{
    char text[CPULIST_BRIEF_SIZE];
    fprintf(out, " \u00b7 %s %s</text>\n", words, cpulist_brief(cpus, text));
}

static const char *kind_colour(int kind)
{
    return KIND_COLOURS[kind < 0 ? 0 : kind % ARRAY_LENGTH(KIND_COLOURS)];
}

static int left_edge(struct cpu_run row, struct cpu_run part)
{
    return 2 * MARGIN + (part.first->core - row.first->core) * COLUMN;
}

static void draw_caches(struct picture *picture, struct cpu_run row, int level)
{
    const struct cache *cache;
    char size[FIGURE_SIZE];
    for (struct cpu_run part = {0}; run_next_cache(picture->topology, row, level, &part, &cache);) {
        if (!cache)
            continue;
        int x = left_edge(row, part), width = run_cores(part) * COLUMN - GAP;
        draw_box(picture->out, x, picture->y, width, BAR,
                 CACHE_COLOURS[(level - 1) % ARRAY_LENGTH(CACHE_COLOURS)]);
        open_text(picture->out, "label", x + width / 2, picture->y);
        if (cache->cpus.ids[0] == part.first->id)
            fprintf(picture->out, "L%d %s</text>\n", level, figure_cache_size(cache->size, size));
        else
            fprintf(picture->out, "same L%d</text>\n", level);
    }
    picture->y += BAR + GAP / 2;
}

static void draw_cores(struct picture *picture, struct cpu_run row)
{
    int height = ((int)topology_threads_per_core(picture->topology) + 1) / 2 * BAR + 2 * GAP;
    for (struct cpu_run core = {0}; run_next(row, RUN_CORE, &core);) {
        int x = left_edge(row, core), middle = x + (COLUMN - GAP) / 2;
        draw_box(picture->out, x, picture->y, COLUMN - GAP, height, kind_colour(core.first->kind));
        for (const struct cpu *cpu = core.first; cpu < core.end; cpu++) {
            int side = cpu->thread % 2 ? 1 : cpu + 1 < core.end ? -1 : 0;
            open_text(picture->out, cpu->available ? "cpu" : "barred",
                      middle + side * CPU_WIDTH / 2, picture->y + GAP + cpu->thread / 2 * BAR);
            fprintf(picture->out, "%d</text>\n", cpu->id);
        }
    }
    picture->y += height + MARGIN;
}

/* As many whole last-level caches as fit, or else an even share of the cores. */
static struct cpu_run first_row(struct cpu_run rest)
{
    struct cpu_run row = {rest.first, rest.first}, llc = {0};
    while (run_next(rest, RUN_LLC, &llc) &&
           run_cores((struct cpu_run){row.first, llc.end}) <= MOST_COLUMNS)
        row.end = llc.end;
    if (row.end > row.first)
        return row;
    int rows = (run_cores(llc) + MOST_COLUMNS - 1) / MOST_COLUMNS;
    int cores = (run_cores(llc) + rows - 1) / rows;
    while (row.end < llc.end && row.end->core < row.first->core + cores)
        row.end++;
    return row;
}

static void draw_node_caption(struct picture *picture, const struct numa_node *node, int x)
{
    FILE *out = picture->out;
    open_caption(picture, "caption", x);
    if (node->domain >= 0)
        fprintf(out, "M%d \u00b7 ", node->domain);
    fprintf(out, "NUMA node %d ", node->id);
    escape_xml(out, node->kind ? node->kind : "");
    if (node->size)
        fprintf(out, " \u00b7 %.1f GB", (double)node->size / MEGABYTE / 1024);
    close_caption_with_cpus(out, node->domain < 0 ? "memory only, near CPUs" : "CPUs", &node->cpus);
}

static void draw_socket(struct picture *picture, struct cpu_run socket)
{
    int top = picture->y;
    picture->y += 2 * GAP;
    open_caption(picture, "title", 2 * MARGIN);
    fprintf(picture->out, "Socket %d \u00b7 %d core%s</text>\n", socket.first->socket,
            run_cores(socket), run_cores(socket) == 1 ? "" : "s");
    for (struct cpu_run rest = {0}; run_next(socket, RUN_NUMA, &rest);) {
        const struct numa_node *node = topology_node(picture->topology, rest.first->id);
        if (node)
            draw_node_caption(picture, node, 2 * MARGIN);
        while (rest.first < rest.end) {
            struct cpu_run row = first_row(rest);
            for (int level = run_cache_levels(picture->topology); level > 0; level--)
                draw_caches(picture, row, level);
            draw_cores(picture, row);
            rest.first = row.end;
        }
    }
    draw_box(picture->out, MARGIN, top, picture->columns * COLUMN - GAP + 2 * MARGIN,
             picture->y - top, "none");
    picture->y += MARGIN;
}

static void draw_kind(struct picture *picture, int index)
{
    const struct core_kind *kind = &picture->topology->kinds[index];
    draw_box(picture->out, MARGIN, picture->y, BAR, BAR, kind_colour(index));
    open_caption(picture, "caption", MARGIN + LINE + GAP);
    fprintf(picture->out, "Core kind %d ", index);
    escape_xml(picture->out, kind->name ? kind->name : "");
    if (kind->max_mhz)
        fprintf(picture->out, " \u00b7 up to %.2f GHz", kind->max_mhz / 1e3);
    fputs("</text>\n", picture->out);
}

static void draw_device(struct picture *picture, size_t index)
{
    const struct device *device = &picture->topology->devices[index];
    open_caption(picture, "caption", MARGIN);
    if (device->is_gpu)
        fprintf(picture->out, "G%zu \u00b7 GPU %s \u00b7 ", index, device->bus_id);
    else
        fprintf(picture->out, "Network card %s \u00b7 ", device->bus_id);
    escape_xml(picture->out, device->name);
    close_caption_with_cpus(picture->out, "near CPUs", &device->cpus);
}

static void draw_machine(struct picture *picture)
{
    const struct topology *topology = picture->topology;
    open_caption(picture, "title", MARGIN);
    escape_xml(picture->out, topology->cpu_name);
    fprintf(picture->out, " \u00b7 %zu cores \u00b7 %zu CPUs", topology->core_count,
            topology->cpu_count);
    if (topology->available_count < topology->cpu_count)
        fprintf(picture->out, ", %zu of them allowed", topology->available_count);
    fputs("</text>\n", picture->out);
    for (struct cpu_run socket = {0}; run_next(run_machine(topology), RUN_SOCKET, &socket);)
        draw_socket(picture, socket);
    for (size_t i = 0; i < topology->kind_count; i++)
        draw_kind(picture, (int)i);
    for (size_t i = 0; i < topology->node_count; i++)
        if (topology->nodes[i].domain < 0)
            draw_node_caption(picture, &topology->nodes[i], MARGIN);
    for (size_t i = 0; i < topology->device_count; i++)
        draw_device(picture, i);
}

int machine_write_svg(const struct machine_view *view, FILE *out, struct error *err)
{
    SCOPED_FREE char *body = NULL;
    size_t size;
    int cores = (int)figure_cores_per_socket(view->topology);
    int columns = cores < LEAST_COLUMNS  ? LEAST_COLUMNS
                  : cores < MOST_COLUMNS ? cores
                                         : MOST_COLUMNS;
    /* The page's height is known only after drawing. */
    struct picture picture = {view->topology, columns, MARGIN, open_memstream(&body, &size)};
    if (!picture.out)
        return error_no_memory(err);
    draw_machine(&picture);
    if (fclose(picture.out) != 0)
        return error_no_memory(err);
    int width = columns * COLUMN - GAP + 4 * MARGIN;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\">\n<style>%s</style>\n"
            "<path d=\"M0 0H%dV%dH0z\" fill=\"white\"/>\n%s</svg>\n",
            width, picture.y, width, picture.y, STYLE, width, picture.y, body);
    return 0;
}
