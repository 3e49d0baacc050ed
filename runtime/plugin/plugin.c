#include "runtime/plugin/plugin.h"

#include "base/host.h"
#include "base/output.h"
#include "perfctr/regions/regions.h"
#include "report/view.h"
#include "result/live/record.h"
#include "result/machine.h"
#include "runtime/plugin/result_file.h"
#include "topology/load.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Starts zeroed, but for `warn`. */
struct preparation {
    plugin_warner *warn;
    struct result *result;
    int32_t machine;
    struct event_target target;
    struct cpulist cpus;
    struct strlist arguments;
};

/* Without a list of its own, it measures all CPUs. */
static int load_machine(struct preparation *preparation, struct error *err)
{
    if (!(preparation->result = result_new()))
        return error_no_memory(err);
    struct topology *topology = topology_load(0, err);
    int status = topology ? 0 : -1;
    if (status == 0 && preparation->cpus.count == 0)
        status = cpulist_append(&preparation->cpus, &topology_domain(topology, "N")->compact, err);
    preparation->machine = status < 0 ? -1 : result_add_machine(preparation->result, topology, err);
    topology_free(topology);
    if (preparation->machine < 0)
        return -1;
    const struct result_machine *machine = &preparation->result->machines[preparation->machine];
    preparation->target = (struct event_target){machine->architecture, machine->clock_hz};
    return 0;
}

static struct regions *plan(struct preparation *preparation, struct error *err)
{
    size_t count = 0, wanted = preparation->arguments.count;
    struct event_set **sets = calloc(wanted, sizeof(struct event_set *));
    if (!sets || preparation->arguments.failed) {
        free(sets);
        error_format(err, 0, "out of memory");
        return NULL;
    }
    while (count < wanted && (sets[count] = event_set_resolve(
                                  &preparation->target, preparation->arguments.items[count], err)))
        strlist_extend(&preparation->result->notes, &sets[count++]->notes);
    char host[HOST_NAME_SIZE];
    host_name(host);
    struct regions_request request = {.result = preparation->result,
                                      .machine = preparation->machine,
                                      .host = host,
                                      .sets = sets,
                                      .arguments = &preparation->arguments,
                                      .set_count = count,
                                      .cpus = preparation->cpus.ids,
                                      .cpu_count = preparation->cpus.count};
    struct regions *regions = count == wanted ? regions_prepare(&request, err) : NULL;
    while (count > 0)
        event_set_free(sets[--count]);
    free(sets);
    return regions;
}

/* The records repeat the notes that were told at the start. */
static void tell_new_notes(const struct result *result, plugin_warner *warn)
{
    static struct keyset told;
    for (size_t i = 0; i < result->notes.count; i++) {
        const char *note = result->notes.items[i];
        size_t known = told.count;
        if (keyset_add(&told, note, strlen(note)) == (long)known)
            warn("%s", note);
    }
}

/* The regions are never gathered, so they can do without the result. */
static struct regions *finish(struct preparation *preparation, struct regions *regions)
{
    if (regions)
        tell_new_notes(preparation->result, preparation->warn);
    result_free(preparation->result);
    cpulist_clear(&preparation->cpus);
    strlist_clear(&preparation->arguments);
    return regions;
}

static int read_variables(struct preparation *preparation, const char *groups, const char *cpus,
                          struct error *err)
{
    if (cpulist_parse(&preparation->cpus, cpus, err) < 0)
        return error_context(err, "LIKWID_THREADS");
    if (strlist_split(&preparation->arguments, groups, "|") < 0)
        return error_no_memory(err);
    return preparation->arguments.count ? 0 : error_set(err, "LIKWID_EVENTS names no group");
}

static struct regions *prepare_markers(const char *groups, const char *cpus,
                                       const char *result_file, plugin_warner *warn,
                                       struct error *err)
{
    struct preparation preparation = {warn};
    bool ready = output_check(result_file, err) == 0 &&
                 read_variables(&preparation, groups, cpus, err) == 0 &&
                 load_machine(&preparation, err) == 0;
    return finish(&preparation, ready ? plan(&preparation, err) : NULL);
}

static void choose_known(struct preparation *preparation, const char *const *events)
{
    struct strlist known = {0};
    for (; *events; events++) {
        struct error why;
        struct event_set *set = event_set_resolve(&preparation->target, *events, &why);
        if (set && set->metric_count == 0 && set->event_count > 0)
            strlist_add(&known, *events);
        else if (set)
            preparation->warn("%s is a group, not an event; it is left out", *events);
        else
            preparation->warn("%s; it is left out", why.message);
        event_set_free(set);
    }
    char *joined = strlist_join(&known, ",");
    strlist_add(&preparation->arguments, joined && *joined ? joined : "TIME");
    preparation->arguments.failed |= !joined || known.failed;
    free(joined);
    strlist_clear(&known);
}

static struct regions *prepare_events(const char *const *events, plugin_warner *warn,
                                      struct error *err)
{
    struct preparation preparation = {warn};
    if (load_machine(&preparation, err) < 0)
        return finish(&preparation, NULL);
    choose_known(&preparation, events);
    return finish(&preparation, plan(&preparation, err));
}

/* What could be read is written even if some was lost, and the loss is reported. */
static int write_file(const char *path, const char *folder, const char *record, plugin_warner *warn,
                      struct error *err)
{
    struct result *result = result_new();
    if (!result)
        return error_no_memory(err);
    struct strlist records = {0};
    struct cpulist cpus = {0};
    struct error ignored;
    if (getenv("LIKWID_THREADS"))
        cpulist_parse(&cpus, getenv("LIKWID_THREADS"), &ignored);
    if (!folder && record)
        strlist_add(&records, record);
    int status =
        folder && live_list(&records, folder, err) < 0 ? -1 : live_read_all(result, &records, err);
    if (result_file_write(result, &cpus, path, err) < 0)
        status = -1;
    if (warn && view_region_notes(result, &result->notes, &ignored) == 0)
        tell_new_notes(result, warn);
    cpulist_clear(&cpus);
    strlist_clear(&records);
    result_free(result);
    return status;
}

__attribute__((visibility("default"))) const struct plugin corescope_markers_plugin = {
    prepare_markers, prepare_events, regions_folder, regions_free, write_file,
};
