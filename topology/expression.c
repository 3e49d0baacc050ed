#include "topology/expression.h"

#include "base/array.h"
#include "base/number.h"
#include "topology/load.h"
#include "topology/selection.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUOTED "'%.80s'"

static const char DOMAIN_TYPES[] = "NSDCMG";
static const char *const SPREADS[] = {
    [SPREAD_SCATTER] = "scatter",
    [SPREAD_BALANCED] = "balanced",
    [SPREAD_CBALANCED] = "cbalanced",
};

enum { MOST_FIELDS = 6 };

/* What stands between two "@", and the CPUs that it gives. */
struct expression_part {
    const struct topology *topology;
    bool lenient;
    struct strlist *notes;
    const char *text;
    char *fields[MOST_FIELDS + 1]; /* between the colons; the last takes any surplus */
    size_t field_count;
    struct cpulist cpus;
};

static const char *usable_cpus(const struct expression_part *part,
                               char text[static CPULIST_BRIEF_SIZE])
{
    return cpulist_brief(&part->topology->domains[0].compact, text);
}

static int refuse_tag(const struct topology *topology, const char *tag, struct error *err)
{
    char known[128] = "N";
    for (const char *type = DOMAIN_TYPES + 1; *type; type++) {
        size_t count, used = strlen(known);
        const struct domain *first = topology_domains(topology, *type, &count);
        if (count)
            snprintf(known + used, sizeof known - used, ", %s%s%s", first->tag,
                     count > 1 ? " to " : "", count > 1 ? first[count - 1].tag : "");
    }
    return error_set(err, "there is no domain " QUOTED "; this machine has %s%s", tag, known,
                     islower((unsigned char)*tag) ? " (in upper case)" : "");
}

static int refuse_empty(const struct expression_part *part, const char *tag, struct error *err)
{
    char usable[CPULIST_BRIEF_SIZE];
    return error_set(err, "no CPU of domain %s is allowed; usable CPUs: %s", tag,
                     usable_cpus(part, usable));
}

static const struct domain *find_domain(const struct expression_part *part, const char *tag,
                                        struct error *err)
{
    const struct domain *domain = topology_domain(part->topology, tag);
    if (!domain)
        refuse_tag(part->topology, tag, err);
    else if (!domain->compact.count)
        refuse_empty(part, tag, err);
    else
        return domain;
    return NULL;
}

/* Leaves `value` alone if the part has no such field. */
static int read_field(const struct expression_part *part, size_t field, const char *name, long low,
                      long high, size_t *value, struct error *err)
{
    long number;
    if (field >= part->field_count)
        return 0;
    if (number_parse_integer(part->fields[field], low, high, &number, err) < 0)
        return error_context(err, "the %s", name);
    *value = (size_t)number;
    return 0;
}

static size_t cut_to_machine(const struct expression_part *part, size_t count)
{
    size_t size = part->topology->cpu_count;
    if (count <= size)
        return count;
    strlist_addf(part->notes, QUOTED " is cut from %zu entries to %zu, the machine's CPU count",
                 part->text, count, size);
    return size;
}

static void note_repeats(const struct expression_part *part)
{
    int repeated = cpulist_repeated(&part->cpus);
    if (repeated >= 0)
        strlist_addf(part->notes, QUOTED " uses CPUs more than once, starting with CPU %d",
                     part->text, repeated);
}

static int resolve_indices(struct expression_part *part, const char *tag, const char *list,
                           struct error *err)
{
    const struct domain *domain = find_domain(part, tag, err);
    struct cpulist *cpus = &part->cpus;
    if (!domain || cpulist_parse(cpus, list, err) < 0)
        return -1;
    size_t size = domain->cores_first.count;
    if (cpus->count > size && !part->lenient)
        return error_set(err, "%zu entries, but domain %s has %zu usable CPU%s (%s:0-%zu)",
                         cpus->count, tag, size, size == 1 ? "" : "s", tag, size - 1);
    cpus->count = cut_to_machine(part, cpus->count);
    bool wraps = false;
    for (size_t i = 0; i < cpus->count; i++) {
        wraps |= (size_t)cpus->ids[i] >= size;
        cpus->ids[i] = domain->cores_first.ids[(size_t)cpus->ids[i] % size];
    }
    if (wraps)
        strlist_addf(part->notes, QUOTED " wraps round: the indices of domain %s end at %zu",
                     part->text, tag, size - 1);
    return 0;
}

static int resolve_positions(struct expression_part *part, struct error *err)
{
    char usable[CPULIST_BRIEF_SIZE];
    usable_cpus(part, usable);
    strlist_add_once(part->notes,
                     "not all CPUs are allowed, so plain numbers count the usable ones (%s) from 0",
                     usable);
    if (resolve_indices(part, "N", part->text, err) < 0)
        return error_context(err, "plain numbers count the usable CPUs (%s) from 0", usable);
    return 0;
}

static int resolve_plain(struct expression_part *part, struct error *err)
{
    char usable[CPULIST_BRIEF_SIZE];
    if (part->field_count > 1)
        return error_set(err, "a list has no step; E:N:4:1:2 takes 4 CPUs, every second one");
    if (part->topology->restricted)
        return resolve_positions(part, err);
    if (cpulist_parse(&part->cpus, part->text, err) < 0)
        return -1;
    for (size_t i = 0; i < part->cpus.count; i++) {
        int id = part->cpus.ids[i];
        if (!topology_cpu(part->topology, id))
            return error_set(err, "CPU %d %s; usable CPUs: %s", id,
                             cpulist_find(&part->topology->offline, id) < 0 ? "does not exist"
                                                                            : "is offline",
                             usable_cpus(part, usable));
    }
    return 0;
}

static int resolve_strided(struct expression_part *part, struct error *err)
{
    if (part->field_count < 2 || part->field_count == 4 || part->field_count > MOST_FIELDS)
        return error_set(err, "the form is E:DOMAIN[:COUNT[:CHUNK:STRIDE[:OFFSET]]], such as "
                              "E:N:4 or E:N:4:1:2");
    const struct domain *domain = find_domain(part, part->fields[1], err);
    struct stride stride = {.chunk = 1, .stride = 1};
    size_t count = part->topology->available_count;
    if (!domain || read_field(part, 2, "count", 1, INT_MAX, &count, err) < 0 ||
        read_field(part, 3, "chunk", 1, INT_MAX, &stride.chunk, err) < 0 ||
        read_field(part, 4, "stride", 1, INT_MAX, &stride.stride, err) < 0 ||
        read_field(part, 5, "offset", 0, (long)domain->compact.count - 1, &stride.offset, err) <
            0 ||
        select_strided(domain, &stride, cut_to_machine(part, count), &part->cpus, err) < 0)
        return -1;
    note_repeats(part);
    return 0;
}

static int resolve_spread(struct expression_part *part, enum spread spread, struct error *err)
{
    const char *tag = part->fields[0];
    size_t domain_count = 1, count = 0;
    const struct domain *domains = strlen(tag) == 1
                                       ? topology_domains(part->topology, *tag, &domain_count)
                                       : topology_domain(part->topology, tag);
    if (!domains)
        return refuse_tag(part->topology, tag, err);
    if (part->field_count > 3)
        return error_set(err, "the form is %s:%s[:COUNT]", tag, SPREADS[spread]);
    for (size_t i = 0; i < domain_count; i++)
        count += domains[i].compact.count;
    if (!count)
        return refuse_empty(part, tag, err);
    if (read_field(part, 2, "count", 1, INT_MAX, &count, err) < 0 ||
        select_spread(part->topology, domains, domain_count, spread, cut_to_machine(part, count),
                      &part->cpus, err) < 0)
        return -1;
    note_repeats(part);
    return 0;
}

static int resolve_fields(struct expression_part *part, struct error *err)
{
    char **fields = part->fields;
    if (!*part->text)
        return error_set(err, "it is empty; give CPUs such as 0-3, S0:0-3 or E:N:4");
    if (!isalpha((unsigned char)*part->text))
        return resolve_plain(part, err);
    if (strcmp(fields[0], "E") == 0)
        return resolve_strided(part, err);
    if (strcmp(fields[0], "L") == 0)
        return part->field_count == 3
                   ? resolve_indices(part, fields[1], fields[2], err)
                   : error_set(err, "the form is L:DOMAIN:LIST, such as L:N:0-3");
    if (part->field_count == 1) {
        const struct domain *domain = find_domain(part, fields[0], err);
        return domain ? cpulist_append(&part->cpus, &domain->compact, err) : -1;
    }
    for (size_t spread = 0; spread < ARRAY_LENGTH(SPREADS); spread++)
        if (strcmp(fields[1], SPREADS[spread]) == 0)
            return resolve_spread(part, spread, err);
    if (part->field_count == 2 && !isalpha((unsigned char)*fields[1]))
        return resolve_indices(part, fields[0], fields[1], err);
    return error_set(err, "the forms are DOMAIN:LIST, E:DOMAIN:COUNT, and TYPE:scatter, "
                          "TYPE:balanced or TYPE:cbalanced with an optional :COUNT");
}

static int resolve_part(struct expression_part *part, struct cpulist *cpus, struct error *err)
{
    char *copy = strdup(part->text), *rest = copy;
    if (!copy)
        return error_no_memory(err);
    while (rest && part->field_count < ARRAY_LENGTH(part->fields))
        part->fields[part->field_count++] = strsep(&rest, ":");
    int status = resolve_fields(part, err);
    if (status == 0)
        status = cpus->count + part->cpus.count > CPULIST_LIMIT
                     ? error_set(err, "a list can have at most %d entries", CPULIST_LIMIT)
                     : cpulist_append(cpus, &part->cpus, err);
    cpulist_clear(&part->cpus);
    free(copy);
    return status;
}

unsigned expression_extras(const char *expression)
{
    return expression && strchr(expression, 'G') ? TOPOLOGY_DEVICES : 0;
}

int expression_resolve(const struct topology *topology, const char *expression, bool lenient,
                       struct cpulist *cpus, struct strlist *notes, struct error *err)
{
    SCOPED(strlist_clear) struct strlist found = {0};
    char *copy = strdup(expression), *rest = copy;
    int status = copy ? 0 : error_no_memory(err);
    while (status == 0 && rest) {
        struct expression_part part = {topology, lenient, &found, .text = strsep(&rest, "@")};
        status = resolve_part(&part, cpus, err);
        if (status < 0 && strchr(expression, '@'))
            error_prepend(err, "part " QUOTED, part.text);
    }
    if (status < 0) {
        error_prepend(err, "CPU expression " QUOTED, expression);
        cpulist_clear(cpus);
    }
    if (status == 0 && notes)
        strlist_extend(notes, &found);
    free(copy);
    return status;
}
