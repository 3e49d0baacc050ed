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
    SCOPED(sections_clear) struct sections sections = {0};
    if (sections_build(&sections, result, false, err) < 0)
        return -1;
    note_flags(notes, &sections);
    return 0;
}

static void note_estimates(struct strlist *notes, const struct sections *sections)
{
    double worst = 0, error;
    for (const struct section *at = sections->items; at < sections->items + sections->count; at++)
        for (size_t i = 0; at->summary && at->summary->spreads &&
                           i < summary_spread_count(sections->result, at->group);
             i++) {
            spread_statistics(&at->summary->spreads[i], &error);
            worst = fmax(worst, error);
        }
    if (worst > 0)
        strlist_add_once(notes, "percentiles are estimated from histograms, to within %.2g%%",
                         100 * worst);
}

static void add_notes(struct strlist *notes, const struct sections *sections,
                      const struct view_options *options)
{
    note_flags(notes, sections);
    if (options->tree)
        note_flag(notes, sections, ROW_OVERLAPPED,
                  "outlasted the enclosing region or its RESET, so that has no exclusive values");
    note_estimates(notes, sections);
    for (size_t i = 0; i < sections->count && options->widest && !options->summary; i++)
        if (has_own_tables(&sections->items[i]) &&
            (sections->items[i].summary ||
             hides_columns(options, sections->items[i].cell_count / sections->repeats)))
            strlist_add_once(notes,
                             "with more than %zu columns a terminal gets the statistics only; use "
                             "-O, -o FILE or --save FILE for every rank",
                             options->widest);
}

static int write_tables(const struct writer *writer, const struct view *view)
{
    const struct sections *sections = writer->sections;
    for (size_t i = 0; i < sections->count; i++)
        if (has_own_tables(&sections->items[i]) &&
            write_section_tables(writer, &sections->items[i]) < 0)
            return -1;
    for (size_t group = 0; group < sections->result->group_count; group++)
        if (write_profile_tables(writer, (int32_t)group) < 0)
            return -1;
    if (writer->options->format != VIEW_TEXT)
        return estimates_write_tables(writer->estimates, true, writer->out, writer->err);
    bool is_brief = writer->options->widest || writer->options->summary;
    if (waits_write_tables(&view->waits, is_brief ? MOST_WAITS_ON_A_TERMINAL : 0, writer->out,
                           writer->err) < 0)
        return -1;
    return findings_write_found(&view->findings, sections->result, writer->out, writer->err);
}

int view_write_finished(const struct view *view, const struct view_options *options, FILE *out,
                        struct strlist *notes, struct error *err)
{
    struct view_options settled = *options;
    settled.summary |= view->is_summary;
    struct writer writer = {&view->sections, &settled, out, err, &view->findings.sampled.estimates};
    int status = options->format == VIEW_JSON  ? write_json(&writer)
                 : options->format == VIEW_XML ? write_xml(&writer)
                                               : write_tables(&writer, view);
    add_notes(notes, &view->sections, options);
    return status;
}

int view_add_summary(struct view *view, const struct summary *summary, struct error *err)
{
    view->is_summary = true;
    return sections_add_summary(&view->sections, summary, err);
}

int view_add_rank(struct view *view, const struct result_rank *rank, struct error *err)
{
    if (!view->is_summary && sections_add_rank(&view->sections, rank, err) < 0)
        return -1;
    return findings_add_rank(&view->findings, view->sections.result, rank, err) < 0
               ? -1
               : waits_add_rank(&view->waits, rank, err);
}

int view_add_ranks(struct view *view, struct error *err)
{
    const struct result *result = view->sections.result;
    for (size_t i = 0; i < result->rank_count; i++)
        if (view_add_rank(view, &result->ranks[i], err) < 0)
            return -1;
    return 0;
}

int view_finish(struct view *view, struct error *err)
{
    return sections_finish(&view->sections, err) < 0 ? -1 : waits_finish(&view->waits, err);
}

int view_write(const struct result *result, const struct view_options *options, FILE *out,
               struct strlist *notes, struct error *err)
{
    SCOPED(view_clear) struct view view = view_new(result, options->tree);
    if (view_add_ranks(&view, err) < 0 || view_finish(&view, err) < 0)
        return -1;
    return view_write_finished(&view, options, out, notes, err);
}

void view_clear(struct view *view)
{
    sections_clear(&view->sections);
    findings_clear(&view->findings);
    waits_clear(&view->waits);
}
