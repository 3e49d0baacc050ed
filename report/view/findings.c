#include "report/view/findings.h"

#include "base/table.h"
#include "report/view/estimates.h"
#include "report/view/loops.h"
#include "report/view/placement.h"
#include "report/view/verdict.h"

#include <string.h>

enum { ROWS_IN_A_TABLE = 5, ROWS_IN_JSON = 100, WIDEST_NAME = 60 };

static const struct {
    const char *key, *label, *loss;
} KINDS[EFFICIENCY_COUNT] = {
    [EFFICIENCY_PARALLEL] = {"parallel", "Parallel efficiency", "all of the losses below"},
    [EFFICIENCY_MPI_LOAD_BALANCE] = {"mpi_load_balance", "MPI load balance",
                                     "ranks that have less work than the busiest"},
    [EFFICIENCY_MPI_COMMUNICATION] = {"mpi_communication", "MPI communication",
                                      "the time that even the busiest rank spends in MPI"},
    [EFFICIENCY_OPENMP_SERIALISATION] = {"openmp_serialisation", "OpenMP serialisation",
                                         "threads that idle outside parallel regions"},
    [EFFICIENCY_OPENMP_LOAD_BALANCE] = {"openmp_load_balance", "OpenMP load balance",
                                        "threads that have less work than the busiest"},
    [EFFICIENCY_OPENMP_SCHEDULING] = {"openmp_scheduling", "OpenMP scheduling",
                                      "the time that even the busiest thread waits"},
};

static int write_efficiencies(const struct efficiency *figures, FILE *out, struct error *err)
{
    struct table table = {0};
    table_row(&table);
    table_text(&table, "Efficiency");
    table_text(&table, "Value");
    table_text(&table, "The rest is lost to");
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_COUNT; kind++) {
        table_row(&table);
        table_label(&table, "%s%s", kind == EFFICIENCY_PARALLEL ? "" : "  ", KINDS[kind].label);
        if (isnan(figures[kind].value)) {
            table_figure(&table, "-");
            table_label(&table, "(%s)", figures[kind].reason);
        } else {
            table_figure(&table, "%.2f", figures[kind].value);
            table_label(&table, "%s", KINDS[kind].loss);
        }
    }
    int status = table_write_text(&table, out, err);
    table_clear(&table);
    return status;
}

/* A routine's parallel regions differ only in their lines. */
static void add_cost_label(struct table *table, const struct result_region *region)
{
    const char *parameters = strchr(region->name, '(');
    int length =
        (int)(strlen(region->name) > WIDEST_NAME && parameters ? (size_t)(parameters - region->name)
                                                               : strlen(region->name));
    if (region->line > 0)
        table_label(table, "  %.*s at %s:%d", length, region->name, basename(region->file),
                    region->line);
    else
        table_label(table, "  %.*s", length, region->name);
}

static int write_cost(const struct cost *cost, const struct result *result, FILE *out,
                      struct error *err)
{
    int32_t regions[ROWS_IN_A_TABLE];
    SCOPED(table_clear) struct table table = {0};
    if (isnan(cost_share(cost)))
        return 0;
    table_row(&table);
    table_text(&table, "Cost of measuring (estimate)");
    table_text(&table, "Time [s]");
    table_text(&table, "Share [%%]");
    table_row(&table);
    table_label(&table, "The run");
    table_number(&table, cost->seconds);
    table_figure(&table, "%.1f", 100 * cost_share(cost));
    size_t count = cost->regions ? cost_list_highest(cost, regions, ROWS_IN_A_TABLE) : 0;
    for (size_t i = 0; i < count; i++) {
        double seconds = cost->regions[regions[i]];
        table_row(&table);
        add_cost_label(&table, &result->regions[regions[i]]);
        table_number(&table, seconds);
        table_figure(&table, "%.1f", 100 * cost_share(cost) * seconds / cost->seconds);
    }
    return table_write_text(&table, out, err);
}

static int write_tables(const struct findings *findings, const struct result *result, bool always,
                        FILE *out, struct error *err)
{
    struct efficiency figures[EFFICIENCY_COUNT];
    if (loops_write_table(&findings->loops, out, err) < 0)
        return -1;
    if (estimates_write_tables(&findings->sampled.estimates, false, out, err) < 0 ||
        page_placement_write_table(&findings->sampled.placement, out, err) < 0)
        return -1;
    if ((efficiency_compute(figures, &findings->efficiency, result) || always) &&
        write_efficiencies(figures, out, err) < 0)
        return -1;
    return write_cost(&findings->cost, result, out, err);
}

int findings_write_text(const struct findings *findings, const struct result *result,
                        const struct waits *waits, FILE *out, struct error *err)
{
    struct verdict verdict;
    verdict_reach(&verdict, findings, result, waits);
    verdict_write_text(&verdict, false, out);
    fputc('\n', out);
    return write_tables(findings, result, true, out, err);
}

int findings_write_found(const struct findings *findings, const struct result *result, FILE *out,
                         struct error *err)
{
    return write_tables(findings, result, false, out, err);
}

static void write_cost_json(const struct cost *cost, const struct result *result, struct json *json)
{
    int32_t regions[ROWS_IN_JSON];
    if (isnan(cost_share(cost))) {
        json_raw(json, "overhead", "null");
        return;
    }
    json_open(json, "overhead", '{');
    json_number(json, "share", cost_share(cost));
    json_number(json, "seconds", cost->seconds);
    json_open(json, "rows", '[');
    for (size_t i = 0, count = cost_list_highest(cost, regions, ROWS_IN_JSON); i < count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "routine", result->regions[regions[i]].name);
        json_text(json, "file", result->regions[regions[i]].file);
        json_integer(json, "line", result->regions[regions[i]].line);
        json_number(json, "seconds", cost->regions[regions[i]]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_sampled_json(const struct sampled_findings *sampled, struct json *json)
{
    estimates_write_json(&sampled->estimates, json);
    page_placement_write_json(&sampled->placement, json);
}

void findings_write_json(const struct findings *findings, const struct result *result,
                         const struct waits *waits, struct json *json)
{
    struct efficiency figures[EFFICIENCY_COUNT];
    struct verdict verdict;
    verdict_reach(&verdict, findings, result, waits);
    verdict_write_json(&verdict, json);
    efficiency_compute(figures, &findings->efficiency, result);
    json_open(json, "efficiency", '{');
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_COUNT; kind++)
        json_number(json, KINDS[kind].key, figures[kind].value);
    json_close(json, '}');
    write_sampled_json(&findings->sampled, json);
    json_open(json, "efficiency_absent", '{');
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_COUNT; kind++)
        if (isnan(figures[kind].value))
            json_text(json, KINDS[kind].key, figures[kind].reason);
    json_close(json, '}');
    write_cost_json(&findings->cost, result, json);
    loops_write_json(&findings->loops, json);
}

void findings_write_for_page(const struct findings *findings, const struct result *result,
                             const struct waits *waits, struct json *json)
{
    const struct cost *cost = &findings->cost;
    struct efficiency figures[EFFICIENCY_COUNT];
    struct verdict verdict;
    verdict_reach(&verdict, findings, result, waits);
    verdict_write_for_page(&verdict, json);
    efficiency_compute(figures, &findings->efficiency, result);
    loops_write_json(&findings->loops, json);
    json_open(json, "cost", '{');
    json_number(json, "share", cost_share(cost));
    json_open(json, "regions", '[');
    for (size_t i = 0; !isnan(cost_share(cost)) && i < cost->region_count; i++)
        json_number(json, NULL, (float)cost->regions[i]);
    json_close(json, ']');
    json_close(json, '}');
    write_sampled_json(&findings->sampled, json);
    json_open(json, "efficiencies", '[');
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_COUNT; kind++) {
        if (isnan(figures[kind].value))
            continue;
        json_open(json, NULL, '{');
        json_text(json, "label", KINDS[kind].label);
        json_number(json, "value", figures[kind].value);
        json_text(json, "loss", kind == EFFICIENCY_PARALLEL ? "all of these" : KINDS[kind].loss);
        json_close(json, '}');
    }
    json_close(json, ']');
}
