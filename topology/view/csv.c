#include "base/table.h"
#include "topology/view/facts.h"

static void add_block(struct table *table, const struct fact_block *block)
{
    bool is_table = block->kind == BLOCK_TABLE;
    if (block->kind != BLOCK_LOOSE) {
        table_heading(table, is_table ? "TABLE" : "STRUCT", block->name);
        table_figure(table, "%zu", block->row_count - block->uncounted - is_table);
    }
    for (const struct fact_row *row = block->rows; row != block->rows + block->row_count; row++) {
        table_row(table);
        if (!is_table)
            table_text(table, "%s", row->label);
        for (size_t i = 0; i < row->values.count; i++)
            table_text(table, "%s", row->values.items[i]);
    }
}

int machine_write_csv(const struct machine_view *view, FILE *out, struct error *err)
{
    SCOPED(facts_clear) struct fact_list facts = {0};
    SCOPED(table_clear) struct table table = {0};
    if (facts_gather(view, &facts, err) < 0)
        return -1;
    for (size_t i = 0; i < facts.block_count; i++)
        if (facts.blocks[i].row_count)
            add_block(&table, &facts.blocks[i]);
    return table_write_csv(&table, table.columns, out, err);
}
