#include "topology/view/fact_list.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdlib.h>

#define FORMAT_INTO(buffer, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(buffer, sizeof(buffer), format, arguments);                                      \
        va_end(arguments);                                                                         \
    } while (0)

void facts_block(struct fact_list *facts, enum block_kind kind, const char *title, const char *name,
                 ...)
{
    struct fact_block *block =
        facts->failed ? NULL : ARRAY_APPEND(facts->blocks, facts->block_count);
    facts->failed = !block;
    if (!block)
        return;
    block->kind = kind;
    block->title = title;
    FORMAT_INTO(block->name, name);
}

void facts_row(struct fact_list *facts, enum row_kind kind, const char *label, ...)
{
    struct fact_block *block = facts->failed ? NULL : &facts->blocks[facts->block_count - 1];
    struct fact_row *row = block ? ARRAY_APPEND(block->rows, block->row_count) : NULL;
    facts->failed = !row;
    if (!row)
        return;
    row->kind = kind;
    FORMAT_INTO(row->label, label);
}

void facts_value(struct fact_list *facts, const char *format, ...)
{
    char *text;
    va_list arguments;
    if (facts->failed)
        return;
    va_start(arguments, format);
    facts->failed = vasprintf(&text, format, arguments) < 0;
    va_end(arguments);
    if (facts->failed)
        return;
    struct fact_block *block = &facts->blocks[facts->block_count - 1];
    facts->failed = strlist_add(&block->rows[block->row_count - 1].values, text) < 0;
    free(text);
}

void facts_cpus(struct fact_list *facts, const char *label, const struct cpulist *cpus)
{
    facts_row(facts, ROW_CPUS, "%s", label);
    for (size_t i = 0; i < cpus->count; i++)
        facts_value(facts, "%d", cpus->ids[i]);
}

void facts_clear(struct fact_list *facts)
{
    for (size_t i = 0; i < facts->block_count; i++) {
        for (size_t row = 0; row < facts->blocks[i].row_count; row++)
            strlist_clear(&facts->blocks[i].rows[row].values);
        free(facts->blocks[i].rows);
    }
    free(facts->blocks);
    *facts = (struct fact_list){0};
}
