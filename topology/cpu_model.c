#include "topology/cpu_model.h"

#include "base/install.h"
#include "base/textfile.h"

#include <fnmatch.h>
#include <stdio.h>

enum { MAP_SIZE_LIMIT = 1 << 20 };

static void set_generic(struct cpu_model *model)
{
    *model = (struct cpu_model){.architecture = "generic", .type = "Unknown processor"};
}

/* The text that the map's patterns are matched against. */
static void format_identity(char *text, size_t size, const struct cpu_identity *cpu)
{
    if (cpu->implementer)
        snprintf(text, size, "Arm-%02X-%03X-%X", cpu->implementer, cpu->part, cpu->revision);
    else
        snprintf(text, size, "%s-%02X-%02X-%X", cpu->vendor, cpu->family, cpu->model,
                 cpu->stepping);
}

int cpu_model_find_in(const char *path, const struct cpu_identity *cpu, struct cpu_model *model,
                      struct error *err)
{
    SCOPED(textfile_close) struct textfile map = {0};
    char identity[80];

    set_generic(model);
    if (textfile_open(&map, path, MAP_SIZE_LIMIT, err) < 0)
        return -1;
    format_identity(identity, sizeof identity, cpu);
    for (char *line; (line = textfile_next(&map));) {
        struct cpu_model entry;
        char pattern[80];
        if (sscanf(line, "%79s", pattern) != 1 || pattern[0] == '#' ||
            fnmatch(pattern, identity, FNM_CASEFOLD) != 0)
            continue;
        if (sscanf(line, "%*s %31s %95[^\n]", entry.architecture, entry.type) != 2)
            return textfile_error(&map, err, "expected a pattern, an architecture and a name");
        *model = entry;
        break;
    }
    return 0;
}

int cpu_model_find(const struct cpu_identity *cpu, struct cpu_model *model, struct error *err)
{
    char path[PATH_MAX];
    set_generic(model);
    if (install_path(path, INSTALL_DATA, "cpu-models.txt", err) < 0)
        return -1;
    return cpu_model_find_in(path, cpu, model, err);
}
