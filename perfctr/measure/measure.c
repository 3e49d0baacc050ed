#include "perfctr/measure/measure.h"

#include "perfctr/measure/marked.h"
#include "perfctr/measure/whole.h"

#include <time.h>

static int run_once(struct experiment *experiment, struct error *err)
{
    const struct measure_request *request = experiment->request;
    struct result *result = experiment->result;
    size_t former_count = result->rank_count;
    int outcome = request->markers || request->functions ? marked_run(experiment, err)
                                                         : whole_run(experiment, err);
    if (result->rank_count == former_count)
        return outcome;
    struct result_rank *rank = &result->ranks[former_count];
    rank->repeat = experiment->repeat;
    rank->exit_status = experiment->child.status;
    /* Without a command, a signal is the normal way to end. */
    rank->is_unfinished |= outcome < 0 || (request->command && experiment->child.interrupted_by);
    if (experiment->child.status != 0)
        experiment->failure_status = experiment->child.status;
    if (request->repeats > 1 && request->observer.repeated)
        request->observer.repeated(result, request->observer.context);
    return outcome;
}

/* Whether another run may follow. child_finish() reports a signal that came late. */
static bool may_go_on(struct child *child)
{
    if (child->status != 0 || child->interrupted_by)
        return false;
    child_finish(child);
    return !child->interrupted_by;
}

static int run_repeatedly(struct experiment *experiment, struct error *err)
{
    struct result *result = experiment->result;
    long wanted = experiment->request->repeats;
    int status = run_once(experiment, err);
    while (status == 0 && ++experiment->repeat < wanted) {
        if (!may_go_on(&experiment->child)) {
            strlist_addf(&result->notes, "run %d of %ld %s, so it is the last", experiment->repeat,
                         wanted, experiment->child.interrupted_by ? "was interrupted" : "failed");
            break;
        }
        status = run_once(experiment, err);
    }
    if (experiment->repeat > 0 && experiment->repeat < wanted)
        result->ranks[result->rank_count - 1].is_unfinished = true;
    return status;
}

int measure(const struct measure_request *request, struct result *result, int *status,
            struct error *err)
{
    struct experiment experiment;
    size_t former_count = result->rank_count;
    if (!result->start_time)
        result->start_time = time(NULL);
    result_add_run(result, request->run.started ? request->run : run_id_new(1));
    int outcome = experiment_prepare(&experiment, request, result, err) < 0
                      ? -1
                      : run_repeatedly(&experiment, err);
    *status = outcome < 0 ? experiment.failure_status : experiment.child.status;
    if (result->rank_count > former_count && request->observer.ended)
        request->observer.ended(result, request->observer.context);
    marked_forget(&experiment);
    experiment_clear(&experiment);
    return outcome;
}
