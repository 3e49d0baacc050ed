/* Writes LIKWID's topology file. Its fields are those of the structures in likwid.h. */
#include "base/command.h"
#include "base/output.h"
#include "base/site.h"
#include "topology/load.h"
#include "topology/readings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* What is not known has no line. */
static void write_processor(const struct topology *topology, FILE *out)
{
    const struct cpu_identity *cpu = &topology->identity;
    struct utsname system;
    double hertz = topology_clock_hz(topology);
    fprintf(out, "cpuid_info osname = %s\n", topology->cpu_name);
    if (topology->is_this_system && uname(&system) == 0)
        fprintf(out, "cpuid_info architecture = %s\n", system.machine);
    if (cpu->vendor[0])
        fprintf(out, "cpuid_info family = %d\ncpuid_info model = %d\ncpuid_info stepping = %d\n",
                cpu->family, cpu->model, cpu->stepping);
    if (cpu->implementer)
        fprintf(out, "cpuid_info vendor = %d\ncpuid_info part = %d\n", cpu->implementer, cpu->part);
    fprintf(out, "cpuid_info isIntel = %d\n", strcmp(cpu->vendor, "GenuineIntel") == 0);
    if (hertz > 0)
        fprintf(out, "cpuid_info clock = %.0f\n", hertz);
}

static void write_field(FILE *out, const char *owner, long index, const char *name, uint64_t value)
{
    fputs(owner, out);
    if (index >= 0)
        fprintf(out, " %ld", index);
    fprintf(out, " %s = %" PRIu64 "\n", name, value);
}

static void write_threads(const struct topology *topology, FILE *out)
{
    static const char WHOLE[] = "cpuid_topology", POOL[] = "cpuid_topology threadPool";
    write_field(out, WHOLE, -1, "numHWThreads", topology->id_limit);
    write_field(out, WHOLE, -1, "numSockets", topology->socket_count);
    write_field(out, WHOLE, -1, "numDies", topology->die_count);
    write_field(out, WHOLE, -1, "numCoresPerSocket", topology->core_count / topology->socket_count);
    write_field(out, WHOLE, -1, "numThreadsPerCore", topology_threads_per_core(topology));
    for (int id = 0; (size_t)id < topology->id_limit; id++) {
        const struct cpu *cpu = topology_cpu(topology, id);
        if (!cpu)
            continue;
        write_field(out, POOL, id, "threadId", cpu->thread);
        write_field(out, POOL, id, "coreId", cpu->core);
        write_field(out, POOL, id, "packageId", cpu->socket);
        write_field(out, POOL, id, "apicId", id);
        write_field(out, POOL, id, "dieId", cpu->die);
    }
}

/* Where cores differ, these are the first one's. */
static void write_caches(const struct topology *topology, FILE *out)
{
    static const char LEVELS[] = "cpuid_topology cacheLevels";
    int count = 0;
    while (topology_cache(topology, topology->cpus[0].id, count + 1))
        count++;
    write_field(out, "cpuid_topology", -1, "numCacheLevels", count);
    for (int level = 1; level <= count; level++) {
        const struct cache *cache = topology_cache(topology, topology->cpus[0].id, level);
        fprintf(out, "%s %d type = %s\n", LEVELS, level,
                cache->unified ? "UNIFIEDCACHE" : "DATACACHE");
        if (cache_sets(cache)) {
            write_field(out, LEVELS, level, "associativity", cache_ways(cache));
            write_field(out, LEVELS, level, "sets", cache_sets(cache));
        }
        if (cache->line_size)
            write_field(out, LEVELS, level, "lineSize", cache->line_size);
        if (cache->size)
            write_field(out, LEVELS, level, "size", cache->size);
        write_field(out, LEVELS, level, "threads", cache->cpus.count);
        if (cache->inclusive >= 0)
            write_field(out, LEVELS, level, "inclusive", cache->inclusive);
    }
}

/* Nodes and their CPUs count from 1 here, and distances from 0. */
static void write_node(const struct topology *topology, long number, FILE *out)
{
    static const char NODES[] = "numa_info nodes";
    const struct numa_node *node = &topology->nodes[number - 1];
    size_t cpu_count = node->domain < 0 ? 0 : node->cpus.count;
    size_t distance_count = node->distances ? topology->node_count : 0;
    int64_t free_bytes = topology_free_memory(topology, node);
    write_field(out, NODES, number, "id", node->id);
    write_field(out, NODES, number, "totalMemory", node->size / 1024);
    if (free_bytes >= 0)
        write_field(out, NODES, number, "freeMemory", free_bytes / 1024);
    write_field(out, NODES, number, "numberOfProcessors", cpu_count);
    for (size_t i = 0; i < cpu_count; i++)
        fprintf(out, "%s %ld processors %zu = %d\n", NODES, number, i + 1, node->cpus.ids[i]);
    write_field(out, NODES, number, "numberOfDistances", distance_count);
    for (size_t i = 0; i < distance_count; i++)
        fprintf(out, "%s %ld distances %zu = %" PRIu64 "\n", NODES, number, i, node->distances[i]);
}

static int write_file(const struct topology *topology, const char *path, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return error_context(err, "choose another file with -o");
    printf("Writing new topology file %s\n", path);
    fflush(stdout);
    write_processor(topology, output.stream);
    write_threads(topology, output.stream);
    write_caches(topology, output.stream);
    write_field(output.stream, "numa_info", -1, "numberOfNodes", topology->node_count);
    for (size_t i = 0; i < topology->node_count; i++)
        write_node(topology, (long)i + 1, output.stream);
    return output_commit(&output, err);
}

static int run(char **operands, const char *path, struct error *err)
{
    char usual[PATH_MAX];
    if (*operands)
        return error_set(err, "unexpected '%.80s'; name the file with -o", *operands);
    if (!path && (site_path(usual, "", err) < 0 || output_make_folder(usual, err) < 0 ||
                  site_path(usual, "likwid_topo.cfg", err) < 0))
        return error_context(err, "choose a file with -o");
    path = path ? path : usual;
    if (access(path, F_OK) == 0 && !output_is_stream(path))
        return error_set(err, "%s exists; remove it, or choose another file with -o", path);
    struct topology *topology = topology_load(TOPOLOGY_CACHE_INCLUSION, err);
    int status = topology ? write_file(topology, path, err) : -1;
    topology_free(topology);
    return status;
}

int main(int argc, char **argv)
{
    const char *path = NULL;
    const struct option_spec options[] = {
        {"-o, --output", OPTION_TEXT, "FILE", &path,
         "the file to make; by default, etc/likwid_topo.cfg in the installed tree"},
        {0},
    };
    const struct command command = {
        .name = "likwid-genTopoCfg",
        .usage = "[-o FILE]",
        .summary = "Write the machine's topology as lines of FIELD = VALUE.\n"
                   "It serves installation scripts and other readers of LIKWID's topology file.\n"
                   "Corescope never reads it, so an outdated one does no harm.",
        .options = options,
        .examples = "likwid-genTopoCfg -o node.cfg\n"
                    "  Describe this machine in node.cfg.",
    };
    char **operands = command_start(&command, argc, argv);
    struct error err;
    return command_finish(run(operands, path, &err) < 0 ? command_fail(&err) : EXIT_SUCCESS);
}
