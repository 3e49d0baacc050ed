#include "mpirun/rank/errand.h"

FILE *errand_run(const struct launcher *launcher, const struct mpirun_request *request,
                 const struct role *role, const struct hosts *hosts, long seconds,
                 struct child *child, struct error *err)
{
    struct rank_block block = {0};
    struct job_step step = {hosts,
                            &block,
                            1,
                            &request->launcher_options,
                            .probing = true,
                            .in_slurm = request->environment.in_slurm};
    struct launcher_call call = {0};
    struct launch launch = {0};
    FILE *output = NULL;
    for (size_t i = 0; i < hosts->count; i++)
        block.ranks += hosts->items[i].ranks;
    if (role_to_words(role, launcher->adapter, request, NULL, &block.words, err) == 0) {
        launcher_compose(launcher, &step, &call);
        if (call_prepare(&call, &launch, err) == 0)
            output = capture_output(&launch, false, seconds, child, err);
    }
    launch_clear(&launch);
    call_clear(&call);
    strlist_clear(&block.words);
    return output;
}
