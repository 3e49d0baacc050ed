#include "markerapi/library/plugin/host.h"

#include "markerapi/library/plugin/attach.h"
#include "result/machine.h"
#include "topology/load.h"

static struct library_host host;
static unsigned users;

static int load(struct error *err)
{
    host.topology = topology_load(TOPOLOGY_IN_PROGRAM, err);
    if (!host.topology)
        return -1;
    host.result = result_new();
    if (!host.result)
        return error_no_memory(err);
    int32_t machine = result_add_machine(host.result, host.topology, err);
    if (machine < 0 || !result_add_rank(host.result, 0, "", machine, err))
        return -1;
    host.machine = &host.result->machines[machine];
    host.target = (struct event_target){host.machine->architecture, host.machine->clock_hz};
    return 0;
}

const struct library_host *host_acquire(enum host_user user)
{
    struct error err;
    if (!users && load(&err) < 0) {
        library_fail(&err);
        host_release(user);
        return NULL;
    }
    users |= user;
    return &host;
}

void host_release(enum host_user user)
{
    users &= ~(unsigned)user;
    if (users)
        return;
    result_free(host.result);
    topology_free(host.topology);
    host = (struct library_host){0};
}
