/* LIKWID's XML has names and units of its own. An element whose value is not known is left out. */
#include "base/escape.h"
#include "topology/readings.h"
#include "topology/view/figures.h"
#include "topology/view/view.h"

#include <inttypes.h>

static void write_text(FILE *out, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(out, "<%s>", name);
    escape_xml(out, text);
    fprintf(out, "</%s>\n", name);
}

static void write_index(FILE *out, const char *name, int64_t index)
{
    if (index >= 0)
        fprintf(out, "<%s>%" PRId64 "</%s>\n", name, index, name);
}

static void write_figure(FILE *out, const char *name, uint64_t figure)
{
    write_index(out, name, figure ? (int64_t)figure : -1);
}

static void write_truth(FILE *out, const char *name, bool truth)
{
    write_text(out, name, truth ? "true" : "false");
}

static void write_cpus(FILE *out, const char *name, const struct cpulist *cpus)
{
    fprintf(out, "<%s>", name);
    for (size_t i = 0; i < cpus->count; i++)
        fprintf(out, "%s%d", i ? "," : "", cpus->ids[i]);
    fprintf(out, "</%s>\n", name);
}

static void write_info(FILE *out, const struct machine_view *view)
{
    const struct topology *topology = view->topology;
    double hz = view->clock ? topology_clock_hz(topology) : 0;
    fputs("<info>\n", out);
    write_text(out, "name", topology->cpu_name);
    write_text(out, "cpu", view->cpu_type);
    write_text(out, "stepping", topology->stepping);
    if (hz > 0)
        fprintf(out, "<clock>%.2f</clock>\n", hz / 1e9);
    write_figure(out, "socketsPerNode", topology->socket_count);
    write_figure(out, "diesPerNode", topology->die_count);
    write_figure(out, "coresPerSocket", figure_cores_per_socket(topology));
    write_figure(out, "threadsPerCore", topology_threads_per_core(topology));
    fputs("</info>\n", out);
}

static void write_thread(FILE *out, const struct topology *topology, const struct cpu *cpu)
{
    fputs("<thread>\n", out);
    write_index(out, "id", cpu->id);
    write_index(out, "threadid", cpu->thread);
    write_index(out, "coreid", cpu->core);
    write_index(out, "dieid", figure_die_in_socket(topology, cpu));
    write_index(out, "socketid", cpu->socket);
    write_index(out, "kind", cpu->kind);
    write_truth(out, "available", cpu->available);
    fputs("</thread>\n", out);
}

static void write_cache_class(FILE *out, const struct machine_view *view, const struct cache *cache)
{
    const struct topology *topology = view->topology;
    fputs("<cache>\n", out);
    write_figure(out, "level", cache->level);
    write_figure(out, "size", cache->size / 1024);
    if (view->cache_details) {
        write_text(out, "type", cache->unified ? "unified" : "data");
        write_figure(out, "associativity", cache_ways(cache));
        write_figure(out, "sets", cache_sets(cache));
        write_figure(out, "linesize", cache->line_size);
        if (cache->inclusive >= 0)
            write_truth(out, "inclusive", cache->inclusive);
        write_figure(out, "sharedby", cache_class_threads(topology, cache));
    }
    for (size_t i = 0; i < topology->cache_count; i++)
        if (cache_same_class(&topology->caches[i], cache))
            write_cpus(out, "group", &topology->caches[i].cpus);
    fputs("</cache>\n", out);
}

static void write_node(FILE *out, const struct topology *topology, const struct numa_node *node)
{
    char figure[FIGURE_SIZE];
    int64_t free_bytes = topology_free_memory(topology, node);
    fputs("<domain>\n", out);
    write_index(out, "id", node->id);
    write_text(out, "kind", node->kind);
    write_cpus(out, node->domain < 0 ? "nearestprocessors" : "processors", &node->cpus);
    for (size_t i = 0; node->distances && i < topology->node_count; i++)
        fprintf(out, "%s%" PRIu64, i ? "," : "<distances>", node->distances[i]);
    fputs(node->distances ? "</distances>\n" : "", out);
    if (free_bytes >= 0)
        write_text(out, "freememory", figure_megabytes(free_bytes, figure));
    if (node->size)
        write_text(out, "totalmemory", figure_megabytes(node->size, figure));
    fputs("</domain>\n", out);
}

static void write_devices(FILE *out, const struct topology *topology)
{
    fputs("<devices>\n", out);
    for (size_t i = 0; i < topology->device_count; i++) {
        const struct device *device = &topology->devices[i];
        const char *element = device->is_gpu ? "gpu" : "network";
        fprintf(out, "<%s>\n", element);
        write_text(out, "name", device->name);
        write_text(out, "pcibus", device->bus_id);
        write_text(out, "interfaces", device->interfaces);
        write_cpus(out, "nearestprocessors", &device->cpus);
        fprintf(out, "</%s>\n", element);
    }
    fputs("</devices>\n", out);
}

int machine_write_xml(const struct machine_view *view, FILE *out, struct error *err)
{
    const struct topology *topology = view->topology;
    (void)err;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<node>\n", out);
    write_info(out, view);
    fputs("<threads>\n", out);
    for (int id = 0; (size_t)id < topology->id_limit; id++)
        if (topology_cpu(topology, id))
            write_thread(out, topology, topology_cpu(topology, id));
    fputs("</threads>\n<caches>\n", out);
    for (size_t i = 0; i < topology->cache_count; i++)
        if (cache_leads_class(topology, &topology->caches[i]))
            write_cache_class(out, view, &topology->caches[i]);
    fputs("</caches>\n<numa>\n", out);
    for (size_t i = 0; i < topology->node_count; i++)
        write_node(out, topology, &topology->nodes[i]);
    fputs("</numa>\n", out);
    if (view->devices)
        write_devices(out, topology);
    fputs("</node>\n", out);
    return 0;
}
