#include "report/digest/export.h"

#include "base/array.h"
#include "base/escape.h"
#include "report/digest/ledger.h"
#include "report/digest/presence.h"

#include <stdlib.h>
#include <string.h>

/* What is not measured is an empty field, which pandas and SQL read as missing. */
static void write_value(FILE *out, const struct value *value)
{
    putc(',', out);
    if (value->state != VALUE_MEASURED)
        return;
    if (value->number >= 0 && value->number < 0x1p64L && value->number == (uint64_t)value->number)
        fprintf(out, "%ju", (uintmax_t)value->number);
    else
        fprintf(out, "%.15g", (double)value->number);
}

static void write_text(FILE *out, const char *text)
{
    putc(',', out);
    escape_csv(out, text);
}

static void write_place(FILE *out, const struct digest *digest, size_t number)
{
    const struct lineup_place *place = &digest->lineup.places[number];
    const struct lineup_rank *rank = lineup_rank_of(&digest->lineup, number);
    fprintf(out, "%d", rank->repeat);
    write_text(out, result_string(digest->result, rank->host));
    fprintf(out, ",%d,%d,", rank->rank, place->thread);
    if (place->cpu != RESULT_NONE)
        fprintf(out, "%d", place->cpu);
}

static void write_region(FILE *out, const struct result_region *region)
{
    write_text(out, region->name);
    write_text(out, region->file);
    putc(',', out);
    if (region->line)
        fprintf(out, "%d", region->line);
}

struct tidy_row {
    const struct digest *digest;
    const struct result_region *region;
    FILE *out;
};

static void write_line(const struct tidy_row *row, const struct ledger *ledger, size_t line)
{
    const struct digest *digest = row->digest;
    FILE *out = row->out;
    bool open = ledger->lines[line].flags & ROW_OPEN;
    for (size_t column = 0; column < ledger->width; column++) {
        const struct value *value = ledger_value(ledger, INCLUSIVE, line, column);
        if (column == LEDGER_UNTIMED_CALLS && value->number == 0)
            continue;
        write_place(out, digest, ledger->lines[line].place);
        write_region(out, row->region);
        write_text(out, ledger->group->name);
        write_text(out, ledger_column_name(ledger->group, column));
        write_value(out, value);
        write_value(out, ledger_value(ledger, EXCLUSIVE, line, column));
        if (value->state == VALUE_MEASURED) {
            fprintf(out, value->coverage == 1 ? ",1," : ",%.4g,", value->coverage);
            fputs(open && column >= LEDGER_TIME ? "cut short: still open" : "", out);
        } else {
            putc(',', out);
            write_text(out, value->state == VALUE_ELSEWHERE
                                ? "counted elsewhere"
                                : result_string(digest->result, (int32_t)value->reason));
        }
        putc('\n', out);
    }
}

static int write_lines(const struct ledger *places, void *row, struct error *err)
{
    (void)err;
    for (size_t line = 0; line < places->count; line++)
        write_line(row, places, line);
    return 0;
}

int export_tidy(const struct digest *digest, FILE *out, struct error *err)
{
    fputs("repeat,host,rank,thread,cpu,region,file,line,event_set,metric,value,exclusive,coverage,"
          "note\n",
          out);
    for (size_t i = 0; i < digest->summary.row_count; i++) {
        struct tidy_row row = {digest, &digest->result->regions[digest->summary.rows[i].region],
                               out};
        if (ledger_visit_places(digest, i, write_lines, &row, err) < 0)
            return -1;
    }
    return 0;
}

/* The format has no escapes, so a semicolon in a name becomes a colon. */
static int write_frame(FILE *out, const char *name, struct error *err)
{
    char *copy = strdup(name);
    if (!copy)
        return error_no_memory(err);
    for (char *at = copy; (at = strchr(at, ';'));)
        *at = ':';
    escape_terminal(out, copy);
    free(copy);
    return 0;
}

int export_folded(const struct digest *digest, FILE *out, struct error *err)
{
    const struct result *result = digest->result;
    if (!digest->calltree.stack_count)
        return error_set(err, "folded stacks need wall time, and the inputs hold none; try .csv");
    SCOPED(presence_clear) struct presence presence = {0};
    SCOPED_FREE int32_t *frames = array_new(result->path_count, sizeof *frames);
    int status = frames ? presence_count(&presence, digest, err) : error_no_memory(err);
    for (size_t i = 0; status == 0 && i < digest->calltree.stack_count; i++) {
        const struct calltree_stack *stack = &digest->calltree.stacks[i];
        double microseconds = round(stack->wall_time * 1e6 / (double)presence.of_path[stack->path]);
        if (microseconds < 1)
            continue;
        size_t depth = 0;
        for (int32_t path = stack->path; path != RESULT_NONE; path = result->paths[path].parent)
            frames[depth++] = result->paths[path].region;
        while (status == 0 && depth-- > 0) {
            status = write_frame(out, result->regions[frames[depth]].name, err);
            putc(depth ? ';' : ' ', out);
        }
        fprintf(out, "%.0f\n", microseconds);
    }
    return status;
}
