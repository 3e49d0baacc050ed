#include "report/html/description.h"

#include "base/text.h"
#include "report/digest/ledger.h"
#include "report/html/program.h"
#include "report/view/findings.h"
#include "result/code_labels.h"
#include "result/runfile/words.h"

#include <string.h>

static void write_machine(const struct result_machine *machine, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", machine->cpu_name);
    json_text(json, "type", machine->cpu_type);
    json_number(json, "clock", machine->clock_hz);
    json_number(json, "sockets", machine->sockets);
    json_number(json, "numaDomains", machine->numa_domains);
    json_open(json, "cpus", '[');
    for (size_t i = 0; i < machine->cpu_count; i++) {
        const struct result_cpu *cpu = &machine->cpus[i];
        json_open(json, NULL, '{');
        json_number(json, "id", cpu->id);
        json_number(json, "core", cpu->core);
        json_number(json, "llc", cpu->llc);
        json_number(json, "numa", cpu->numa);
        json_number(json, "socket", cpu->socket);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_meaning(const struct meaning *meaning, struct json *json)
{
    static const char *const keys[ASPECT_COUNT] = {"direction", "role",      "subject",
                                                   "flow",      "precision", "vectors"};
    json_open(json, NULL, '{');
    for (enum meaning_aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        json_text(json, keys[aspect], meaning_word(meaning, aspect));
    json_number(json, "scale", meaning_scale(meaning));
    json_close(json, '}');
}

static void write_group(const struct result_group *group, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", group->name);
    json_open(json, "columns", '[');
    for (size_t i = 0; i < ledger_width(group); i++)
        json_text(json, NULL, ledger_column_name(group, i));
    json_close(json, ']');
    json_open(json, "counters", '[');
    for (size_t i = 0; i < group->event_count; i++)
        json_text(json, NULL, group->events[i].counter);
    json_close(json, ']');
    json_open(json, "meanings", '[');
    for (size_t i = 0; i < group->metric_count; i++)
        write_meaning(&group->metrics[i].meaning, json);
    json_close(json, ']');
    json_close(json, '}');
}

/* Code without debugging data is filed under its library. */
static bool is_in_library(const struct result_region *region)
{
    if (region->placeholder == PLACEHOLDER_UNNAMED)
        return strstr(basename(region->name), ".so");
    if (text_has_word(region->label, "|", LABEL_LIBRARY))
        return true;
    return *region->file && (program_is_system_file(region->file) ||
                             (!region->line && strstr(basename(region->file), ".so")));
}

static void write_region(const struct result_region *region, struct json *json)
{
    static const char *const roles[] = {[REGION_OWN] = "own",
                                        [REGION_MPI_CALL] = "mpi",
                                        [REGION_MPI_SETUP] = "mpi",
                                        [REGION_MPI_WAIT] = "wait",
                                        [REGION_OURS] = "ours",
                                        [REGION_CONTEXT] = "context",
                                        [REGION_IN_KERNEL] = "unsampled",
                                        [REGION_RUNNING] = "unsampled",
                                        [REGION_CPU_WAIT] = "idle",
                                        [REGION_ASLEEP] = "idle",
                                        [REGION_OPENMP_SHARE] = "share",
                                        [REGION_OPENMP_WAIT] = "idle",
                                        [REGION_OPENMP_IDLE] = "idle",
                                        [REGION_INLINED] = "inlined",
                                        [REGION_THREAD_WAIT] = "idle"};
    static const char *const placeholders[] = {[PLACEHOLDER_NONE] = "",
                                               [PLACEHOLDER_THREAD] = "thread",
                                               [PLACEHOLDER_MEASURING] = "measuring",
                                               [PLACEHOLDER_UNNAMED] = "unnamed",
                                               [PLACEHOLDER_CUT] = "cut",
                                               [PLACEHOLDER_CALLERS] = "callers",
                                               [PLACEHOLDER_UNTIMED] = "untimed"};
    json_open(json, NULL, '{');
    json_text(json, "name", region->name);
    json_text(json, "kind", REGION_KIND_WORDS[region->kind]);
    json_text(json, "file", region->file);
    json_number(json, "line", region->line);
    json_text(json, "label", region->label);
    json_text(json, "role", roles[region->role]);
    json_text(json, "placeholder", placeholders[region->placeholder]);
    json_raw(json, "library", is_in_library(region) ? "true" : "false");
    json_close(json, '}');
}

static void write_definitions(const struct result *result, struct json *json)
{
    json_open(json, "machines", '[');
    for (size_t i = 0; i < result->machine_count; i++)
        write_machine(&result->machines[i], json);
    json_close(json, ']');
    json_open(json, "groups", '[');
    for (size_t i = 0; i < result->group_count; i++)
        write_group(&result->groups[i], json);
    json_close(json, ']');
    json_open(json, "regions", '[');
    for (size_t i = 0; i < result->region_count; i++)
        write_region(&result->regions[i], json);
    json_close(json, ']');
    json_open(json, "paths", '[');
    for (size_t i = 0; i < result->path_count; i++) {
        json_open(json, NULL, '[');
        json_number(json, NULL, result->paths[i].parent);
        json_number(json, NULL, result->paths[i].region);
        json_close(json, ']');
    }
    json_close(json, ']');
}

/* Of all ranks, whichever the page lists. */
static void write_job(const struct digest *digest, const struct selection *selection,
                      struct json *json)
{
    const struct lineup *lineup = &digest->lineup;
    json_open(json, "job", '{');
    json_number(json, "ranks", (double)rank_set_size(&lineup->numbers));
    json_number(json, "places", (double)lineup->place_count);
    json_number(json, "cpus", (double)selection->tenancy.used_cpus);
    json_open(json, "hosts", '[');
    for (size_t i = 0; i < lineup->hosts.count; i++)
        json_text(json, NULL,
                  result_string(digest->result, *(const int32_t *)keyset_key(&lineup->hosts, i)));
    json_close(json, ']');
    json_close(json, '}');
}

static void write_ranks(const struct digest *digest, const struct selection *selection,
                        struct json *json)
{
    json_open(json, "ranks", '[');
    for (size_t i = 0; i < digest->lineup.rank_count; i++) {
        const struct lineup_rank *rank = &digest->lineup.ranks[i];
        if (selection->ranks[i] == RESULT_NONE)
            continue;
        json_open(json, NULL, '{');
        json_number(json, "rank", rank->rank);
        json_number(json, "repeat", rank->repeat);
        json_text(json, "host", result_string(digest->result, rank->host));
        json_number(json, "machine", rank->machine);
        json_number(json, "status", rank->exit_status);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_places(const struct digest *digest, const struct selection *selection,
                         struct json *json)
{
    json_open(json, "places", '[');
    for (size_t i = 0; i < digest->lineup.place_count; i++) {
        const struct lineup_place *place = &digest->lineup.places[i];
        if (selection->places[i] == RESULT_NONE)
            continue;
        json_open(json, NULL, '[');
        json_number(json, NULL, selection->ranks[place->rank]);
        json_text(json, NULL, PLACE_KIND_WORDS[place->kind]);
        json_number(json, NULL, place->cpu);
        json_number(json, NULL, place->thread);
        json_close(json, ']');
    }
    json_close(json, ']');
}

static void write_user_events(const struct digest *digest, struct json *json)
{
    json_open(json, "userEvents", '[');
    for (size_t i = 0; i < digest->user_event_count; i++) {
        const struct result_user_event *event = &digest->user_events[i].sum;
        double runs = (double)digest->user_events[i].runs;
        double mean = event->sum / (double)event->count;
        json_open(json, NULL, '{');
        json_text(json, "name", result_string(digest->result, event->name));
        json_number(json, "count", (double)event->count / runs);
        json_number(json, "total", event->sum / runs);
        json_number(json, "mean", mean);
        json_number(json, "minimum", event->minimum);
        json_number(json, "maximum", event->maximum);
        json_number(json, "deviation",
                    sqrt(fmax(0, event->sum_of_squares / (double)event->count - mean * mean)));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_ceilings(const struct result *result, struct json *json)
{
    json_open(json, "ceilings", '[');
    for (size_t i = 0; i < result->ceiling_count; i++) {
        const struct result_ceiling *ceiling = &result->ceilings[i];
        json_open(json, NULL, '{');
        json_text(json, "name", result_string(result, ceiling->name));
        json_text(json, "kernel", result_string(result, ceiling->kernel));
        json_raw(json, "bandwidth", ceiling->bandwidth ? "true" : "false");
        json_number(json, "rate", ceiling->rate);
        json_number(json, "cpus", ceiling->cpu_count);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void page_description_write(const struct digest *digest, const struct selection *selection,
                            struct json *json)
{
    const struct result *result = digest->result;
    json_texts(json, "command", &result->command);
    json_open(json, "notes", '[');
    for (size_t i = 0; i < result->notes.count; i++) {
        struct result_note note = result_note_at(result, i);
        json_open(json, NULL, '{');
        json_text(json, "text", result->notes.items[i]);
        if (note.code == NOTE_ABSENCE)
            json_text(json, "reason", result_string(result, (int32_t)note.reason));
        json_close(json, '}');
    }
    json_close(json, ']');
    json_texts(json, "metadata", &digest->metadata);
    json_number(json, "start", (double)result->start_time);
    json_number(json, "expectedRanks", result->expected_ranks);
    json_number(json, "repeats", (double)digest->lineup.repeats.count);
    write_definitions(result, json);
    write_job(digest, selection, json);
    write_ranks(digest, selection, json);
    write_places(digest, selection, json);
    write_user_events(digest, json);
    write_ceilings(result, json);
    findings_write_for_page(&digest->findings, result, &digest->waits, json);
}
