/*
 * libgomp copies a task's data, and reads and writes parts of it. So nothing is added to that:
 * each task construct gets a function of its own instead, which times the program's.
 */
#ifndef INTERCEPT_OPENMP_STAND_INS_H
#define INTERCEPT_OPENMP_STAND_INS_H

#include "intercept/openmp/sites.h"

/* The function to pass in place of the site's. It is the site's own once all are given out. */
outlined_function *stand_in_for(struct site *site);

#endif
