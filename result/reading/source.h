/*
 * What the words of a reading mean. Live records hold these structures.
 *
 * A reading is an array of 64-bit words. The first is the clock. Each perf_event group then has a
 * block, laid out as read() gives it. Totals are sums of differences between readings, word by
 * word.
 */
#ifndef RESULT_READING_SOURCE_H
#define RESULT_READING_SOURCE_H

#include <stdint.h>

enum { READING_TICKS = 0 };

enum block_word {
    /*
     * From the kernel: the number of counters, which cancels out. So totals use it for something
     * else. With SOURCE_SHARED: the stretches of time that they add up. With SOURCE_TOPDOWN: the
     * slots that the processor's shares already stood for when a pass began, summed over the
     * passes, and topdown_blur().
     */
    BLOCK_EXTRA,
    BLOCK_ENABLED, /* nanoseconds for which the group was wanted */
    BLOCK_RUNNING,
    BLOCK_COUNTS,
};

/* A block with SOURCE_TOPDOWN starts with the slots, and the four kinds that they divide into. */
enum { TOPDOWN_KINDS = 4 };

/*
 * The shares have 8 bits and stand for all slots since the kernel last reset them. If BLOCK_EXTRA
 * is at most this multiple of the slots, their rounding moves a share by at most two points.
 */
enum { TOPDOWN_MOST_HISTORY = 5 };

/*
 * The kernel also saves and restores those 8 bits at each context switch. After many switches the
 * shares stick, whatever the thread goes on to do. This is what the switches during `slots` add to
 * BLOCK_EXTRA: it passes the limit where they could move a share by five points, as 50 can.
 */
static inline uint64_t topdown_blur(uint64_t switches, uint64_t history, uint64_t slots)
{
    double blur = (double)switches * ((double)history + (double)slots / 2) / 5;
    double all_wrong = 100 * (double)slots;
    return (uint64_t)(blur < all_wrong ? blur : all_wrong);
}

enum source_flag {
    SOURCE_ELSEWHERE = 1, /* in records of format 1: a shared counter that another thread reads */
    SOURCE_GAUGE = 4,     /* the total is the last reading */
    SOURCE_ENERGY = 8,
    SOURCE_TAKES_TURNS = 16, /* runs only while the thread is on one kind of core */
    SOURCE_CPU_TIME = 32,    /* counts the nanoseconds that the thread ran */
    SOURCE_SHARED = 64,      /* the total is this place's part of a unit's: see result/units.h */
    SOURCE_TOPDOWN = 128,
    SOURCE_GAVE_WAY = 256, /* a side figure, for which no counter was left */
    SOURCE_BY_KIND = 512,  /* it misses time only while the thread is on another kind of core */
};

/* One counter behind an event, whose value is the sum of its sources. */
struct count_source {
    uint32_t event; /* where several groups are counted at once, numbered on through them */
    uint32_t flags;
    int32_t error; /* the errno that keeps it from counting, or 0 */
    int32_t unit;  /* of a shared counter */
    uint32_t count_word;
    uint32_t times_word; /* its block's BLOCK_ENABLED; 0 if it has no block */
    double scale;
};

#endif
