/* The events of the places that call the allocator. */
#ifndef INTERCEPT_HEAP_SITES_H
#define INTERCEPT_HEAP_SITES_H

enum site_event { SITE_ALLOCATE, SITE_FREE, SITE_LEAK };

/*
 * The event for the call that returns to `caller`. A language's runtime library is one place, and
 * what it keeps is not called a leak: its buffers are meant to last.
 */
struct region *site_event(enum site_event event, const void *caller);

#endif
