#include "runtime/plugin/plugin.h"

#include "base/host.h"
#include "perfctr/regions/regions.h"
#include "result/live/record.h"
#include "result/machine.h"
#include "runtime/plugin/delivery.h"
#include "runtime/plugin/marker_totals.h"
#include "topology/load.h"

#include <stdlib.h>

struct stand_in {
    plugin_warner *warn;
    struct result *result;
    size_t notes_told; /* of the result's */
    int32_t machine;
    struct event_target target;
    struct cpulist cpus;
    struct strlist arguments;
    struct regions *regions;
    struct delivery delivery; /* all zero without a result file */
};

static void release(struct stand_in *stand_in)
{
    if (!stand_in)
        return;
    regions_free(stand_in->regions);
    delivery_clear(&stand_in->delivery);
    result_free(stand_in->result);
    cpulist_clear(&stand_in->cpus);
    strlist_clear(&stand_in->arguments);
    free(stand_in);
}

static const char *folder(const struct stand_in *stand_in)
{
    return regions_folder(stand_in->regions);
}

static void tell_new_notes(struct stand_in *stand_in)
{
    while (stand_in->notes_told < stand_in->result->notes.count)
        stand_in->warn("%s", stand_in->result->notes.items[stand_in->notes_told++]);
}

/* Without a list of its own, it measures all CPUs. */
static int load_machine(struct stand_in *stand_in, struct error *err)
{
    if (!(stand_in->result = result_new()))
        return error_no_memory(err);
    struct topology *topology = topology_load(0, err);
    int status = topology ? 0 : -1;
    if (status == 0 && stand_in->cpus.count == 0)
        status = cpulist_append(&stand_in->cpus, &topology_domain(topology, "N")->compact, err);
    stand_in->machine = status < 0 ? -1 : result_add_machine(stand_in->result, topology, err);
    topology_free(topology);
    if (stand_in->machine < 0)
        return -1;
    const struct result_machine *machine = &stand_in->result->machines[stand_in->machine];
    stand_in->target = (struct event_target){machine->architecture, machine->clock_hz};
    return 0;
}

static int prepare_regions(struct stand_in *stand_in, struct error *err)
{
    const struct strlist *arguments = &stand_in->arguments;
    struct event_set **sets =
        arguments->failed ? NULL : calloc(arguments->count, sizeof(struct event_set *));
    if (!sets)
        return error_no_memory(err);
    size_t count = 0;
    for (; count < arguments->count &&
           (sets[count] = event_set_resolve(&stand_in->target, arguments->items[count], err));
         count++)
        for (size_t i = 0; i < sets[count]->notes.count; i++)
            strlist_add_once(&stand_in->result->notes, "%s", sets[count]->notes.items[i]);
    const struct delivery *delivery = &stand_in->delivery;
    char host[HOST_NAME_SIZE];
    host_name(host);
    struct regions_request request = {.result = stand_in->result,
                                      .machine = stand_in->machine,
                                      .run = delivery->roster.run,
                                      .rank = delivery->roster.rank,
                                      .record_folder =
                                          *delivery->records ? delivery->records : NULL,
                                      .host = host,
                                      .sets = sets,
                                      .arguments = arguments,
                                      .set_count = count,
                                      .cpus = stand_in->cpus.ids,
                                      .cpu_count = stand_in->cpus.count};
    stand_in->regions = count == arguments->count ? regions_prepare(&request, err) : NULL;
    while (count > 0)
        event_set_free(sets[--count]);
    free(sets);
    if (!stand_in->regions)
        return -1;
    tell_new_notes(stand_in);
    return 0;
}

static struct stand_in *stand_in_new(plugin_warner *warn, struct error *err)
{
    struct stand_in *stand_in = calloc(1, sizeof *stand_in);
    if (stand_in)
        stand_in->warn = warn;
    else
        error_no_memory(err);
    return stand_in;
}

static int parse_variables(struct stand_in *stand_in, const char *groups, const char *cpus,
                           struct error *err)
{
    if (cpulist_parse(&stand_in->cpus, cpus, err) < 0)
        return error_context(err, "LIKWID_THREADS");
    if (strlist_split(&stand_in->arguments, groups, "|") < 0)
        return error_no_memory(err);
    return stand_in->arguments.count ? 0 : error_set(err, "LIKWID_EVENTS names no group");
}

static struct stand_in *prepare_markers(const char *groups, const char *cpus,
                                        const char *result_file, uint64_t loaded, unsigned round,
                                        plugin_warner *warn, struct error *err)
{
    struct stand_in *stand_in = stand_in_new(warn, err);
    if (stand_in && parse_variables(stand_in, groups, cpus, err) == 0 &&
        delivery_begin(&stand_in->delivery, result_file, cpus, loaded, round, warn, err) == 0 &&
        load_machine(stand_in, err) == 0 && prepare_regions(stand_in, err) == 0)
        return stand_in;
    release(stand_in);
    return NULL;
}

static void choose_known(struct stand_in *stand_in, const char *const *events)
{
    struct strlist known = {0};
    for (; *events; events++) {
        struct error why;
        struct event_set *set = event_set_resolve(&stand_in->target, *events, &why);
        if (set && set->metric_count == 0 && set->event_count > 0)
            strlist_add(&known, *events);
        else if (set)
            stand_in->warn("%s is a group, not an event; it is left out", *events);
        else
            stand_in->warn("%s; it is left out", why.message);
        event_set_free(set);
    }
    char *joined = strlist_join(&known, ",");
    strlist_add(&stand_in->arguments, joined && *joined ? joined : "TIME");
    stand_in->arguments.failed |= !joined || known.failed;
    free(joined);
    strlist_clear(&known);
}

static struct stand_in *prepare_events(const char *const *events, plugin_warner *warn,
                                       struct error *err)
{
    struct stand_in *stand_in = stand_in_new(warn, err);
    if (stand_in && load_machine(stand_in, err) == 0) {
        choose_known(stand_in, events);
        if (prepare_regions(stand_in, err) == 0)
            return stand_in;
    }
    release(stand_in);
    return NULL;
}

static void sign(struct stand_in *stand_in, const char *record)
{
    /* The records repeat the notes that were told at the start. */
    strlist_extend(&stand_in->delivery.told, &stand_in->result->notes);
    delivery_sign(&stand_in->delivery, folder(stand_in), record);
}

static void deliver(struct stand_in *stand_in, bool is_owner, bool is_ending)
{
    delivery_make(&stand_in->delivery, is_owner, is_ending);
}

static const char *result_file_of(const struct stand_in *stand_in)
{
    return stand_in->delivery.result_file;
}

static void retire(struct stand_in *stand_in)
{
    regions_keep(stand_in->regions);
    release(stand_in);
}

static int read_records(struct result *result, const struct marker_export *request,
                        struct error *err)
{
    if (!request->stand_in)
        return request->record ? live_read(result, request->record, err) : 0;
    struct strlist records = {0};
    int status = live_list(&records, folder(request->stand_in), err) < 0
                     ? -1
                     : live_read_all(result, &records, err);
    strlist_clear(&records);
    return status;
}

static int export_markers(const struct marker_export *request, struct error *err)
{
    struct result *result = result_new();
    if (!result)
        return error_no_memory(err);
    struct marker_file own = {0};
    struct cpulist cpus = {0};
    struct error ignored;
    if (request->cpus)
        cpulist_parse(&cpus, request->cpus, &ignored);
    int status = read_records(result, request, err);
    if (marker_totals(request->path ? &own : request->totals, result, &cpus, err) < 0 ||
        (request->path && marker_file_write(&own, request->path, err) < 0))
        status = -1;
    marker_file_clear(&own);
    cpulist_clear(&cpus);
    result_free(result);
    return status;
}

__attribute__((visibility("default"))) const struct plugin corescope_markers_plugin = {
    prepare_markers, prepare_events, folder, release,        sign,
    deliver,         result_file_of, retire, export_markers,
};
