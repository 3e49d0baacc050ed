#include "mpirun/planner.h"

#include "mpirun/plan/batch.h"
#include "mpirun/plan/hostfile.h"
#include "mpirun/plan/share.h"
#include "mpirun/rank/check.h"
#include "mpirun/rank/probe.h"
#include "mpirun/rank/role.h"

#include <stdlib.h>
#include <string.h>

static int find_hosts(struct hosts *hosts, const struct request *request, struct strlist *notes,
                      struct error *err)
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
static bool speaks_for_all(const struct plan *plan, const struct request *request)
{
    const struct hosts *hosts = &plan->hosts;
    if (request_variable(request, "PATH"))
        return false;
    if (!hosts->items[0].cpus)
        return !plan_is_remote(plan);

    /* Slurm gives each host's number of CPUs, but not its sockets, or which CPUs they are. */
    bool here = false;
    for (size_t i = 0; i < hosts->count; i++) {
        if (hosts->items[i].cpus != plan->topology->available_count)
            return false;
        here |= hosts->items[i].local;
    }
    const struct pattern *pattern = &request->pattern;
    return here && (hosts->count == 1 || (!pattern->pins.count && pattern->domain_type == 'N'));
}

static void assume_alike(struct plan *plan)
{
    for (size_t i = 0; i < plan->hosts.count; i++)
        plan->hosts.items[i].room =
            (struct room){plan->layout.count, plan->layout.wanted, plan->topology->available_count,
                          plan->layout.shortage.message};
}

static int find_rooms(struct plan *plan, const struct request *request, bool on_paper,
                      struct strlist *notes, struct error *err)
{
    /* In a real run the first rank gives the layout's notes, for its own host. */
    struct strlist unsaid = {0};
    plan->topology = layout_load_topology(&request->pattern, err);
    if (!plan->topology)
        return EXIT_FAILURE;
    if (!on_paper && !speaks_for_all(plan, request))
        return probe_hosts(&plan->launcher, request, &plan->hosts, &plan->texts, notes, err);
    int made = layout_make(&plan->layout, &request->pattern, plan->topology,
                           on_paper ? notes : &unsaid, err);
    strlist_clear(&unsaid);
    if (made < 0)
        return EXIT_FAILURE;
    assume_alike(plan);
    if (!on_paper)
        return check_machine(request, plan->topology, &plan->layout, err);

    const char *variable = request->environment.described_by;
    strlist_addf(notes, "this plan assumes that every host is like %s%s",
                 variable ? "the machine in " : "this one", variable ? variable : "");
    if (check_programs_and_groups(request, plan->topology, err))
        strlist_addf(notes, "here the job would be refused: %s", err->message);
    return 0;
}

static void recognise_own_host(struct plan *plan)
{
    if (plan->launcher.adapter->needs_own_name)
        hosts_recognise_alias(&plan->hosts);
}

int plan_make(struct plan *plan, struct request *request, bool on_paper, struct strlist *notes,
              struct error *err)
{
    if (find_hosts(&plan->hosts, request, notes, err) < 0 ||
        launcher_find(&plan->launcher, request, on_paper, notes, err) < 0)
        return EXIT_FAILURE;
    if (!on_paper)
        recognise_own_host(plan);
    int status = find_rooms(plan, request, on_paper, notes, err);
    if (status)
        return status;
    const struct adapter *first_choice = plan->launcher.adapter;
    if (share_ranks(&plan->hosts, &request->pattern, &request->total_ranks, err) < 0 ||
        launcher_reconsider(&plan->launcher, request, &plan->hosts, notes, err) < 0)
        return EXIT_FAILURE;
    if (!on_paper && plan->launcher.adapter != first_choice)
        recognise_own_host(plan);
    if (request->program_count == 1)
        request->programs[0].ranks = request->total_ranks;
    return 0;
}

bool plan_is_remote(const struct plan *plan)
{
    return plan->hosts.count > 1 || !plan->hosts.items[0].local ||
           plan->launcher.adapter == &SLURM_ADAPTER;
}

int plan_compose(const struct plan *plan, const struct request *request, const char *folder,
                 struct call *call, struct error *err)
{
    const struct adapter *adapter = plan->launcher.adapter;
    const struct role role = {ROLE_RANK, (long)request->total_ranks, folder};
    size_t count = adapter->has_parts ? request->program_count : 1;
    struct part *parts = calloc(count, sizeof *parts);
    int status = parts ? 0 : error_no_memory(err);
    for (size_t i = 0; i < count && status == 0; i++) {
        const struct program *only = adapter->has_parts ? &request->programs[i] : NULL;
        parts[i].ranks = only ? only->ranks : request->total_ranks;
        status = role_to_words(&role, adapter, request, only, &parts[i].words, err);
    }
    const struct step step = {&plan->hosts,
                              parts,
                              count,
                              &request->launcher_options,
                              plan->launcher.pmi,
                              .oversubscribed = request->pattern.oversubscribe,
                              .in_slurm = request->environment.in_slurm};
    if (status == 0)
        launcher_compose(&plan->launcher, &step, call);
    for (size_t i = 0; parts && i < count; i++)
        strlist_clear(&parts[i].words);
    free(parts);
    return status;
}

void plan_write(const struct plan *plan, bool csv, FILE *out)
{
    int width = strlen("Host");
    for (size_t i = 0; i < plan->hosts.count; i++)
        if ((int)strlen(plan->hosts.items[i].name) > width)
            width = (int)strlen(plan->hosts.items[i].name);
    if (csv)
        fputs("rank,host,cpus\n", out);
    else
        fprintf(out, "%8s  %-*s  CPUs\n", "Rank", width, "Host");

    size_t rank = 0;
    for (size_t i = 0; i < plan->hosts.count; i++) {
        const struct host *host = &plan->hosts.items[i];
        for (size_t local = 0; local < host->ranks; local++, rank++) {
            const struct cpulist *cpus = layout_cpus(&plan->layout, local);
            if (csv)
                fprintf(out, "%zu,%s,", rank, host->name);
            else
                fprintf(out, "%8zu  %-*s  ", rank, width, host->name);
            for (size_t k = 0; k < cpus->count; k++)
                fprintf(out, "%d%c", cpus->ids[k], k + 1 == cpus->count ? '\n' : csv ? ' ' : ',');
        }
    }
}

void plan_clear(struct plan *plan)
{
    hosts_clear(&plan->hosts);
    layout_clear(&plan->layout);
    topology_free(plan->topology);
    keyset_clear(&plan->texts);
}
