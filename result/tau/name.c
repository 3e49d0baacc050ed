#include "result/tau/name.h"

#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

void tau_write_name(FILE *out, const struct result_region *region)
{
    fputs(region->name, out);
    if (region->file && *region->file)
        fprintf(out, " [{%s} {%d%s}]", region->file, region->line,
                region->kind == REGION_SAMPLE ? "" : ",0");
}

bool tau_names_sample(const char *name)
{
    return text_starts_with(name, "[SAMPLE] ") || text_starts_with(name, "[UNWIND] ") ||
           text_starts_with(name, "[CONTEXT] ") || text_starts_with(name, TAU_INLINED_MARK);
}

bool tau_is_parameter_group(const char *group)
{
    return text_has_word(group, "| ", TAU_PARAMETER_GROUP);
}

struct result_region tau_parse_name(char *name)
{
    struct result_region region = {name, tau_names_sample(name) ? REGION_SAMPLE : REGION_FUNCTION};
    char *file = strstr(name, " [{"), *line = file ? strstr(file, "} {") : NULL;
    char *end = line ? strstr(line, "}]") : NULL;
    if (!end || end[2])
        return region;
    region.file = file + strlen(" [{");
    region.line = (int)strtol(line + strlen("} {"), NULL, 10);
    *file = *line = '\0';
    return region;
}

int tau_parse_peer(const char *name)
{
    char *end;
    if (!text_starts_with(name, RESULT_TRAFFIC_EVENT))
        return RESULT_NONE;
    long peer = strtol(name + strlen(RESULT_TRAFFIC_EVENT), &end, 10);
    return end[strspn(end, " ")] || peer < 0 || peer > INT_MAX ? RESULT_NONE : (int)peer;
}
