#include "report/html/page.h"

#include "config.h"

#include "base/escape.h"
#include "base/install.h"
#include "base/textfile.h"
#include "findings/verdict.h"
#include "report/compare/gate.h"
#include "report/html/description.h"
#include "report/html/measurements.h"
#include "report/html/sources.h"
#include "report/view/scaling.h"

enum { LARGEST_ASSET = 1 << 20 };

static int write_asset(const char *name, FILE *out, struct error *err)
{
    char path[PATH_MAX];
    struct textfile file;
    if (install_path(path, INSTALL_DATA, name, err) < 0 ||
        textfile_open(&file, path, LARGEST_ASSET, err) < 0)
        return -1;
    for (const char *line; (line = textfile_next(&file));)
        fprintf(out, "%s\n", line);
    textfile_close(&file);
    return 0;
}

static void write_program(const struct program *program, struct json *json)
{
    const struct callgraph *graph = &program->graph;
    json_open(json, NULL, '{');
    json_text(json, "path", program->path);
    json_open(json, "routines", '[');
    for (size_t i = 0; i < graph->node_count; i++) {
        const struct callgraph_node *node = &graph->nodes[i];
        json_open(json, NULL, '{');
        json_text(json, "name", node->name);
        json_text(json, "file", node->file);
        json_number(json, "line", node->line);
        json_number(json, "lastLine", node->last_line);
        json_raw(json, "library", program_is_library(node) ? "true" : "false");
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "calls", '[');
    for (size_t i = 0; i < graph->call_count; i++) {
        json_open(json, NULL, '[');
        json_number(json, NULL, (double)graph->calls[i].caller);
        json_number(json, NULL, (double)graph->calls[i].callee);
        json_number(json, NULL, graph->calls[i].line);
        json_close(json, ']');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_sources(const struct page *page, struct json *json, struct strlist *notes)
{
    const struct result *result = page->digest->result;
    struct sources sources = {json, page->source_folders, notes};
    for (size_t i = 0; i < result->region_count; i++)
        sources_write(&sources, result->regions[i].file);
    for (size_t i = 0; i < page->digest->findings.loops.count; i++)
        sources_write(&sources, page->digest->findings.loops.items[i].file);
    for (size_t i = 0; i < page->program_count; i++)
        for (size_t j = 0; j < page->programs[i].graph.node_count; j++)
            sources_write(&sources, page->programs[i].graph.nodes[j].file);
    struct verdict verdict;
    verdict_reach(&verdict, &page->digest->findings, result, &page->digest->waits);
    for (size_t i = 0; i < verdict.count; i++)
        sources_write(&sources, verdict.items[i].spot.file);
    sources_finish(&sources);
}

static void write_change(const struct change *change, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "region", change->region->name);
    json_text(json, "file", change->region->file);
    json_number(json, "line", change->region->kind == REGION_SAMPLE ? change->region->line : 0);
    json_text(json, "size", change->size);
    json_text(json, "group", change->group);
    json_text(json, "quantity", change->quantity);
    json_number(json, "old", change->sides[OLD].mean);
    json_number(json, "new", change->sides[NEW].mean);
    json_number(json, "percent", change_percent(change));
    json_number(json, "noise", change_noise_percent(change));
    json_text(json, "verdict", change_verdict(change));
    json_close(json, '}');
}

/* The page opens on the gate's quantity, or else on the first. */
static int write_comparison(const struct comparison *comparison, const char *metric,
                            struct json *json, struct error *err)
{
    SCOPED(comparison_walk_clear) struct comparison_walk walk = {comparison};
    const char *quantity = NULL;
    json_open(json, "comparison", '{');
    json_text(json, "old", comparison->names[OLD]);
    json_text(json, "new", comparison->names[NEW]);
    json_open(json, "changes", '[');
    for (const struct change *change; (change = comparison_next(&walk));) {
        if (!quantity && (!metric || gate_selects(metric, change)))
            quantity = change->quantity;
        write_change(change, json);
    }
    json_close(json, ']');
    json_text(json, "metric", quantity);
    json_close(json, '}');
    return walk.failed ? error_no_memory(err) : 0;
}

static int write_data(const struct page *page, FILE *out, struct strlist *notes, struct error *err)
{
    struct json json = {out, .digits = 7};
    SCOPED(selection_clear) struct selection selection = {0};
    if (selection_make(&selection, page->digest, err) < 0)
        return -1;
    json_open(&json, NULL, '{');
    json_text(&json, "title", page->title);
    json_text(&json, "version", PACKAGE_STRING);
    page_description_write(page->digest, &selection, &json);
    json_open(&json, "programs", '[');
    for (size_t i = 0; i < page->program_count; i++)
        write_program(&page->programs[i], &json);
    json_close(&json, ']');
    json_open(&json, "sources", '[');
    if (page->with_source)
        write_sources(page, &json, notes);
    json_close(&json, ']');
    json_texts(&json, "reportNotes", notes);
    if (page->comparison && write_comparison(page->comparison, page->metric, &json, err) < 0)
        return -1;
    if (page->study)
        scaling_write_json(page->study, &json);
    int status = measurements_write(page->digest, &selection, &json, err);
    json_close(&json, '}');
    return status;
}

int page_write(const struct page *page, FILE *out, struct strlist *notes, struct error *err)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>",
          out);
    escape_xml(out, page->title);
    fputs("</title>\n<style>\n", out);
    if (write_asset("report/style.css", out, err) < 0)
        return -1;
    fputs("</style>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n"
          "<script id=\"data\" type=\"application/json\">",
          out);
    if (write_data(page, out, notes, err) < 0)
        return -1;
    fputs("</script>\n<script type=\"module\">\n", out);
    if (write_asset("report/script.js", out, err) < 0)
        return -1;
    fputs("</script>\n</html>\n", out);
    return 0;
}
