/* Private to result/. */
#ifndef RESULT_DEFINITIONS_H
#define RESULT_DEFINITIONS_H

#include "result/result.h"

/* Frees a result that has no ranks. */
void result_free_definitions(struct result *result);

#endif
