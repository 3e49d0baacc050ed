#include "perfctr/measure/measure.h"

#include "perfctr/measure/marked.h"
#include "perfctr/measure/whole.h"

#include <time.h>

static int run_once(struct experiment *experiment, int repeat, struct error *err)
{
    const struct measure_request *request = experiment->request;
    struct result *result = experiment->result;
    size_t former_count = result->rank_count;
    int outcome = request->markers || request->functions ? marked_run(experiment, err)
                                                         : whole_run(experiment, err);
    if (result->rank_count > former_count) {
        result->ranks[former_count].repeat = repeat;
        result->ranks[former_count].exit_status = experiment->child.status;
        if (experiment->child.status != 0)
            experiment->failure_status = experiment->child.status;
    }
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
    int status = run_once(experiment, 0, err);
    for (int done = 1; done < experiment->request->repeats && status == 0; done++) {
        if (!may_go_on(&experiment->child)) {
            strlist_addf(&experiment->result->notes, "run %d of %ld %s, so it is the last", done,
                         experiment->request->repeats,
                         experiment->child.interrupted_by ? "was interrupted" : "failed");
            break;
        }
        status = run_once(experiment, done, err);
    }
    return status;
}

int measure(const struct measure_request *request, struct result *result, int *status,
            struct error *err)
{
    struct experiment experiment;
    size_t former_count = result->rank_count;
    if (!result->start_time)
        result->start_time = time(NULL);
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
