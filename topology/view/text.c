#include "base/escape.h"
#include "topology/view/facts.h"

#include <string.h>

#define RULE "--------------------------------------------------------------------------------\n"
#define STARS "********************************************************************************\n"

enum { TAB = 8, BANNER_VALUE_COLUMN = 16, VALUE_COLUMN = 24 };

static void write_row(const struct fact_row *row, size_t value_column, FILE *out)
{
    fputs(row->label, out);
    for (size_t column = strlen(row->label) / TAB * TAB; column < value_column; column += TAB)
        putc('\t', out);
    fputs(row->kind == ROW_CPUS ? "(" : "", out);
    for (size_t i = 0; i < row->values.count; i++) {
        fputs(i || row->kind == ROW_CPUS ? " " : "", out);
        if (row->kind == ROW_GROUPS)
            fprintf(out, "( %s )", row->values.items[i]);
        else
            escape_terminal(out, row->values.items[i]);
    }
    fputs(row->kind == ROW_CPUS ? " )\n" : "\n", out);
}

/* A column is a tab's width wider than its heading, which itself ends without blanks. */
static void write_table_row(const struct fact_row *row, const struct fact_row *heading, FILE *out)
{
    for (size_t i = 0; i < row->values.count; i++) {
        bool bare = row == heading && i + 1 == row->values.count;
        int width = bare ? 0 : (int)strlen(heading->values.items[i]) + TAB;
        fprintf(out, "%-*s", width, row->values.items[i]);
    }
    putc('\n', out);
}

static void write_block(const struct fact_block *block, bool is_banner, FILE *out)
{
    if (block->title)
        fprintf(out, STARS "%s\n" STARS, block->title);
    fputs(is_banner ? RULE : "", out);
    for (size_t i = 0; i < block->row_count; i++)
        if (block->kind == BLOCK_TABLE)
            write_table_row(&block->rows[i], block->rows, out);
        else
            write_row(&block->rows[i], is_banner ? BANNER_VALUE_COLUMN : VALUE_COLUMN, out);
    fputs(block->row_count && !is_banner ? RULE : "", out);
}

int machine_write_text(const struct machine_view *view, FILE *out, struct error *err)
{
    SCOPED(facts_clear) struct fact_list facts = {0};
    if (facts_gather(view, &facts, err) < 0)
        return -1;
    for (size_t i = 0; i < facts.block_count; i++)
        write_block(&facts.blocks[i], i == 0, out);
    if (view->drawing) {
        fputs("\n\n" STARS "Graphical Topology\n" STARS, out);
        machine_write_drawing(view->topology, out);
    }
    return 0;
}
