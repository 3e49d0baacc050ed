#include "report/view/outliers.h"

/*
 * An outlier is beyond Tukey's outer fence. Where most ranks agree closely, that alone would name
 * differences that do not matter.
 */
static bool stands_out(const struct statistics *of, enum spread_end end, long double number)
{
    static const long double FENCE = 3, LEAST_SHARE = 0.05L;
    long double sign = end == SPREAD_HIGH ? 1 : -1, median = of->quartiles[1];
    long double quartile = of->quartiles[end == SPREAD_HIGH ? 2 : 0];
    return sign * (number - quartile) > FENCE * (of->quartiles[2] - of->quartiles[0]) &&
           sign * (number - median) > LEAST_SHARE * fabsl(median);
}

static void add_end(struct table *table, const struct section_sheet *sheet, const char *name,
                    const struct spread *spread, const struct statistics *of, enum spread_end end)
{
    const struct spread_point *extremes = spread->extremes[end];
    char ranks[SPREAD_EXTREMES * 16] = "";
    for (size_t i = 0, used = 0;
         i < spread_extreme_count(spread) && stands_out(of, end, extremes[i].number); i++) {
        bool is_named = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_named |= extremes[earlier].rank == extremes[i].rank;
        if (!is_named)
            used += snprintf(ranks + used, sizeof ranks - used, "%s%d", used ? " " : "",
                             extremes[i].rank);
    }
    if (!*ranks)
        return;
    if (!table->rows)
        table_heading(table, "Outliers", "Median", "Furthest", "Its host", "Ranks");
    table_row(table);
    table_text(table, "%s %s", name, end == SPREAD_HIGH ? "HIGH" : "LOW");
    table_number(table, of->quartiles[1]);
    table_number(table, extremes->number);
    table_text(table, "%s", result_string(sheet->sections->result, extremes->host));
    table_text(table, "%s", ranks);
}

void outliers_fill(struct table *table, const struct section_sheet *sheet)
{
    const struct series_kind *kind = sheet_judged_kind(sheet);
    for (size_t row = 0; row < kind->count(sheet); row++) {
        struct series series = kind->at(sheet, row);
        struct statistics of = series_statistics(sheet, &series);
        struct spread spread = series_spread(sheet, &series);
        add_end(table, sheet, series.name, &spread, &of, SPREAD_HIGH);
        add_end(table, sheet, series.name, &spread, &of, SPREAD_LOW);
    }
}
