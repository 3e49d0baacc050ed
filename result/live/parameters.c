#include "result/live/parameters.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

static bool end_open_pass(struct live_parameter *parameter, const struct live_entries *entries,
                          const struct live_nodes *nodes)
{
    const struct node_totals *own = &nodes->totals[parameter->node];
    SCOPED_FREE uint64_t *words = array_new(parameter->width, sizeof *words);
    uint64_t calls = 0;
    if (!words)
        return false;
    for (size_t i = (size_t)parameter->node + 1; i < entries->node_count; i++) {
        const struct node_totals *child = &nodes->totals[i];
        if (entries->nodes[i]->parent != parameter->node)
            continue;
        calls += child->calls + child->untimed_calls;
        for (size_t word = 0; word < parameter->width && word < child->reading.width; word++)
            words[word] += child->reading.words[word];
    }
    /* A killed thread may have taken no reading since the pass began. */
    if (own->reading.words[READING_TICKS] ==
        live_parameter_words(parameter, LIVE_FORMER_OWN)[READING_TICKS])
        parameter->state = LIVE_PASS_UNTIMED;
    live_parameter_end_pass(parameter, own->reading.words, words, calls);
    return true;
}

int live_visit_parameters(const struct live_entries *entries, const struct live_nodes *nodes,
                          live_parameter_visitor *visit, void *context, struct error *err)
{
    for (size_t i = 0; i < entries->parameter_count; i++) {
        size_t size = entries->parameters[i]->entry.size;
        SCOPED_FREE struct live_parameter *copy = array_new(1, size);
        if (!copy)
            return error_no_memory(err);
        memcpy(copy, entries->parameters[i], size);
        if (copy->state != LIVE_PASS_NONE && !end_open_pass(copy, entries, nodes))
            return error_no_memory(err);
        if (visit(copy, context) < 0)
            return -1;
    }
    return 0;
}
