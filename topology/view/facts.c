#include "topology/view/facts.h"

#include "base/array.h"
#include "topology/readings.h"
#include "topology/view/figures.h"

#include <inttypes.h>

static void add_text(struct fact_list *facts, const char *label, const char *text)
{
    facts_row(facts, ROW_VALUE, "%s", label);
    facts_value(facts, "%s", text && *text ? text : FACT_UNKNOWN);
}

/* A figure of 0 is not known. */
static void add_figure(struct fact_list *facts, const char *label, double figure, int decimals,
                       const char *unit)
{
    char text[2 * FIGURE_SIZE];
    snprintf(text, sizeof text, "%.*f%s", decimals, figure, unit);
    add_text(facts, label, figure > 0 ? text : NULL);
}

static void add_memory(struct fact_list *facts, const char *label, bool known, uint64_t bytes)
{
    char figure[FIGURE_SIZE], text[2 * FIGURE_SIZE];
    snprintf(text, sizeof text, "%s MB", figure_megabytes(bytes, figure));
    add_text(facts, label, known ? text : NULL);
}

static void add_processor(struct fact_list *facts, const struct machine_view *view)
{
    const struct topology *topology = view->topology;
    facts_block(facts, BLOCK_STRUCT, NULL, "Info");
    add_text(facts, "CPU name:", topology->cpu_name);
    add_text(facts, "CPU type:", view->cpu_type);
    add_text(facts, "CPU stepping:", topology->stepping);
    if (view->clock)
        add_figure(facts, "CPU clock:", topology_clock_hz(topology) / 1e9, 2, " GHz");

    facts_block(facts, BLOCK_STRUCT, "Hardware Thread Topology", "Hardware Thread Topology");
    facts_one(facts, "Sockets:", "%zu", topology->socket_count);
    facts_one(facts, "CPU dies:", "%zu", topology->die_count);
    facts_one(facts, "Cores per socket:", "%zu", figure_cores_per_socket(topology));
    facts_one(facts, "Threads per core:", "%zu", topology_threads_per_core(topology));
    if (!facts->failed)
        facts->blocks[facts->block_count - 1].uncounted = 1;
}

static void add_threads(struct fact_list *facts, const struct topology *topology)
{
    static const char *const headings[] = {"HWThread", "Thread", "Core",
                                           "Die",      "Socket", "Available"};
    facts_block(facts, BLOCK_TABLE, NULL, "Topology");
    facts_row(facts, ROW_NUMBERS, "%s", "");
    for (size_t i = 0; i < ARRAY_LENGTH(headings); i++)
        facts_value(facts, "%s", headings[i]);
    for (int id = 0; (size_t)id < topology->id_limit; id++) {
        const struct cpu *cpu = topology_cpu(topology, id);
        if (!cpu)
            continue;
        const int numbers[] = {id, cpu->thread, cpu->core, figure_die_in_socket(topology, cpu),
                               cpu->socket};
        facts_row(facts, ROW_NUMBERS, "%s", "");
        for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
            facts_value(facts, "%d", numbers[i]);
        facts_value(facts, "%s", cpu->available ? "*" : "");
    }
}

static void add_sockets(struct fact_list *facts, const struct topology *topology)
{
    facts_block(facts, BLOCK_STRUCT, NULL, "Sockets");
    for (size_t i = 0; i < topology->cpu_count; i++) {
        const struct cpu *cpu = &topology->cpus[i];
        if (!i || cpu[-1].socket != cpu->socket)
            facts_row(facts, ROW_CPUS, "Socket %d:", cpu->socket);
        facts_value(facts, "%d", cpu->id);
    }
}

static void add_core_kind(struct fact_list *facts, const struct topology *topology, int index)
{
    const struct core_kind *kind = &topology->kinds[index];
    size_t cores = 0;
    for (size_t i = 0; i < topology->cpu_count; i++)
        cores += topology->cpus[i].kind == index && topology->cpus[i].thread == 0;
    facts_block(facts, BLOCK_STRUCT, index ? NULL : "Core Kinds", "Core Kind %d", index);
    facts_one(facts, "Kind:", "%d", index);
    add_text(facts, "Name:", kind->name);
    facts_one(facts, "Cores:", "%zu", cores);
    add_figure(facts, "Base clock:", kind->base_mhz / 1e3, 2, " GHz");
    add_figure(facts, "Highest clock:", kind->max_mhz / 1e3, 2, " GHz");
    facts_row(facts, ROW_CPUS, "CPUs:");
    for (size_t i = 0; i < topology->cpu_count; i++)
        if (topology->cpus[i].kind == index)
            facts_value(facts, "%d", topology->cpus[i].id);
}

static void add_cache_class(struct fact_list *facts, const struct machine_view *view,
                            const struct cache *cache)
{
    const struct topology *topology = view->topology;
    char size[FIGURE_SIZE];
    facts_one(facts, "Level:", "%d", cache->level);
    add_text(facts, "Size:", figure_cache_size(cache->size, size));
    if (view->cache_details) {
        const char *inclusion = cache->inclusive ? "Inclusive" : "Non Inclusive";
        add_text(facts, "Type:", cache->unified ? "Unified cache" : "Data cache");
        add_figure(facts, "Associativity:", (double)cache_ways(cache), 0, "");
        add_figure(facts, "Number of sets:", (double)cache_sets(cache), 0, "");
        add_figure(facts, "Cache line size:", cache->line_size, 0, "");
        add_text(facts, "Cache type:", cache->inclusive < 0 ? NULL : inclusion);
        facts_one(facts, "Shared by threads:", "%zu", cache_class_threads(topology, cache));
    }
    facts_row(facts, ROW_GROUPS, "Cache groups:");
    for (size_t i = 0; i < topology->cache_count; i++) {
        if (!cache_same_class(&topology->caches[i], cache))
            continue;
        SCOPED_FREE char *group = cpulist_join(&topology->caches[i].cpus, " ");
        if (group)
            facts_value(facts, "%s", group);
        facts->failed |= !group;
    }
}

static void add_caches(struct fact_list *facts, const struct machine_view *view)
{
    const struct topology *topology = view->topology;
    /* Parsers look for the title even if no cache is known. */
    facts_block(facts, BLOCK_LOOSE, "Cache Topology", "Caches");
    for (size_t i = 0, classes = 0; i < topology->cache_count; i++) {
        const struct cache *cache = &topology->caches[i];
        if (!cache_leads_class(topology, cache))
            continue;
        classes = i && cache[-1].level == cache->level ? classes + 1 : 1;
        if (classes == 1)
            facts_block(facts, BLOCK_STRUCT, NULL, "Cache Topology L%d", cache->level);
        else
            facts_block(facts, BLOCK_STRUCT, NULL, "Cache Topology L%d (%zu)", cache->level,
                        classes);
        add_cache_class(facts, view, cache);
    }
}

static void add_node(struct fact_list *facts, const struct topology *topology,
                     const struct numa_node *node)
{
    int64_t free_bytes = topology_free_memory(topology, node);
    facts_block(facts, BLOCK_STRUCT, NULL, "NUMA Topology %d", node->id);
    facts_one(facts, "Domain:", "%d", node->id);
    facts_cpus(facts, "Processors:", node->domain < 0 ? &(struct cpulist){0} : &node->cpus);
    facts_row(facts, node->distances ? ROW_NUMBERS : ROW_VALUE, "Distances:");
    for (size_t i = 0; node->distances && i < topology->node_count; i++)
        facts_value(facts, "%" PRIu64, node->distances[i]);
    if (!node->distances)
        facts_value(facts, FACT_UNKNOWN);
    add_memory(facts, "Free memory:", free_bytes >= 0, (uint64_t)free_bytes);
    add_memory(facts, "Total memory:", node->size || topology->is_this_system, node->size);
    if (node->domain < 0) {
        add_text(facts, "Memory only:", node->kind ? node->kind : "yes");
        facts_cpus(facts, "Nearest CPUs:", &node->cpus);
    } else if (node->domain != node->id) {
        facts_one(facts, "Affinity domain:", "M%d", node->domain);
    }
}

static void add_device(struct fact_list *facts, const struct device *device, size_t number)
{
    facts_block(facts, BLOCK_STRUCT, NULL, "%s Topology %zu", device->is_gpu ? "GPU" : "Network",
                number);
    facts_one(facts, "ID:", "%zu", number);
    add_text(facts, "Name:", device->name);
    add_text(facts, "PCI bus:", device->bus_id);
    add_text(facts, "Interfaces:", device->interfaces);
    facts_cpus(facts, "Nearest CPUs:", &device->cpus);
    if (device->is_gpu)
        facts_one(facts, "Affinity domain:", "G%zu", number);
}

static void add_devices(struct fact_list *facts, const struct topology *topology)
{
    size_t gpus;
    topology_domains(topology, 'G', &gpus);
    facts_block(facts, BLOCK_LOOSE, "GPU Topology", "GPUs");
    facts_one(facts, "GPU count:", "%zu", gpus);
    for (size_t i = 0; i < gpus; i++)
        add_device(facts, &topology->devices[i], i);
    facts_block(facts, BLOCK_LOOSE, "Network Topology", "Network cards");
    facts_one(facts, "Network cards:", "%zu", topology->device_count - gpus);
    for (size_t i = gpus; i < topology->device_count; i++)
        add_device(facts, &topology->devices[i], i - gpus);
}

int facts_gather(const struct machine_view *view, struct fact_list *facts, struct error *err)
{
    const struct topology *topology = view->topology;
    add_processor(facts, view);
    add_threads(facts, topology);
    add_sockets(facts, topology);
    add_caches(facts, view);
    facts_block(facts, BLOCK_LOOSE, "NUMA Topology", "NUMA nodes");
    facts_one(facts, "NUMA domains:", "%zu", topology->node_count);
    for (size_t i = 0; i < topology->node_count; i++)
        add_node(facts, topology, &topology->nodes[i]);
    for (size_t i = 0; i < topology->kind_count; i++)
        add_core_kind(facts, topology, (int)i);
    if (view->devices)
        add_devices(facts, topology);
    return facts->failed ? error_no_memory(err) : 0;
}
