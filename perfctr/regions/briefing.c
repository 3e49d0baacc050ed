#include "perfctr/regions/briefing.h"

#include "base/array.h"
#include "perfctr/plan/gaps.h"
#include "perfctr/plan/planner.h"
#include "result/live/description.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct briefing {
    const struct regions_request *request;
    struct counter_plan **plans;
    size_t plan_count;
    char *description;
};

static const struct event_set *const *sets_of(const struct regions_request *request)
{
    return (const struct event_set *const *)request->sets;
}

static int add_plan(struct briefing *briefing, size_t first, size_t count, struct error *err)
{
    const struct regions_request *request = briefing->request;
    struct counter_plan *plan = counter_plan_make(
        &(struct plan_request){.sets = sets_of(request) + first,
                               .set_count = count,
                               .number = (uint32_t)briefing->plan_count,
                               .subject = PLAN_THREADS,
                               .machine = &request->result->machines[request->machine],
                               .cpus = request->cpus,
                               .cpu_count = request->cpu_count,
                               .pools_units = !request->pinned,
                               .has_usage = true,
                               .has_keeper = request->job != 0},
        err);
    if (!plan)
        return -1;
    briefing->plans[briefing->plan_count++] = plan;
    /* The record keeps the width of a reading in 16 bits (struct live_node). */
    size_t words = plan->own_width, widest[EVENT_SOCKET + 1] = {0};
    for (size_t i = 0; i < plan_count(plan, PLAN_UNITS); i++) {
        const struct plan_unit *unit = plan_unit(plan, i);
        words += unit->width > widest[unit->scope] ? unit->width - widest[unit->scope] : 0;
        widest[unit->scope] = unit->width > widest[unit->scope] ? unit->width : widest[unit->scope];
    }
    return words <= UINT16_MAX ? 0
                               : error_set(err, "the groups need more than the limit of 16,000 "
                                                "counters for a thread's regions");
}

static int describe_group(struct description *description, const struct counter_plan *plan,
                          const struct event_set *set, struct result *result, struct error *err)
{
    struct described_group *group = ARRAY_APPEND(description->groups, description->group_count);
    for (size_t i = 0; group && i < plan_count(plan, PLAN_EVENTS); i++)
        strlist_add(&group->reasons, plan_event(plan, i)->reason);
    if (!group || group->reasons.failed)
        return error_no_memory(err);
    return (group->number = event_set_define(set, result, err)) < 0 ? -1 : 0;
}

static int describe(struct briefing *briefing, struct error *err)
{
    const struct regions_request *request = briefing->request;
    struct description description = {request->machine};
    int status = 0;
    for (size_t i = 0; i < request->cpu_count && status == 0; i++)
        if (ARRAY_APPEND(description.cpus, description.cpu_count))
            description.cpus[i] = request->cpus[i];
        else
            status = error_no_memory(err);
    for (size_t i = 0; i < request->set_count && status == 0; i++)
        status = describe_group(&description, briefing->plans[i], request->sets[i], request->result,
                                err);
    if (status == 0 && !(briefing->description = description_write(&description, request->result)))
        status = error_no_memory(err);
    description_clear(&description);
    return status;
}

static int make_plans(struct briefing *briefing, struct error *err)
{
    const struct regions_request *request = briefing->request;
    struct gaps gaps = {0};
    int status = 0;
    for (size_t i = 0; i < request->set_count && status == 0; i++)
        if ((status = add_plan(briefing, i, 1, err)) == 0)
            gaps_add_missing(&gaps, briefing->plans[i], sets_of(request) + i, 1);
    if (status == 0 && request->set_count > 1)
        status = add_plan(briefing, 0, request->set_count, err);
    if (status == 0 && request->strict)
        status = gaps_refuse(&gaps, err);
    if (status == 0)
        gaps_note(&gaps, request->result);
    gaps_clear(&gaps);
    return status;
}

/* Returns the offset of the part. With a NULL brief it only adds up the size. */
static uint64_t append(struct brief *brief, uint64_t *size, const void *part, size_t part_size)
{
    uint64_t offset = *size;
    if (brief && part_size)
        memcpy((char *)brief + offset, part, part_size);
    *size += (part_size + 7) / 8 * 8;
    return offset;
}

/* Returns the size. */
static uint64_t fill(struct brief *brief, const struct briefing *briefing)
{
    const struct regions_request *request = briefing->request;
    struct brief heading = {.magic = BRIEF_MAGIC,
                            .size = sizeof heading + briefing->plan_count * sizeof *heading.plans,
                            .run = request->run,
                            .job = request->job,
                            .rank = request->rank,
                            .cpu_count = request->pinned ? (uint32_t)request->cpu_count : 0,
                            .group_count = (uint32_t)request->set_count};
    snprintf(heading.host, sizeof heading.host, "%s", request->host);
    heading.cpus =
        append(brief, &heading.size, request->cpus, heading.cpu_count * sizeof *request->cpus);
    heading.description =
        append(brief, &heading.size, briefing->description, strlen(briefing->description) + 1);
    for (size_t i = 0; i < briefing->plan_count; i++) {
        uint64_t offset =
            append(brief, &heading.size, briefing->plans[i], briefing->plans[i]->size);
        if (brief)
            brief->plans[i] = offset;
    }
    if (brief)
        *brief = heading;
    return heading.size;
}

struct brief *briefing_make(const struct regions_request *request, struct error *err)
{
    struct briefing briefing = {request,
                                calloc(request->set_count + 1, sizeof(struct counter_plan *))};
    int status = briefing.plans ? make_plans(&briefing, err) : error_no_memory(err);
    if (status == 0)
        status = describe(&briefing, err);
    struct brief *brief = briefing.description ? calloc(1, fill(NULL, &briefing)) : NULL;
    if (brief)
        fill(brief, &briefing);
    else if (status == 0)
        error_format(err, 0, "out of memory");
    while (briefing.plan_count > 0)
        free(briefing.plans[--briefing.plan_count]);
    free(briefing.plans);
    free(briefing.description);
    return brief;
}
