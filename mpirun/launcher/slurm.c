/*
 * srun. Unequal counts that none of its distributions gives make a heterogeneous step, with a
 * component for each run of hosts with the same count. --distribution=arbitrary would be shorter,
 * but after one such step Slurm 22.05's controller fails all later steps, or crashes.
 */
#include "mpirun/launcher/adapter.h"
#include "mpirun/launcher/allocation.h"

static void add_component(struct launcher_call *call, const struct job_step *step, size_t hosts,
                          size_t ranks)
{
    strlist_addf(&call->words, "--nodes=%zu", hosts);
    strlist_addf(&call->words, "--ntasks=%zu", ranks);
    /* Every task sees all that the job has on its host, and the map has checked that it fits. */
    call_add(call, step->in_slurm ? "--whole --overlap" : "--exclusive");
    call_add(call, "--cpu-bind=none");
    /* Options such as --output would divert the probe's answers, and it needs none. */
    if (!step->probing)
        strlist_extend(&call->words, step->options);
    strlist_extend(&call->words, &step->blocks[0].words);
}

static void add_hosts(struct launcher_call *call, const struct job_host *hosts, size_t count)
{
    call_add(call, "--overcommit --nodelist");
    call_add_hostfile(call, hosts, count, LINE_FOR_EACH_HOST);
}

/* Whether the map is what srun would do by itself. */
static bool follows_slurm(const struct hosts *hosts)
{
    for (size_t i = 0; i < hosts->count; i++)
        if (hosts->items[i].ranks != hosts->items[i].tasks)
            return false;
    return !hosts->truncated;
}

/* Whether all hosts but the last have the same count, and the last has no more. */
static bool is_plane(const struct job_host *hosts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((hosts[i].cpus && hosts[i].ranks > hosts[i].cpus) || hosts[i].ranks > hosts[0].ranks ||
            (i + 1 < count && hosts[i].ranks < hosts[0].ranks))
            return false;
    return true;
}

/* Whether dealing one rank after another to the hosts that have a CPU left gives these counts. */
static bool is_dealt(const struct job_host *hosts, size_t count)
{
    size_t most = 0;
    bool alike = true, last_round_over = false;
    for (size_t i = 0; i < count; i++) {
        most = hosts[i].ranks > most ? hosts[i].ranks : most;
        alike &= hosts[i].cpus == hosts[0].cpus;
    }
    for (const struct job_host *host = hosts; host < hosts + count; host++) {
        if (!host->ranks || (!alike && host->ranks > host->cpus))
            return false;
        if (!alike && host->ranks == host->cpus && host->ranks < most)
            continue;
        if (host->ranks + 1 < most || (host->ranks == most && last_round_over))
            return false;
        last_round_over |= host->ranks < most;
    }
    return true;
}

enum shape { SHAPE_OWN, SHAPE_PLANE, SHAPE_DEALT, SHAPE_RUNS };

/* `count` leaves out the unused hosts at the end. */
static enum shape find_shape(const struct hosts *hosts, size_t *count)
{
    for (*count = hosts->count; !hosts->items[*count - 1].ranks;)
        --*count;
    if (follows_slurm(hosts))
        return SHAPE_OWN;
    bool equal = true;
    for (size_t i = 0; i < *count; i++)
        equal &= hosts->items[i].ranks == hosts->items[0].ranks;
    return equal                            ? SHAPE_RUNS
           : is_plane(hosts->items, *count) ? SHAPE_PLANE
           : is_dealt(hosts->items, *count) ? SHAPE_DEALT
                                            : SHAPE_RUNS;
}

bool slurm_step_is_heterogeneous(const struct hosts *hosts)
{
    size_t count, components = 0;
    if (find_shape(hosts, &count) != SHAPE_RUNS)
        return false;
    for (size_t i = 0; i < count; i++)
        components +=
            hosts->items[i].ranks && (!i || hosts->items[i].ranks != hosts->items[i - 1].ranks);
    return components > 1;
}

static void add_runs(struct launcher_call *call, const struct job_step *step)
{
    const struct job_host *first = step->hosts->items, *end = first + step->hosts->count;
    const char *separator = "";
    for (size_t count; first < end; first += count) {
        for (count = 1; first + count < end && first[count].ranks == first->ranks;)
            count++;
        if (!first->ranks)
            continue;
        call_add(call, separator);
        add_hosts(call, first, count);
        call_add(call, "--distribution=block");
        strlist_addf(&call->words, "--ntasks-per-node=%zu", first->ranks);
        add_component(call, step, count, count * first->ranks);
        separator = ":";
    }
}

static void compose(struct launcher_call *call, const struct job_step *step)
{
    call_set(call,
             MVAPICH_UNBOUND " " INTEL_MPI_UNBOUND " OMPI_MCA_hwloc_base_binding_policy=none");
    if (step->in_slurm)
        allocation_hide_cpus(&call->variables);
    /* As with the other launchers, one SIGINT reaches the ranks, and one failure ends them all. */
    call_add(call, "--export=ALL --disable-status --kill-on-bad-exit=1");
    if (step->probing)
        call_add(call, "--mpi=none --quiet");
    else if (step->pmi)
        strlist_addf(&call->words, "--mpi=%s", step->pmi);

    size_t count;
    enum shape shape = find_shape(step->hosts, &count);
    if (step->in_slurm && shape != SHAPE_OWN)
        allocation_hide_tasks_per_gpu(&call->variables, step->hosts);
    if (shape == SHAPE_RUNS) {
        add_runs(call, step);
        return;
    }
    if (shape != SHAPE_OWN)
        add_hosts(call, step->hosts->items, count);
    if (shape == SHAPE_PLANE)
        strlist_addf(&call->words, "--distribution=plane=%zu", step->hosts->items[0].ranks);
    else
        call_add(call,
                 shape == SHAPE_DEALT ? "--distribution=block,NoPack" : "--distribution=block");
    add_component(call, step, count, step->blocks[0].ranks);
}

const struct adapter SLURM_ADAPTER = {
    .names = "slurm",
    .programs = "srun",
    .signature = "^slurm",
    .rank_variable = "SLURM_PROCID",
    .local_rank_variable = "SLURM_LOCALID",
    .host_variable = "SLURMD_NODENAME",
    .compose = compose,
};
