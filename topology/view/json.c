#include "base/json.h"
#include "topology/view/facts.h"

#include <string.h>

static void write_value(struct json *json, const char *key, const char *value)
{
    size_t digits = strspn(value, "0123456789");
    if (strcmp(value, FACT_UNKNOWN) == 0)
        json_raw(json, key, "null");
    else if (digits && !value[digits] && (digits == 1 || *value != '0'))
        json_raw(json, key, value);
    else
        json_text(json, key, value);
}

/* In a table the first row holds the keys, and each other row is an object. */
static void write_row(struct json *json, const struct fact_block *block, size_t index)
{
    const struct fact_row *row = &block->rows[index];
    bool is_table = block->kind == BLOCK_TABLE;
    if (!is_table && row->kind == ROW_VALUE) {
        write_value(json, row->label, row->values.items[0]);
        return;
    }
    json_open(json, is_table ? NULL : row->label, is_table ? '{' : '[');
    for (size_t i = 0; i < row->values.count; i++)
        write_value(json, is_table ? block->rows->values.items[i] : NULL, row->values.items[i]);
    json_close(json, is_table ? '}' : ']');
}

int machine_write_json(const struct machine_view *view, FILE *out, struct error *err)
{
    SCOPED(facts_clear) struct fact_list facts = {0};
    struct json json = {out, .indented_levels = 2};
    if (facts_gather(view, &facts, err) < 0)
        return -1;
    json_open(&json, NULL, '{');
    for (const struct fact_block *block = facts.blocks; block < facts.blocks + facts.block_count;
         block++) {
        bool is_table = block->kind == BLOCK_TABLE;
        if (block->kind == BLOCK_LOOSE)
            continue;
        json_open(&json, block->name, is_table ? '[' : '{');
        for (size_t i = is_table; i < block->row_count; i++)
            write_row(&json, block, i);
        json_close(&json, is_table ? ']' : '}');
    }
    json_finish(&json);
    return 0;
}
