#include "mpirun/rank/merger.h"

#include "base/command.h"
#include "mpirun/gather/arena.h"
#include "mpirun/gather/tree.h"
#include "mpirun/rank/errand.h"

#include <stdlib.h>

bool mergers_run(const struct launcher *launcher, const struct mpirun_request *request,
                 const struct role *role, struct hosts *hosts, size_t width)
{
    enum { LEAST_PATIENCE_SECONDS = 300, HOSTS_FOR_A_SECOND_MORE = 10 };
    struct child child;
    for (size_t i = 0; i < hosts->count; i++) {
        hosts->items[i].ranks = hosts->items[i].ranks && width;
        width -= hosts->items[i].ranks;
    }
    FILE *output = errand_run(launcher, request, role, hosts,
                              LEAST_PATIENCE_SECONDS + (long)hosts->count / HOSTS_FOR_A_SECOND_MORE,
                              &child, &(struct error){0});
    if (output)
        fclose(output);
    return output && !child.status && !child.interrupted_by;
}

int merger_main(const struct mpirun_request *request, const struct role *role)
{
    struct rank_position position;
    struct error err;
    SCOPED(tree_clear) struct tree tree = {role->folder, TREE_FAN_IN, role->by_path, role->saves};
    if (!role->folder || role_enter(request, &position, &err) < 0)
        return EXIT_FAILURE;
    arena_lend_to_json();
    int status = tree_grow(&tree, role->level, position.rank, &err);
    arena_take_back();
    if (request->debug && status < 0)
        command_note("%s: %s", position.host, err.message);
    else if (request->debug)
        command_note("%s: has merged node %ld-%ld", position.host, role->level, position.rank);
    return EXIT_SUCCESS;
}
