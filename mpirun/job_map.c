#include "mpirun/job_map.h"

#include "mpirun/launcher/allocation.h"
#include "mpirun/map/batch.h"
#include "mpirun/map/distribute.h"
#include "mpirun/map/hostfile.h"
#include "mpirun/rank/check.h"
#include "mpirun/rank/probe.h"
#include "mpirun/rank/role.h"

#include <stdlib.h>
#include <string.h>

static int find_hosts(struct hosts *hosts, const struct mpirun_request *request,
                      struct strlist *notes, struct error *err)
{
    if (request->hostfile ? hostfile_read(hosts, request->hostfile, 0, notes, err)
                          : batch_read_hosts(hosts, notes, err))
        return -1;
    if (!hosts->count && !hosts_add(hosts, hosts_own_name(hosts), 0, err) &&
        !hosts_add(hosts, "localhost", 0, err))
        return -1;
    /* Hosts that can get no rank are not disturbed, and may be down. */
    if (request->total_ranks)
        hosts_truncate(hosts, request->total_ranks);
    return 0;
}

/* Whether every host is known to be like this one, so that none needs to be probed. */
static bool speaks_for_all(const struct job_map *map, const struct mpirun_request *request)
{
    const struct hosts *hosts = &map->hosts;
    if (strlist_value(request->variables.items, "PATH"))
        return false;
    if (!hosts->items[0].cpus)
        return !job_map_is_remote(map);

    /* Slurm gives each host's number of CPUs, but not its sockets, or which CPUs they are. */
    bool here = false;
    for (size_t i = 0; i < hosts->count; i++) {
        if (hosts->items[i].cpus != map->topology->available_count)
            return false;
        here |= hosts->items[i].local;
    }
    const struct pattern *pattern = &request->pattern;
    return here && (hosts->count == 1 || (!pattern->pins.count && pattern->domain_type == 'N'));
}

static void assume_alike(struct job_map *map)
{
    for (size_t i = 0; i < map->hosts.count; i++)
        map->hosts.items[i].room =
            (struct room){map->layout.count, map->layout.wanted, map->topology->available_count,
                          map->layout.shortage.message};
}

static int find_rooms(struct job_map *map, const struct mpirun_request *request, bool on_paper,
                      struct strlist *notes, struct error *err)
{
    /* In a real run the first rank gives the layout's notes, for its own host. */
    struct strlist unsaid = {0};
    /* With it, hwloc would cut a described machine down to the CPUs that this process may use. */
    if (on_paper && request->environment.described_by)
        unsetenv("HWLOC_THISSYSTEM");
    map->topology = layout_load_topology(&request->pattern, err);
    if (!map->topology)
        return EXIT_FAILURE;
    if (!on_paper && !speaks_for_all(map, request))
        return probe_hosts(&map->launcher, request, &map->hosts, &map->texts, notes, err);
    int made = layout_make(&map->layout, &request->pattern, map->topology,
                           on_paper ? notes : &unsaid, err);
    strlist_clear(&unsaid);
    if (made < 0)
        return EXIT_FAILURE;
    assume_alike(map);
    if (!on_paper)
        return check_machine(request, map->topology, &map->layout, err);

    const char *variable = request->environment.described_by;
    strlist_addf(notes, "this plan assumes that every host is like %s%s",
                 variable ? "the machine in " : "this one", variable ? variable : "");
    if (check_programs_and_groups(request, map->topology, err))
        strlist_addf(notes, "here the job would be refused: %s", err->message);
    return 0;
}

static void recognise_own_host(struct job_map *map)
{
    if (map->launcher.adapter->needs_own_name)
        hosts_recognise_alias(&map->hosts);
}

int job_map_make(struct job_map *map, struct mpirun_request *request, bool on_paper,
                 struct strlist *notes, struct error *err)
{
    if (find_hosts(&map->hosts, request, notes, err) < 0 ||
        launcher_find(&map->launcher, request, on_paper, notes, err) < 0)
        return EXIT_FAILURE;
    if (!on_paper)
        recognise_own_host(map);
    int status = find_rooms(map, request, on_paper, notes, err);
    if (status)
        return status;
    const struct adapter *first_choice = map->launcher.adapter;
    if (distribute_ranks(&map->hosts, &request->pattern, &request->total_ranks, err) < 0 ||
        launcher_reconsider(&map->launcher, request, &map->hosts, notes, err) < 0)
        return EXIT_FAILURE;
    if (!on_paper && map->launcher.adapter != first_choice)
        recognise_own_host(map);
    if (map->launcher.adapter == &SLURM_ADAPTER && request->environment.in_slurm) {
        allocation_pass_on(&request->variables);
        allocation_drop_options(&request->launcher_options, notes);
    }
    if (request->program_count == 1)
        request->programs[0].ranks = request->total_ranks;
    return 0;
}

bool job_map_is_remote(const struct job_map *map)
{
    return map->hosts.count > 1 || !map->hosts.items[0].local ||
           map->launcher.adapter == &SLURM_ADAPTER;
}

int job_map_compose(const struct job_map *map, const struct mpirun_request *request,
                    const char *folder, struct launcher_call *call, struct error *err)
{
    const struct adapter *adapter = map->launcher.adapter;
    const struct role role = {ROLE_RANK, (long)request->total_ranks, folder,
                              .checks_world = request->total_ranks > 1 &&
                                              launcher_needs_world_check(&map->launcher)};
    size_t count = adapter->has_blocks ? request->program_count : 1;
    struct rank_block *blocks = calloc(count, sizeof *blocks);
    int status = blocks ? 0 : error_no_memory(err);
    for (size_t i = 0; i < count && status == 0; i++) {
        const struct job_program *only = adapter->has_blocks ? &request->programs[i] : NULL;
        blocks[i].ranks = only ? only->ranks : request->total_ranks;
        status = role_to_words(&role, adapter, request, only, &blocks[i].words, err);
    }
    const struct job_step step = {
        &map->hosts,
        blocks,
        count,
        &request->launcher_options,
        map->launcher.pmi.choice == PMI_OF_PROGRAM ? map->launcher.pmi.name : NULL,
        .oversubscribed = request->pattern.oversubscribe,
        .in_slurm = request->environment.in_slurm};
    if (status == 0)
        launcher_compose(&map->launcher, &step, call);
    for (size_t i = 0; blocks && i < count; i++)
        strlist_clear(&blocks[i].words);
    free(blocks);
    return status;
}

void job_map_write(const struct job_map *map, bool csv, FILE *out)
{
    int width = strlen("Host");
    for (size_t i = 0; i < map->hosts.count; i++)
        if ((int)strlen(map->hosts.items[i].name) > width)
            width = (int)strlen(map->hosts.items[i].name);
    if (csv)
        fputs("rank,host,cpus\n", out);
    else
        fprintf(out, "%8s  %-*s  CPUs\n", "Rank", width, "Host");

    size_t rank = 0;
    for (size_t i = 0; i < map->hosts.count; i++) {
        const struct job_host *host = &map->hosts.items[i];
        for (size_t local = 0; local < host->ranks; local++, rank++) {
            const struct cpulist *cpus = layout_cpus(&map->layout, local);
            if (csv)
                fprintf(out, "%zu,%s,", rank, host->name);
            else
                fprintf(out, "%8zu  %-*s  ", rank, width, host->name);
            for (size_t k = 0; k < cpus->count; k++)
                fprintf(out, "%d%c", cpus->ids[k], k + 1 == cpus->count ? '\n' : csv ? ' ' : ',');
        }
    }
}

void job_map_clear(struct job_map *map)
{
    hosts_clear(&map->hosts);
    layout_clear(&map->layout);
    topology_free(map->topology);
    keyset_clear(&map->texts);
}
