#include "report/waits.h"

#include "base/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS_SIZE = 512, MOST_RANGES = 4, MOST_PAGE_ROWS = 1000 };

static const char *const KINDS[] = {
    [WAIT_LATE_SENDER] = "late sender", [WAIT_LATE_ARRIVAL] = "late arrival"};
static const char *const BASES[] = {
    [WAIT_MEASURED] = "measured", [WAIT_ESTIMATED] = "estimate", [WAIT_PARTIAL] = "at least"};

/* An empty text is what could not be told. */
struct words {
    char text[WORDS_SIZE];
};

PRINTF_LIKE(2) static void append(struct words *words, const char *format, ...)
{
    size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}

static struct words name_site(const struct waits *waits, int32_t number)
{
    struct words words = {""};
    const struct wait_site *site = number == RESULT_NONE ? NULL : &waits->sites[number];
    if (site && site->line)
        append(&words, "%s at %s:%d", site->call, basename(site->file), site->line);
    else if (site)
        append(&words, "%s in %s", site->call, site->routine);
    return words;
}

static struct words name_activity(const struct waits *waits, int32_t number)
{
    struct words words = {""};
    if (number == RESULT_NONE)
        return words;
    const struct wait_activity *activity = &waits->activities[number];
    if (*activity->timer)
        append(&words, "in %.200s", activity->timer);
    if (activity->site != RESULT_NONE)
        append(&words, "%s%s %s", *words.text ? ", " : "", activity->is_in_call ? "in" : "after",
               name_site(waits, activity->site).text);
    return words;
}

/* "0,2-5", or "0,2,4,6 and 60 more". */
static struct words name_ranks(const struct wait_cause *cause)
{
    struct words words = {""};
    size_t more = 0;
    for (size_t i = 0; i < cause->ranks.count; i++) {
        int first = cause->ranks.ranges[i].first, last = cause->ranks.ranges[i].last;
        if (i >= MOST_RANGES)
            more += (size_t)(last - first) + 1;
        else
            append(&words, first == last ? "%s%d" : "%s%d-%d", i ? "," : "", first, last);
    }
    if (more)
        append(&words, " and %zu more", more);
    return words;
}

static double weight_of(const struct wait_site *site)
{
    return isnan(site->waited.seconds) ? site->untold_seconds
                                       : site->waited.seconds + site->untold_seconds;
}

static int weightier_first(const void *left, const void *right, void *sites)
{
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    double first = weight_of((struct wait_site *)sites + a);
    double second = weight_of((struct wait_site *)sites + b);
    return first != second ? (first < second) - (first > second) : a - b;
}

/* The sites whose calls depended on another rank, to be freed. */
static int32_t *order_sites(const struct waits *waits, size_t *count)
{
    int32_t *order = calloc(waits->site_count + 1, sizeof *order);
    *count = 0;
    for (size_t i = 0; order && i < waits->site_count; i++)
        if (waits->sites[i].calls > 0)
            order[(*count)++] = (int32_t)i;
    if (order)
        qsort_r(order, *count, sizeof *order, weightier_first, waits->sites);
    return order;
}

/* ---- Tables ---- */

static void add_heading(struct table *table, const char *const *titles)
{
    table_row(table);
    for (; *titles; titles++)
        table_text(table, "%s", *titles);
}

static void add_words(struct table *table, struct words words)
{
    table_label(table, "%s", *words.text ? words.text : "-");
}

static void add_amount(struct table *table, const struct wait_amount *amount)
{
    char error[TABLE_NUMBER_SIZE];
    table_format_number(error, amount->error);
    table_number(table, amount->seconds);
    if (isnan(amount->seconds) || amount->basis == WAIT_MEASURED)
        table_label(table, "%s", isnan(amount->seconds) ? "-" : BASES[amount->basis]);
    else
        table_label(table, "%s, +-%s", BASES[amount->basis], error);
}

static int write_table(struct table *table, const char *title, size_t count, FILE *out,
                       struct error *err)
{
    fputs(title, out);
    if (table->rows - 1 < count)
        fprintf(out, " (the first %zu of %zu)", table->rows - 1, count);
    putc('\n', out);
    int status = table_write_text(table, out, err);
    putc('\n', out);
    table_clear(table);
    return status;
}

static int write_sites(const struct waits *waits, size_t most_rows, FILE *out, struct error *err)
{
    struct table table = {0};
    size_t count;
    int32_t *order = order_sites(waits, &count);
    if (!order)
        return error_no_memory(err);
    if (count)
        add_heading(&table, (const char *[]){"Call site", "Calls", "Runtime [s]", "Waiting [s]",
                                             "Basis", "Not told [s]", NULL});
    for (size_t i = 0; i < count && i < most_rows; i++) {
        const struct wait_site *site = &waits->sites[order[i]];
        table_row(&table);
        add_words(&table, name_site(waits, order[i]));
        table_number(&table, site->calls);
        table_number(&table, site->seconds);
        add_amount(&table, &site->waited);
        table_number(&table, site->untold_seconds);
    }
    free(order);
    return count ? write_table(&table, "MPI waits by call site, over all ranks", count, out, err)
                 : 0;
}

static int write_causes(const struct waits *waits, size_t most_rows, FILE *out, struct error *err)
{
    struct table table = {0};
    add_heading(&table, (const char *[]){"Ranks", "Waited in", "Waiting [s]", "Basis", "Cause",
                                         "Late rank", "Came to", "Had been", NULL});
    for (size_t i = 0; i < waits->cause_count && i < most_rows; i++) {
        const struct wait_reason *reason = &waits->causes[i].reason;
        table_row(&table);
        add_words(&table, name_ranks(&waits->causes[i]));
        add_words(&table, name_site(waits, reason->site));
        add_amount(&table, &waits->causes[i].amount);
        table_label(&table, "%s", KINDS[reason->kind]);
        table_number(&table, reason->late_rank == RESULT_NONE ? NAN : (double)reason->late_rank);
        add_words(&table, name_site(waits, reason->late_site));
        add_words(&table, name_activity(waits, reason->activity));
    }
    return write_table(&table, "Who waited for whom", waits->cause_count, out, err);
}

int waits_write_tables(const struct waits *waits, size_t most_rows, FILE *out, struct error *err)
{
    most_rows = most_rows ? most_rows : SIZE_MAX;
    if (waits->damaged_count)
        fprintf(out, "The MPI waits of %zu rank(s) are damaged, and left out.\n\n",
                waits->damaged_count);
    if (write_sites(waits, most_rows, out, err) < 0)
        return -1;
    return waits->cause_count ? write_causes(waits, most_rows, out, err) : 0;
}

/* ---- The page ---- */

static void put_amount(struct json *json, const struct wait_amount *amount)
{
    json_number(json, "waited", amount->seconds);
    json_number(json, "error", amount->error);
    json_text(json, "basis", BASES[amount->basis]);
}

static void put_site(const struct waits *waits, int32_t number, struct json *json)
{
    const struct wait_site *site = &waits->sites[number];
    json_open(json, NULL, '{');
    json_text(json, "site", name_site(waits, number).text);
    json_text(json, "routine", site->routine);
    json_number(json, "calls", site->calls);
    json_number(json, "time", site->seconds);
    json_number(json, "untold", site->untold_seconds);
    put_amount(json, &site->waited);
    json_close(json, '}');
}

static void put_cause(const struct waits *waits, const struct wait_cause *cause, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "ranks", name_ranks(cause).text);
    json_text(json, "site", name_site(waits, cause->reason.site).text);
    json_text(json, "kind", KINDS[cause->reason.kind]);
    json_integer(json, "lateRank", cause->reason.late_rank);
    json_text(json, "lateSite", name_site(waits, cause->reason.late_site).text);
    json_text(json, "activity", name_activity(waits, cause->reason.activity).text);
    put_amount(json, &cause->amount);
    json_close(json, '}');
}

int waits_write_json(const struct waits *waits, struct json *json, struct error *err)
{
    size_t count;
    int32_t *order = order_sites(waits, &count);
    if (!order)
        return error_no_memory(err);
    if (count || waits->damaged_count) {
        json_open(json, "waits", '{');
        json_number(json, "damagedRanks", waits->damaged_count);
        json_number(json, "siteCount", count);
        json_number(json, "causeCount", waits->cause_count);
        json_open(json, "sites", '[');
        for (size_t i = 0; i < count && i < MOST_PAGE_ROWS; i++)
            put_site(waits, order[i], json);
        json_close(json, ']');
        json_open(json, "causes", '[');
        for (size_t i = 0; i < waits->cause_count && i < MOST_PAGE_ROWS; i++)
            put_cause(waits, &waits->causes[i], json);
        json_close(json, ']');
        json_close(json, '}');
    }
    free(order);
    return 0;
}
