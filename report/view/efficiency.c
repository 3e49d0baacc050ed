#include "report/view/efficiency.h"

#include "base/table.h"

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

int efficiency_write_table(const struct efficiency *figures, FILE *out, struct error *err)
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

int efficiency_write_for(const struct result *result, FILE *out, struct error *err)
{
    struct efficiency_sums sums = {0};
    struct efficiency figures[EFFICIENCY_COUNT];
    int status = 0;
    for (size_t i = 0; status == 0 && i < result->rank_count; i++)
        status = efficiency_add_rank(&sums, result, &result->ranks[i], err);
    if (status == 0 && efficiency_compute(figures, &sums, result))
        status = efficiency_write_table(figures, out, err);
    efficiency_clear(&sums);
    return status;
}

void efficiency_write_json(const struct efficiency *figures, struct json *json)
{
    json_open(json, "efficiency", '{');
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_COUNT; kind++)
        json_number(json, KINDS[kind].key, figures[kind].value);
    json_close(json, '}');
    json_open(json, "efficiency_absent", '{');
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_COUNT; kind++)
        if (isnan(figures[kind].value))
            json_text(json, KINDS[kind].key, figures[kind].reason);
    json_close(json, '}');
}

void efficiency_write_tiles(const struct efficiency *figures, struct json *json)
{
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
