/* Each socket in ASCII: a row of boxes for its cores, and one for each cache level. */
#include "topology/view/cpu_run.h"
#include "topology/view/figures.h"
#include "topology/view/view.h"

#include <string.h>

enum {
    LEAST_WIDTH = 8,
    BOX_MARGIN = 3, /* two edges, and the blank between boxes */
    CORE_LEVEL = 0,
};

struct drawing {
    const struct topology *topology;
    int width; /* inside one core's box */
    FILE *out;
};

static void repeat(FILE *out, char character, int count)
{
    for (; count > 0; count--)
        putc(character, out);
}

static int core_label_length(struct cpu_run core)
{
    int length = -1;
    for (const struct cpu *cpu = core.first; cpu < core.end; cpu++)
        length += snprintf(NULL, 0, " %d", cpu->id);
    return length;
}

static int box_width(const struct topology *topology)
{
    char size[FIGURE_SIZE];
    int longest = LEAST_WIDTH - 2;
    for (struct cpu_run core = {0}; run_next(run_machine(topology), RUN_CORE, &core);)
        if (core_label_length(core) > longest)
            longest = core_label_length(core);
    for (size_t i = 0; i < topology->cache_count; i++) {
        int length = (int)strlen(figure_cache_size(topology->caches[i].size, size));
        longest = length > longest ? length : longest;
    }
    return longest + 2;
}

static void write_edge(FILE *out, int width)
{
    putc('+', out);
    repeat(out, '-', width);
    putc('+', out);
}

static void write_core_label(FILE *out, struct cpu_run core, int width)
{
    int spare = width - core_label_length(core);
    fprintf(out, "|%*s", spare / 2, "");
    for (const struct cpu *cpu = core.first; cpu < core.end; cpu++)
        fprintf(out, "%s%d", cpu == core.first ? "" : " ", cpu->id);
    fprintf(out, "%*s|", spare - spare / 2, "");
}

static void write_cache_label(FILE *out, const struct cache *cache, int width)
{
    char size[FIGURE_SIZE];
    int after = (width - (int)strlen(figure_cache_size(cache->size, size))) / 2;
    fprintf(out, "|%*s%*s|", width - after, size, after, "");
}

static void write_line(const struct drawing *drawing, struct cpu_run socket, int level,
                       bool is_edge)
{
    const struct cache *cache = NULL;
    FILE *out = drawing->out;
    fputs("| ", out);
    for (struct cpu_run box = {0};
         level == CORE_LEVEL ? run_next(socket, RUN_CORE, &box)
                             : run_next_cache(drawing->topology, socket, level, &box, &cache);) {
        int width = run_cores(box) * (drawing->width + BOX_MARGIN) - BOX_MARGIN;
        if (level != CORE_LEVEL && !cache)
            repeat(out, ' ', width + 2);
        else if (is_edge)
            write_edge(out, width);
        else if (cache)
            write_cache_label(out, cache, width);
        else
            write_core_label(out, box, width);
        putc(' ', out);
    }
    fputs("|\n", out);
}

void machine_write_drawing(const struct topology *topology, FILE *out)
{
    const struct drawing drawing = {topology, box_width(topology), out};
    for (struct cpu_run socket = {0}; run_next(run_machine(topology), RUN_SOCKET, &socket);) {
        int frame = run_cores(socket) * (drawing.width + BOX_MARGIN) + 1;
        fprintf(out, "Socket %d:\n", socket.first->socket);
        write_edge(out, frame);
        putc('\n', out);
        for (int level = CORE_LEVEL; level <= run_cache_levels(topology); level++)
            for (int line = 0; line < 3; line++)
                write_line(&drawing, socket, level, line != 1);
        write_edge(out, frame);
        putc('\n', out);
    }
}
