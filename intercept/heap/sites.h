/* The places that call the allocator, and their events. */
#ifndef INTERCEPT_HEAP_SITES_H
#define INTERCEPT_HEAP_SITES_H

enum site_event { SITE_ALLOCATE, SITE_FREE, SITE_LEAK };

/* The call that returns to `caller`. It keeps its name when its library is closed. May be NULL. */
const struct region *site_of(const void *caller);

/*
 * Takes NULL. A language's runtime library is one place, and what it keeps is not called a leak:
 * its buffers are meant to last.
 */
struct region *site_event(enum site_event event, const struct region *site);

#endif
