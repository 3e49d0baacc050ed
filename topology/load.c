#include "topology/load.h"

#include "topology/import/import.h"
#include "topology/import/release.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLUGIN_PATH "HWLOC_PLUGINS_PATH"

/* Twice what Linux supports. hwloc's time and memory grow with the square of the number. */
enum { MOST_SYNTHETIC_CPUS = 16384 };

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

/* hwloc would read its variables itself, but falls back to the real machine if they are bad. */
static struct topology_settings read_settings(unsigned extras)
{
    return (struct topology_settings){
        .extras = extras,
        .synthetic = unless_empty(getenv("HWLOC_SYNTHETIC")),
        .xml_file = unless_empty(getenv("HWLOC_XMLFILE")),
        .pin_list = extras & TOPOLOGY_IN_PROGRAM ? getenv("LIKWID_PIN") : NULL,
        .ignores_cpuset = getenv("LIKWID_IGNORE_CPUSET"),
        .has_plugin_path = getenv(PLUGIN_PATH),
    };
}

/* Loading hwloc's plug-ins takes longer than reading a small machine. */
static int init_without_plugins(hwloc_topology_t *hwloc)
{
    setenv(PLUGIN_PATH, "", 0);
    int status = hwloc_topology_init(hwloc);
    unsetenv(PLUGIN_PATH);
    return status;
}

/* The product of the levels' counts. Numbers in brackets are attributes. */
static double synthetic_cpu_count(const char *description)
{
    double count = 1;
    int depth = 0;
    for (const char *at = description; *at; at++) {
        depth += !!strchr("([", *at) - !!strchr(")]", *at);
        if (!depth && isdigit((unsigned char)*at) && (at == description || strchr(": ", at[-1])))
            count *= (double)strtoul(at, NULL, 0);
    }
    return count;
}

static int choose_source(hwloc_topology_t hwloc, const struct topology_settings *settings,
                         struct error *err)
{
    if (settings->synthetic) {
        if (synthetic_cpu_count(settings->synthetic) > MOST_SYNTHETIC_CPUS)
            return error_set(err, "more than %d CPUs", MOST_SYNTHETIC_CPUS);
        if (hwloc_topology_set_synthetic(hwloc, settings->synthetic) < 0)
            return error_set(err, "not a description such as 'pack:2 [numa] l3:1 core:8 pu:2'");
    } else if (settings->xml_file) {
        if (access(settings->xml_file, R_OK) < 0)
            return error_system(err, errno, "cannot read it");
        if (hwloc_topology_set_xml(hwloc, settings->xml_file) < 0)
            return error_set(err, "not an XML file, as 'lstopo FILE.xml' writes it");
    }
    return 0;
}

static int discover(hwloc_topology_t *hwloc, const struct topology_settings *settings,
                    struct error *err)
{
    unsigned extras = settings->extras;
    /* Plug-ins name the devices, and read XML that an editor has touched. */
    bool plugins = extras & (TOPOLOGY_DEVICES | TOPOLOGY_IN_PROGRAM) || settings->xml_file ||
                   settings->has_plugin_path;
    if ((plugins ? hwloc_topology_init(hwloc) : init_without_plugins(hwloc)) < 0)
        return error_system(err, errno, "cannot start hwloc");
    /* Without the disallowed CPUs, a cpuset would renumber the sockets. */
    hwloc_topology_set_flags(*hwloc, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (!(extras & TOPOLOGY_CACHE_INCLUSION))
        release_leave_out(*hwloc, "x86");
    if (extras & TOPOLOGY_DEVICES) {
        hwloc_topology_set_io_types_filter(*hwloc, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
        /* This one would connect to X displays. */
        release_leave_out(*hwloc, "gl");
    }
    if (choose_source(*hwloc, settings, err) < 0)
        return -1;
    if (hwloc_topology_load(*hwloc) == 0)
        return 0;
    if (settings->xml_file)
        return error_set(err, "not a topology in the XML format of hwloc 2");
    return error_system(err, errno, "hwloc cannot read the machine");
}

struct topology *topology_load(unsigned extras, struct error *err)
{
    struct topology_settings settings = read_settings(extras);
    struct topology *topology = calloc(1, sizeof *topology);
    if (!topology)
        error_no_memory(err);
    else if (discover(&topology->hwloc, &settings, err) == 0 &&
             import_cpus(topology, &settings, err) == 0 && import_caches(topology, err) == 0 &&
             import_nodes(topology, err) == 0 && import_devices(topology, err) == 0 &&
             topology_complete(topology, err) == 0)
        return topology;
    topology_free(topology);
    if (settings.synthetic)
        error_prepend(err, "HWLOC_SYNTHETIC='%.200s'", settings.synthetic);
    else if (settings.xml_file)
        error_prepend(err, "HWLOC_XMLFILE=%.500s", settings.xml_file);
    return NULL;
}
