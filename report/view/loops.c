#include "report/view/loops.h"

#include "base/array.h"
#include "base/table.h"

enum { LOOPS_IN_A_TABLE = 15, LOOPS_IN_JSON = 1000, WIDEST_NAME = 48 };
static const double LEAST_SHARE_IN_A_TABLE = 0.005;

static double share_of(const struct hot_loops *loops, const struct hot_loop *loop)
{
    return fmin(loop->amount / loops->total, 1);
}

/* A long name loses its end, which is mostly C++ parameters. */
static void add_routine(struct table *table, const char *name)
{
    int length = (int)strnlen(name, WIDEST_NAME);
    while (length > 0 && (name[length] & 0xc0) == 0x80)
        length--;
    table_label(table, "%.*s%s", length, name, name[length] ? "..." : "");
}

static void add_place(struct table *table, const struct hot_loop *loop)
{
    int line = (int)loop->numbers[LOOP_LINE], last = (int)loop->numbers[LOOP_LAST_LINE];
    if (!*loop->file)
        table_label(table, "+0x%x", (unsigned)loop->numbers[LOOP_OFFSET]);
    else if (last > line)
        table_label(table, "%s:%d-%d", basename(loop->file), line, last);
    else
        table_label(table, "%s:%d", basename(loop->file), line);
}

static void add_count(struct table *table, const char *mark, double number)
{
    if (isnan(number))
        table_figure(table, "-");
    else
        table_figure(table, "%s%.0f", number > 0 ? mark : "", number);
}

static void add_width(struct table *table, double bits, double cpu_bits)
{
    char used[TABLE_NUMBER_SIZE] = "scalar";
    if (bits != 0)
        table_format_number(used, bits);
    if (isnan(cpu_bits))
        table_figure(table, "%s", used);
    else
        table_figure(table, "%s of %.0f", used, cpu_bits);
}

static void add_loop(struct table *table, const struct hot_loops *loops,
                     const struct hot_loop *loop)
{
    const double *numbers = loop->numbers;
    const char *mark = numbers[LOOP_HAS_PATHS] != 0 ? "<=" : "";
    table_row(table);
    add_routine(table, loop->routine);
    add_place(table, loop);
    table_figure(table, "%.1f", 100 * share_of(loops, loop));
    add_count(table, "", 100 * hot_loop_vector_share(loop));
    add_width(table, numbers[LOOP_VECTOR_BITS], numbers[LOOP_CPU_VECTOR_BITS]);
    add_count(table, mark, numbers[LOOP_FLOPS]);
    add_count(table, mark, numbers[LOOP_BYTES_LOADED] + numbers[LOOP_BYTES_STORED]);
    for (enum loop_number i = LOOP_DIVIDES; i <= LOOP_CALLS; i++)
        add_count(table, mark, numbers[i]);
    table_text(table, "%s", *loop->optimisation ? loop->optimisation : "-");
}

int loops_write_table(const struct hot_loops *loops, FILE *out, struct error *err)
{
    const struct hot_loop *list[LOOPS_IN_A_TABLE];
    size_t count = hot_loops_list(loops, list, ARRAY_LENGTH(list));
    SCOPED(table_clear) struct table table = {0};
    while (count && share_of(loops, list[count - 1]) < LEAST_SHARE_IN_A_TABLE)
        count--;
    table_heading(&table, "Loop in", "Source", "Share [%]", "Vector [%]", "Width [bit]", "FLOPs/it",
                  "Bytes/it", "Div", "Sqrt", "Gather", "Call", "Level");
    for (size_t i = 0; i < count; i++)
        add_loop(&table, loops, list[i]);
    if (count && table_write_text(&table, out, err) < 0)
        return -1;
    if (!*loops->missing.message)
        return 0;
    table_clear(&table);
    table_heading(&table, "Loops are missing");
    table_row(&table);
    table_label(&table, "%s", loops->missing.message);
    return table_write_text(&table, out, err);
}

static void write_text_or_null(struct json *json, const char *key, const char *text)
{
    if (*text)
        json_text(json, key, text);
    else
        json_raw(json, key, "null");
}

static void write_loop(const struct hot_loops *loops, const struct hot_loop *loop,
                       struct json *json)
{
    static const char *const keys[LOOP_NUMBER_COUNT] = {[LOOP_VECTOR_BITS] = "vector_bits",
                                                        [LOOP_CPU_VECTOR_BITS] = "cpu_vector_bits",
                                                        [LOOP_FLOPS] = "flops",
                                                        [LOOP_BYTES_LOADED] = "bytes_loaded",
                                                        [LOOP_BYTES_STORED] = "bytes_stored",
                                                        [LOOP_DIVIDES] = "divides",
                                                        [LOOP_SQUARE_ROOTS] = "square_roots",
                                                        [LOOP_GATHERS] = "gathers",
                                                        [LOOP_CALLS] = "calls",
                                                        [LOOP_ARRAY_ACCESSES] = "array_accesses"};
    const double *numbers = loop->numbers;
    json_open(json, NULL, '{');
    json_text(json, "routine", loop->routine);
    json_text(json, "file", loop->file);
    json_number(json, "line", numbers[LOOP_LINE]);
    json_number(json, "last_line", numbers[LOOP_LAST_LINE]);
    if (!*loop->file)
        json_number(json, "offset", numbers[LOOP_OFFSET]);
    json_number(json, "share", share_of(loops, loop));
    json_number(json, "vector_share", hot_loop_vector_share(loop));
    for (enum loop_number i = LOOP_VECTOR_BITS; i <= LOOP_ARRAY_ACCESSES; i++)
        json_number(json, keys[i], numbers[i]);
    json_raw(json, "upper_bounds", numbers[LOOP_HAS_PATHS] != 0 ? "true" : "false");
    json_raw(json, "innermost", numbers[LOOP_IS_INNERMOST] != 0 ? "true" : "false");
    write_text_or_null(json, "optimisation", loop->optimisation);
    json_close(json, '}');
}

void loops_write_json(const struct hot_loops *loops, struct json *json)
{
    const struct hot_loop *list[LOOPS_IN_JSON];
    json_open(json, "loops", '[');
    for (size_t i = 0, count = hot_loops_list(loops, list, ARRAY_LENGTH(list)); i < count; i++)
        write_loop(loops, list[i], json);
    json_close(json, ']');
    write_text_or_null(json, "loops_absent",
                       *loops->missing.message || loops->total > 0
                           ? loops->missing.message
                           : "no code was sampled for loops; run tau_exec -ebs");
}
