#include "mpirun/rank/delivery.h"

#include "base/host.h"
#include "base/output.h"
#include "base/text.h"
#include "mpirun/gather/remains.h"
#include "mpirun/gather/sender.h"
#include "result/runfile.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A folder that --record-dir names may be each host's own. */
static bool make_parent(const char *folder)
{
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s", (int)(basename(folder) - folder), folder);
    return output_make_folder(parent, &(struct error){0}) == 0;
}

int delivery_open(struct delivery *delivery, const struct mpirun_request *request,
                  const struct role *role, const struct rank_position *position,
                  const struct contact *contact, struct error *err)
{
    long first_rank = position->rank - position->local_rank;
    *delivery = (struct delivery){.contact = contact,
                                  .slot = {position->rank, first_rank > 0 ? first_rank : 0},
                                  .is_shared = folder_is_shared(role->folder),
                                  .is_of_many = role->world > FOLDER_MANY_RANKS};
    host_name(delivery->slot.host);
    const char *temporary = strlist_value(request->variables.items, "TMPDIR");
    folder_list_stores(&delivery->stores, role->folder,
                       temporary ? temporary : request->environment.temporary_folder);
    void *flag =
        mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    delivery->is_done = flag == MAP_FAILED ? NULL : flag;
    if (!delivery->is_done || delivery->stores.failed)
        return error_no_memory(err);
    if (!request->markers && !request->functions && !request->samples && !request->interval)
        return 0;
    bool uses_folder = delivery->is_shared || (request->record_dir && make_parent(role->folder));
    return folder_make_for_records(delivery->records, &delivery->stores, !uses_folder,
                                   &delivery->slot, err);
}

static void send_raw_file(struct delivery *delivery, const char *data, size_t size)
{
    struct error cause, err;
    if (delivery->is_shared && delivery->is_of_many &&
        folder_store(delivery->stores.items[0], &delivery->slot, data, size, &err) == 0)
        return;
    if (send_result(delivery->contact, &delivery->slot, data, size, &cause) == 0)
        return;
    long store = folder_store_anywhere(&delivery->stores, 0, &delivery->slot, data, size, &err);
    if (store < 0)
        strlist_addf(&delivery->remarks, "%s, and %s", cause.message, err.message);
    else
        strlist_addf(&delivery->remarks, "%s, so its result goes to %s", cause.message,
                     delivery->stores.items[store]);
}

static const char *timeline_path(char path[static PATH_MAX], const struct delivery *delivery)
{
    return snprintf(path, PATH_MAX, "%s/" FOLDER_TIMELINE, delivery->records) < PATH_MAX ? path
                                                                                         : "";
}

/* The rank keeps all its intervals, so a journal that fails costs nothing unless it is killed. */
void delivery_keep_interval(struct delivery *delivery, struct result *result)
{
    char path[PATH_MAX];
    struct result_rank *rank = result->ranks, whole = *rank;
    if (rank->interval_count == 1)
        journal_open(&delivery->timeline, timeline_path(path, delivery), result,
                     &(struct error){0});
    rank->intervals += rank->interval_count - 1;
    rank->interval_count = 1;
    journal_add_intervals(&delivery->timeline);
    *rank = whole;
}

void delivery_send(struct delivery *delivery, const struct result *result)
{
    char *data = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&data, &size);
    if (out)
        runfile_write(result, out);
    if (!out || fclose(out) != 0)
        strlist_add(&delivery->remarks, "out of memory for its result");
    else
        send_raw_file(delivery, data, size);
    free(data);
    *delivery->is_done = true;
    if (delivery->timeline.output.stream)
        unlink(timeline_path((char[PATH_MAX]){0}, delivery));
    journal_close(&delivery->timeline);
}

bool delivery_is_done(const struct delivery *delivery)
{
    return delivery->is_done && *delivery->is_done;
}

void delivery_tidy_up(const struct delivery *delivery)
{
    if (*delivery->records)
        folder_remove_for_records(delivery->records);
}

/* The records stay, as a process of the program may still add to them. */
static void stand_in(struct delivery *delivery)
{
    size_t size;
    char *data = remains_to_raw_file(delivery->records, &size, &delivery->remarks);
    if (data) {
        send_raw_file(delivery, data, size);
        strlist_addf(&delivery->remarks, "its tool was killed; its records stay in %s",
                     delivery->records);
    }
    free(data);
}

void delivery_close(struct delivery *delivery)
{
    if (*delivery->records && !delivery_is_done(delivery) &&
        !(delivery->is_shared && text_starts_with(delivery->records, delivery->stores.items[0])))
        stand_in(delivery);
    delivery_tidy_up(delivery);
    if (delivery->is_done)
        munmap(delivery->is_done, sizeof(bool));
    delivery->is_done = NULL;
    strlist_clear(&delivery->stores);
}
