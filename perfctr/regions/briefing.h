/* Makes the brief. */
#ifndef PERFCTR_REGIONS_BRIEFING_H
#define PERFCTR_REGIONS_BRIEFING_H

#include "perfctr/regions/brief.h"
#include "perfctr/regions/request.h"

/* The brief, to be freed. The groups and the notes on absent events go to the request's result. */
struct brief *briefing_make(const struct regions_request *request, struct error *err);

#endif
