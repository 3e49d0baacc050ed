#include "report/view/placement.h"

#include "base/table.h"

#include <inttypes.h>
#include <string.h>

enum { ROWS_IN_A_TABLE = 10 };

/* As "0:75% 1:25%", without the nodes that have next to nothing. */
static void add_shares(struct table *table, const struct placed_mapping *mapping, bool of_time)
{
    char text[2048] = " -";
    size_t length = 0;
    for (size_t node = 0; node < mapping->node_count && length < sizeof text; node++) {
        double percent = 100 * (of_time ? mapping->nodes[node].time : mapping->nodes[node].pages);
        if (percent > 0.5)
            length +=
                (size_t)snprintf(text + length, sizeof text - length, " %zu:%.0f%%", node, percent);
    }
    table_label(table, "%s", text + 1);
}

static void add_mapping(struct table *table, const struct placed_mapping *mapping)
{
    table_row(table);
    table_label(table, "0x%" PRIx64 "%s%s", mapping->start, *mapping->name ? " " : "",
                mapping->name);
    table_number(table, mapping->rank);
    table_figure(table, "%.0f", mapping->bytes / 1e6);
    add_shares(table, mapping, false);
    add_shares(table, mapping, true);
    if (isnan(mapping->remote_share))
        table_figure(table, "-");
    else
        table_figure(table, "%.0f", 100 * mapping->remote_share);
    if (*mapping->file)
        table_label(table, "%s at %s:%d", mapping->routine, basename(mapping->file), mapping->line);
    else
        table_label(table, "%s", *mapping->routine ? mapping->routine : "-");
}

int page_placement_write_table(const struct page_placement *placement, FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    bool has_misplaced = false;
    if (!placement->count)
        return 0;
    table_heading(&table, "Page placement", "Rank", "MBytes", "Pages by node", "CPU time by node",
                  "Mismatch [%]", "First touched in");
    for (size_t i = 0; i < placement->count && i < ROWS_IN_A_TABLE; i++) {
        add_mapping(&table, &placement->mappings[i]);
        has_misplaced |= mapping_is_misplaced(&placement->mappings[i]);
    }
    if (table_write_text(&table, out, err) < 0)
        return -1;
    if (placement->seen > ROWS_IN_A_TABLE)
        fprintf(out, "These are the worst of %zu large mappings.\n", placement->seen);
    if (has_misplaced)
        fputs("Pages are not on the nodes where the threads ran. If the threads share them, pin\n"
              "the threads, and let each initialise the part that it works on.\n",
              out);
    return 0;
}

static void put_mapping(struct json *json, const struct placed_mapping *mapping)
{
    char address[sizeof "0x" + 16];
    snprintf(address, sizeof address, "0x%" PRIx64, mapping->start);
    json_open(json, NULL, '{');
    json_integer(json, "rank", mapping->rank);
    json_text(json, "address", address);
    json_text(json, "name", mapping->name);
    json_number(json, "bytes", mapping->bytes);
    json_open(json, "page_shares", '[');
    for (size_t node = 0; node < mapping->node_count; node++)
        json_number(json, NULL, mapping->nodes[node].pages);
    json_close(json, ']');
    json_open(json, "time_shares", '[');
    for (size_t node = 0; node < mapping->node_count; node++)
        json_number(json, NULL, mapping->nodes[node].time);
    json_close(json, ']');
    json_number(json, "mismatch", mapping->remote_share);
    json_raw(json, "misplaced", mapping_is_misplaced(mapping) ? "true" : "false");
    if (*mapping->routine) {
        json_open(json, "first_touch", '{');
        json_text(json, "routine", mapping->routine);
        json_text(json, "file", mapping->file);
        json_integer(json, "line", mapping->line);
        json_close(json, '}');
    } else {
        json_raw(json, "first_touch", "null");
    }
    json_close(json, '}');
}

void page_placement_write_json(const struct page_placement *placement, struct json *json)
{
    json_open(json, "placement", '[');
    for (size_t i = 0; i < placement->count; i++)
        put_mapping(json, &placement->mappings[i]);
    json_close(json, ']');
}
