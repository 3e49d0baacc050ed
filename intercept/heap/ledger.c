/*
 * An address has one bucket in each tier, and goes into the first that has room. Each tier is four
 * times the size of the one before, and is mapped when it is first needed. Nothing ever moves.
 */
#include "intercept/heap/ledger.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

enum { TIER_COUNT = 12, FIRST_TIER_BITS = 9, BUCKET_SLOTS = 8 };

/* No block has these addresses. */
enum { SLOT_EMPTY, SLOT_CLAIMED };

struct bucket {
    _Atomic uintptr_t addresses[BUCKET_SLOTS];
    struct heap_block blocks[BUCKET_SLOTS];
};

static struct bucket *_Atomic tiers[TIER_COUNT];

static unsigned bits_of(unsigned tier)
{
    return FIRST_TIER_BITS + 2 * tier;
}

static size_t size_of(unsigned tier)
{
    return sizeof(struct bucket) << bits_of(tier);
}

static struct bucket *bucket_of(const void *address, unsigned tier)
{
    return &tiers[tier][(uintptr_t)address * 0x9e3779b97f4a7c15U >> (64 - bits_of(tier))];
}

static bool add_tier(unsigned tier)
{
    int saved_errno = errno;
    struct bucket *none = NULL, *buckets = mmap(NULL, size_of(tier), PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (buckets != MAP_FAILED) {
        madvise(buckets, size_of(tier), MADV_WIPEONFORK);
        if (!atomic_compare_exchange_strong(&tiers[tier], &none, buckets))
            munmap(buckets, size_of(tier));
    }
    errno = saved_errno;
    return tiers[tier];
}

bool ledger_put(const void *address, struct heap_block block)
{
    for (unsigned tier = 0; tier < TIER_COUNT && (tiers[tier] || add_tier(tier)); tier++) {
        struct bucket *bucket = bucket_of(address, tier);
        for (size_t i = 0; i < BUCKET_SLOTS; i++) {
            _Atomic uintptr_t *slot = &bucket->addresses[i];
            uintptr_t empty = SLOT_EMPTY;
            if (*slot != SLOT_EMPTY || !atomic_compare_exchange_strong(slot, &empty, SLOT_CLAIMED))
                continue;
            bucket->blocks[i] = block;
            atomic_store_explicit(slot, (uintptr_t)address, memory_order_release);
            return true;
        }
    }
    return false;
}

struct heap_block ledger_take(const void *address)
{
    for (unsigned tier = 0; (uintptr_t)address > SLOT_CLAIMED && tier < TIER_COUNT && tiers[tier];
         tier++) {
        struct bucket *bucket = bucket_of(address, tier);
        for (size_t i = 0; i < BUCKET_SLOTS; i++) {
            if (bucket->addresses[i] != (uintptr_t)address)
                continue;
            struct heap_block block = bucket->blocks[i];
            atomic_store_explicit(&bucket->addresses[i], SLOT_EMPTY, memory_order_release);
            return block;
        }
    }
    return (struct heap_block){0};
}

void ledger_visit(void (*visit)(struct heap_block block))
{
    for (unsigned tier = 0; tier < TIER_COUNT && tiers[tier]; tier++) {
        const struct bucket *first = tiers[tier], *end = first + ((size_t)1 << bits_of(tier));
        for (const struct bucket *bucket = first; bucket < end; bucket++)
            for (size_t i = 0; i < BUCKET_SLOTS; i++)
                if (bucket->addresses[i] > SLOT_CLAIMED)
                    visit(bucket->blocks[i]);
    }
}

void ledger_clear(void)
{
    for (unsigned tier = 0; tier < TIER_COUNT && tiers[tier]; tier++)
        madvise(tiers[tier], size_of(tier), MADV_DONTNEED);
}
