#include "report/view.h"

#include "base/escape.h"
#include "report/view/estimates.h"
#include "report/view/findings.h"
#include "report/view/writers.h"
#include "report/waits.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_IN_A_NOTE = 5, MOST_WAITS_ON_A_TERMINAL = 20 };

/* One note for all the regions that have the flag. */
static void note_flag(struct strlist *notes, const struct sections *sections, uint32_t flag,
                      const char *meaning)
{
    char *names = NULL;
    size_t size, count = 0;
    struct keyset seen = {0}; /* a region has a section for each group */
    FILE *out = open_memstream(&names, &size);
    if (!out)
        return;
    for (size_t i = 0; i < sections->count; i++) {
        const char *name = sections->items[i].name;
        if (!(sections->items[i].flags & flag) ||
            keyset_add(&seen, name, strlen(name)) != (long)count || count++ >= MOST_NAMES_IN_A_NOTE)
            continue;
        fputs(count > 1 ? ", '" : "'", out);
        escape_terminal(out, name);
        putc('\'', out);
    }
    if (count > MOST_NAMES_IN_A_NOTE)
        fprintf(out, " and %zu more", count - MOST_NAMES_IN_A_NOTE);
    if (fclose(out) == 0 && count)
        strlist_add_once(notes, "region%s %s: %s", count > 1 ? "s" : "", names, meaning);
    free(names);
    keyset_clear(&seen);
}

static void note_flags(struct strlist *notes, const struct sections *sections)
{
    note_flag(notes, sections, ROW_OPEN,
              "still open when the program ended, so the last pass is incomplete");
    note_flag(notes, sections, ROW_TOO_SHORT,
              "so short that measuring costs more than 5% of the time; enclose more work");
    note_flag(
        notes, sections, SECTION_CROWDED,
        "threads shared a CPU and were there at overlapping times, so its runtime and rates are "
        "absent; give each thread its own CPU, or leave out -C for a column each");
}

int view_region_notes(const struct result *result, struct strlist *notes, struct error *err)
{
    struct sections sections;
    if (sections_build(&sections, result, false, err) < 0)
        return -1;
    note_flags(notes, &sections);
    sections_clear(&sections);
    return 0;
}

static void add_notes(struct strlist *notes, const struct sections *sections,
                      const struct view_options *options)
{
    note_flags(notes, sections);
    if (options->tree)
        note_flag(notes, sections, ROW_OVERLAPPED,
                  "outlasted the enclosing region or its RESET, so that has no exclusive values");
    for (size_t i = 0; i < sections->count; i++)
        if (has_own_tables(&sections->items[i]) &&
            hides_columns(options, sections->items[i].cell_count / sections->repeats))
            strlist_add_once(notes,
                             "with more than %zu columns a terminal gets the statistics only; use "
                             "-O, -o FILE or --save FILE for every rank",
                             options->widest);
}

static int write_waits(const struct writer *writer)
{
    struct waits waits;
    int status = waits_of_result(&waits, writer->sections->result, writer->err);
    if (status == 0)
        status = waits_write_tables(&waits, writer->options->widest ? MOST_WAITS_ON_A_TERMINAL : 0,
                                    writer->out, writer->err);
    waits_clear(&waits);
    return status;
}

/* Text has them among the findings. */
static int find_estimates(struct sampled_findings *sampled, const struct result *result,
                          enum view_format format, struct error *err)
{
    for (size_t i = 0; format != VIEW_TEXT && i < result->rank_count; i++)
        if (sampled_findings_add_rank(sampled, &result->ranks[i], err) < 0)
            return -1;
    return 0;
}

static int write_tables(const struct writer *writer)
{
    const struct sections *sections = writer->sections;
    for (size_t i = 0; i < sections->count; i++)
        if (has_own_tables(&sections->items[i]) &&
            write_section_tables(writer, &sections->items[i]) < 0)
            return -1;
    for (size_t group = 0; group < sections->result->group_count; group++)
        if (write_profile_tables(writer, (int32_t)group) < 0)
            return -1;
    return writer->options->format == VIEW_TEXT
               ? write_waits(writer)
               : estimates_write_tables(writer->estimates, true, writer->out, writer->err);
}

int view_write(const struct result *result, const struct view_options *options, FILE *out,
               struct strlist *notes, struct error *err)
{
    struct sections sections;
    SCOPED(sampled_findings_clear) struct sampled_findings sampled = {0};
    if (find_estimates(&sampled, result, options->format, err) < 0 ||
        sections_build(&sections, result, options->tree, err) < 0)
        return -1;
    struct writer writer = {&sections, options, out, err, &sampled.estimates};
    int status = options->format == VIEW_JSON  ? write_json(&writer)
                 : options->format == VIEW_XML ? write_xml(&writer)
                                               : write_tables(&writer);
    if (status == 0 && options->format == VIEW_TEXT)
        status = findings_write_for(result, out, err);
    add_notes(notes, &sections, options);
    sections_clear(&sections);
    return status;
}
