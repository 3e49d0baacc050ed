#include "sampling/extras.h"

#include "base/array.h"
#include "sampling/tasks.h"

/* Their buffers are small, since there is one for each event and CPU. */
enum { ROUND_MILLISECONDS = 25 };

void extras_start(struct extras *extras, struct channel *channel, struct store *store,
                  const struct spaces *spaces)
{
    const struct sampling_request *request = &channel->request;
    SCOPED_FREE struct listed_task *tasks = NULL;
    long count = tasks_list(&tasks, channel->folder, &channel->group_note);
    if (count < 0)
        return;
    struct sampled_process process = {channel->pid,  channel->folder, tasks,
                                      (size_t)count, store,           spaces};
    if (*request->groups)
        groups_start(&extras->groups, &process, request->groups,
                     *request->event ? 0 : request->period, &channel->group_note);
    pages_start(&extras->pages, &process);
}

int extras_milliseconds(const struct extras *extras, int usual)
{
    bool is_busy = extras->groups.counter_count || extras->pages.node_count;
    return is_busy && usual > ROUND_MILLISECONDS ? ROUND_MILLISECONDS : usual;
}

void extras_update(struct extras *extras, bool is_wanted)
{
    groups_update(&extras->groups, is_wanted);
    pages_update(&extras->pages, is_wanted);
}

void extras_clear(struct extras *extras)
{
    groups_clear(&extras->groups);
    pages_clear(&extras->pages);
}
