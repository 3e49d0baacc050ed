/* The entries of a live record for what TAU's API adds to the call tree. */
#ifndef RESULT_LIVE_EXTRA_FORMAT_H
#define RESULT_LIVE_EXTRA_FORMAT_H

#include "result/live/format.h"

#include <stdbool.h>
#include <stddef.h>

/* LIVE_RENAMING: a struct live_region follows, and stands for that region from the start. */
struct live_renaming {
    struct live_entry entry;
    uint32_t region, unused;
};

/* LIVE_CORRECTION: what the program has added to the totals of a node's region, in its thread. */
struct live_correction {
    struct live_entry entry;
    int32_t node;
    uint32_t unused;
    struct live_difference {
        double calls, child_calls, inclusive_seconds, exclusive_seconds;
    } difference;
};

/* False after a purge. */
static inline bool live_corrects(const struct live_correction *correction)
{
    const struct live_difference *by = &correction->difference;
    return by->calls || by->child_calls || by->inclusive_seconds || by->exclusive_seconds;
}

/* Whether the node's open pass has the parameter. */
enum live_pass {
    LIVE_PASS_NONE,
    LIVE_PASS_OUTERMOST,
    LIVE_PASS_NESTED,  /* in a recursion, inside a pass that has it too */
    LIVE_PASS_UNTIMED, /* the node's share of the pass is not known */
};

/* A parameter's totals; and those of its node and the node's children as the open pass began. */
enum live_parameter_part {
    LIVE_INCLUSIVE,
    LIVE_EXCLUSIVE,
    LIVE_FORMER_OWN,
    LIVE_FORMER_CHILDREN,
    LIVE_PARAMETER_PARTS
};

/* LIVE_PARAMETER: those passes of a node in which the program gave a name this value. */
struct live_parameter {
    struct live_entry entry;
    int32_t node;
    uint16_t width; /* at most the node's */
    uint16_t state; /* of enum live_pass */
    int64_t value;
    uint64_t calls, untimed_calls, child_calls, former_child_calls;
    uint64_t words[]; /* `width` for each part, and then the name */
};

static inline size_t live_parameter_size(size_t width)
{
    return sizeof(struct live_parameter) + LIVE_PARAMETER_PARTS * sizeof(uint64_t) * width;
}

static inline uint64_t *live_parameter_words(const struct live_parameter *parameter,
                                             enum live_parameter_part part)
{
    return (uint64_t *)parameter->words + (size_t)part * parameter->width;
}

static inline char *live_parameter_name(const struct live_parameter *parameter)
{
    return (char *)live_parameter_words(parameter, LIVE_PARAMETER_PARTS);
}

/* Books the open pass, given the totals of the node and its children that include it. */
static inline void live_parameter_end_pass(struct live_parameter *parameter, const uint64_t *own,
                                           const uint64_t *children, uint64_t child_calls)
{
    enum live_pass pass = parameter->state;
    /* After a kill, a reader must not book it again. */
    parameter->state = LIVE_PASS_NONE;
    __atomic_signal_fence(__ATOMIC_RELEASE);
    if (pass == LIVE_PASS_UNTIMED) {
        parameter->untimed_calls++;
        return;
    }
    for (size_t i = 0; i < parameter->width; i++) {
        uint64_t whole = own[i] - live_parameter_words(parameter, LIVE_FORMER_OWN)[i];
        uint64_t below = children[i] - live_parameter_words(parameter, LIVE_FORMER_CHILDREN)[i];
        live_parameter_words(parameter, LIVE_INCLUSIVE)[i] += pass == LIVE_PASS_NESTED ? 0 : whole;
        live_parameter_words(parameter, LIVE_EXCLUSIVE)[i] += whole - below;
    }
    parameter->child_calls += child_calls - parameter->former_child_calls;
    parameter->calls++;
}

#endif
