#include "result/live/waits.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/keyed.h"
#include "result/live/names.h"
#include "result/tau/name.h"

#include <stdlib.h>

/* All of it goes into one line of a profile. */
enum { MOST_CAUSES = 512, MOST_SPECIMENS = 1024, FEWEST_SITE_SPECIMENS = 8 };

struct waits_writer {
    const struct live_entries *entries;
    struct resolver *resolver;
    struct result *names; /* its own, since these regions may have no rows */
    struct json json;
    bool failed;
};

static struct result_region region_of(struct waits_writer *writer, uint32_t number)
{
    struct error ignored;
    int32_t region = live_define_region(writer->names, writer->entries->regions[number],
                                        writer->resolver, &ignored);
    writer->failed |= region < 0;
    return region < 0 ? (struct result_region){"", .file = ""} : writer->names->regions[region];
}

static void write_time(struct waits_writer *writer, uint64_t ticks)
{
    long double seconds = (long double)ticks * writer->entries->header->seconds_per_tick;
    json_number(&writer->json, NULL, roundl(seconds * NANOSECONDS_PER_SECOND));
}

static void write_site(struct waits_writer *writer, const struct live_site *site)
{
    struct json *json = &writer->json;
    struct result_region region = region_of(writer, site->region);
    const char *call = region.name + (tau_is_site(region.name) ? strlen(TAU_SITE_MARK) : 0);
    const char *routine = strstr(call, TAU_SITE_SEPARATOR);
    char *function = strndup(call, strcspn(call, "( "));
    writer->failed |= !function;
    json_open(json, NULL, '[');
    json_text(json, NULL, function);
    json_text(json, NULL, routine ? routine + strlen(TAU_SITE_SEPARATOR) : "");
    json_text(json, NULL, region.file);
    json_integer(json, NULL, region.line);
    json_number(json, NULL, site->calls);
    write_time(writer, site->ticks);
    write_time(writer, site->untold_ticks);
    json_number(json, NULL, site->sampled_calls);
    write_time(writer, site->sampled_ticks);
    json_close(json, ']');
    free(function);
}

static void write_activity(struct waits_writer *writer, const struct live_activity *activity)
{
    struct json *json = &writer->json;
    json_open(json, NULL, '[');
    json_text(json, NULL,
              activity->timer == LIVE_NONE ? ""
                                           : region_of(writer, (uint32_t)activity->timer).name);
    json_integer(json, NULL, activity->site);
    json_integer(json, NULL, activity->is_in_call != 0);
    json_close(json, ']');
}

static void write_wait(struct waits_writer *writer, const struct live_wait *wait)
{
    const int64_t numbers[] = {wait->site,      wait->kind,          wait->late.rank,
                               wait->late.site, wait->late.activity, wait->is_estimate != 0};
    json_open(&writer->json, NULL, '[');
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
        json_integer(&writer->json, NULL, numbers[i]);
    json_number(&writer->json, NULL, wait->calls);
    write_time(writer, wait->ticks);
    write_time(writer, wait->error_ticks);
    json_close(&writer->json, ']');
}

static int longer_first(const void *left, const void *right)
{
    const struct live_wait *a = left, *b = right;
    return (a->ticks < b->ticks) - (a->ticks > b->ticks);
}

/* The shortest lose their causes, but not their time. */
static void write_waits(struct waits_writer *writer)
{
    size_t count = writer->entries->wait_count, rest_count = 0;
    struct live_wait *waits = calloc(count + 1, sizeof *waits), *rests = NULL;
    struct keyset keys = {0};
    if ((writer->failed |= !waits))
        count = 0;
    for (size_t i = 0; i < count; i++)
        waits[i] = *writer->entries->waits[i];
    if (count)
        qsort(waits, count, sizeof *waits, longer_first);
    for (size_t i = 0; i < count && i < MOST_CAUSES; i++)
        write_wait(writer, &waits[i]);
    for (size_t i = MOST_CAUSES; i < count; i++) {
        uint32_t key[] = {waits[i].site, waits[i].kind, waits[i].is_estimate};
        struct live_wait *rest = KEYED_ELEMENT(&keys, key, rests, rest_count);
        if ((writer->failed |= !rest))
            break;
        waits[i].late = (struct lateness){LIVE_NONE, LIVE_NONE, LIVE_NONE};
        waits[i].calls += rest->calls;
        waits[i].ticks += rest->ticks;
        waits[i].error_ticks += rest->error_ticks;
        *rest = waits[i];
    }
    for (size_t i = 0; i < rest_count; i++)
        write_wait(writer, &rests[i]);
    keyset_clear(&keys);
    free(rests);
    free(waits);
}

static int lower_lot_first(const void *left, const void *right)
{
    uint64_t a = specimen_lot(((const struct specimen *)left)->name);
    uint64_t b = specimen_lot(((const struct specimen *)right)->name);
    return (a > b) - (a < b);
}

static void write_specimens(struct waits_writer *writer, struct live_specimens site)
{
    size_t share = MOST_SPECIMENS / writer->entries->specimens_count;
    qsort(site.items, site.count, sizeof *site.items, lower_lot_first);
    for (size_t i = 0; i < site.count && (i < share || i < FEWEST_SITE_SPECIMENS); i++) {
        const struct specimen *specimen = &site.items[i];
        const int64_t numbers[] = {site.site,          specimen->role,  (int64_t)specimen->name,
                                   specimen->activity, specimen->party, specimen->group};
        json_open(&writer->json, NULL, '[');
        for (size_t at = 0; at < ARRAY_LENGTH(numbers); at++)
            json_integer(&writer->json, NULL, numbers[at]);
        write_time(writer, specimen->ticks);
        json_close(&writer->json, ']');
    }
}

static void write_all(struct waits_writer *writer)
{
    const struct live_entries *entries = writer->entries;
    struct json *json = &writer->json;
    json_open(json, NULL, '{');
    for (size_t i = 0; i < entries->metadata_count; i++) {
        const char *key = entries->metadata[i]->strings;
        if (strcmp(key, WAITS_JOB_KEY) == 0)
            json_text(json, "job", live_next_string(key));
        else if (strcmp(key, WAITS_BOARD_KEY) == 0)
            json_text(json, "board", live_next_string(key));
    }
    json_open(json, "sites", '[');
    for (size_t i = 0; i < entries->site_count; i++)
        write_site(writer, entries->sites[i]);
    json_close(json, ']');
    json_open(json, "activities", '[');
    for (size_t i = 0; i < entries->activity_count; i++)
        write_activity(writer, entries->activities[i]);
    json_close(json, ']');
    json_open(json, "waits", '[');
    write_waits(writer);
    json_close(json, ']');
    json_open(json, "specimens", '[');
    for (size_t i = 0; i < entries->specimens_count; i++)
        write_specimens(writer, *entries->specimens[i]);
    json_close(json, ']');
    json_close(json, '}');
}

char *live_waits_text(const struct live_entries *entries, struct resolver *resolver)
{
    char *text = NULL;
    size_t size;
    struct waits_writer writer = {entries, resolver, result_new(), {open_memstream(&text, &size)}};
    writer.failed = !writer.names || !writer.json.out;
    if (!writer.failed)
        write_all(&writer);
    writer.failed |= writer.json.out && fclose(writer.json.out) != 0;
    result_free(writer.names);
    if (!writer.failed)
        return text;
    free(text);
    return NULL;
}
