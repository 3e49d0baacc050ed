#include "mpirun/rank/rank.h"

#include "base/command.h"
#include "intercept/singleton.h"
#include "launch/keeper.h"
#include "mpirun/gather/sender.h"
#include "mpirun/launcher/launcher.h"
#include "mpirun/map/layout.h"
#include "mpirun/rank/delivery.h"
#include "mpirun/rank/world.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct rank_process {
    const struct mpirun_request *request;
    const struct role *role;
    struct rank_position position;
    struct contact contact;
    pid_t keeper;
    struct delivery delivery;
    struct topology *topology;
    struct layout layout;
    struct cpulist cpus;
    struct strlist notes;
};

#define say(self, format, ...)                                                                     \
    command_note("rank %ld on %s: " format, (self)->position.rank, (self)->position.host,          \
                 __VA_ARGS__)

/* Every rank has the same to say about the placement, so only one does. */
static void say_notes(struct rank_process *self)
{
    if (self->position.rank == 0)
        command_notes(&self->notes);
}

/*
 * Ends a rank that could not start its program. After a mere exit, Hydra would let the other ranks
 * wait in MPI_Init for ever. A launcher may drop the last output of a rank that is killed, so the
 * front end tells the cause.
 */
static int give_up(const struct rank_process *self, int status, const struct error *cause)
{
    struct error told = *cause, ignored;
    error_prepend(&told, "rank %ld on %s", self->position.rank, self->position.host);
    if (send_failure(&self->contact, self->position.rank, status, told.message, &ignored) < 0)
        command_fail(&told);
    kill(self->keeper, SIGKILL);
    return status;
}

static int find_cpus(struct rank_process *self, struct error *err)
{
    const struct pattern *pattern = &self->request->pattern;
    self->topology = layout_load_topology(pattern, err);
    if (!self->topology ||
        layout_make(&self->layout, pattern, self->topology, &self->notes, err) < 0)
        return -1;
    const struct cpulist *cpus = layout_cpus(&self->layout, self->position.local_rank);
    if (!cpus)
        return error_set(err, "no CPUs are left for it: %s", self->layout.shortage.message);
    char *list = self->request->debug ? cpulist_ranges(cpus) : NULL;
    if (list)
        say(self, "CPUs %s", list);
    free(list);
    return cpulist_append(&self->cpus, cpus, err);
}

static int place(struct launch *launch, void *context, struct error *err)
{
    struct rank_process *self = context;
    if (self->role->checks_world &&
        launch_preload(launch, INSTALL_PRIVATE_LIB, WORLD_LIBRARY, err) < 0)
        return -1;
    if (placement_apply(&self->request->placement, self->topology, &self->cpus, launch,
                        &self->notes, err) < 0)
        return -1;
    say_notes(self);
    return 0;
}

static int run_pinned(void *context)
{
    struct rank_process *self = context;
    struct error err;
    char **command = request_program(self->request, self->position.rank)->argv;
    int status = launch_become(command, place, self, &err);
    return give_up(self, status, &err);
}

/*
 * When one rank fails, Hydra kills the others' process groups outright. The program stays in the
 * group; this process leaves it, to deliver what has been counted until then.
 */
static int leave_group(struct result *result, void *context, struct error *err)
{
    (void)result, (void)context, (void)err;
    setpgid(0, 0);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return 0;
}

static void say_remarks(struct rank_process *self)
{
    struct strlist *remarks = &self->delivery.remarks;
    for (size_t i = 0; i < remarks->count; i++)
        say(self, "%s", remarks->items[i]);
    strlist_clear(remarks);
}

static void keep_interval(struct result *result, void *context)
{
    delivery_keep_interval(&((struct rank_process *)context)->delivery, result);
}

static void deliver(struct result *result, void *context)
{
    struct rank_process *self = context;
    delivery_send(&self->delivery, result);
    say_remarks(self);
}

/* Counters take each CPU once. Threads beyond the end of the list start at its beginning again. */
static void drop_repeats(struct cpulist *cpus)
{
    char threads[32];
    size_t count = cpus->count;
    cpus->count = 0;
    for (size_t i = 0; i < count; i++)
        if (cpulist_find(cpus, cpus->ids[i]) < 0)
            cpus->ids[cpus->count++] = cpus->ids[i];
    snprintf(threads, sizeof threads, "%zu", count);
    setenv("OMP_NUM_THREADS", threads, false);
}

static int run_measured(void *context)
{
    struct rank_process *self = context;
    struct measure_request measuring =
        request_measuring(self->request, self->position.rank, self->topology, &self->cpus);
    measuring.observer = (struct measure_observer){
        .starting = leave_group, .sampled = keep_interval, .ended = deliver, .context = self};
    struct error err = {.message = "out of memory"};
    struct result *result = result_new();
    int status = EXIT_FAILURE;
    say_notes(self);
    if (cpulist_repeated(&self->cpus) >= 0)
        drop_repeats(&self->cpus);
    /* The folder's name is random, and all ranks have it. */
    measuring.job = keyset_hash(self->role->folder, strlen(self->role->folder)) | 1;
    measuring.record_dir = *self->delivery.records ? self->delivery.records : NULL;
    measuring.preload = self->role->checks_world ? WORLD_LIBRARY : NULL;
    run_id_parse(self->role->run, &measuring.run);
    if (result)
        result->expected_ranks = (int)self->role->world;
    int outcome = result ? measure(&measuring, result, &status, &err) : -1;
    delivery_tidy_up(&self->delivery);
    if (outcome < 0) {
        if (delivery_is_done(&self->delivery))
            say(self, "%s", err.message);
        else
            give_up(self, status, &err);
    }
    result_free(result);
    return status;
}

static void report_failure(const struct rank_process *self, int status)
{
    struct error ignored;
    int killer = status - LAUNCH_SIGNAL_BASE;
    bool crashed = killer > 0 && killer < SIGRTMIN;
    if (crashed)
        say(self, "ended with status %d (%s)", status, strsignal(killer));
    /* If this fails, the launcher's own status stands. */
    send_failure(&self->contact, self->position.rank, status, "", &ignored);
    if (crashed)
        keeper_die_of(killer);
}

int rank_main(const struct mpirun_request *request, const struct role *role)
{
    struct rank_process self = {request, role, .keeper = getpid()};
    struct outcome outcome = {EXIT_FAILURE};
    struct error err;
    contact_take(&self.contact);
    if (role_enter(request, &self.position, &err) < 0)
        return command_fail(&err);
    bool measured = request->groups.count && role->folder;
    int world = role->checks_world ? world_watch() : -1;
    if (find_cpus(&self, &err) < 0 ||
        (measured &&
         delivery_open(&self.delivery, request, role, &self.position, &self.contact, &err) < 0) ||
        keeper_run(measured ? run_measured : run_pinned, &self, measured ? SIGTERM : SIGKILL,
                   &outcome, &err) < 0)
        give_up(&self, EXIT_FAILURE, &err);
    delivery_close(&self.delivery);
    say_remarks(&self);
    if (world_check(world, launcher_adapter(request->mpi, &err), &err) < 0)
        outcome = (struct outcome){give_up(&self, EXIT_FAILURE, &err)};
    if (outcome.status && !outcome.interrupted)
        report_failure(&self, outcome.status);
    strlist_clear(&self.notes);
    cpulist_clear(&self.cpus);
    layout_clear(&self.layout);
    topology_free(self.topology);
    return outcome.status;
}
