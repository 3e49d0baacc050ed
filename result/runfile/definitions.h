/* The definitions in a run file's records, and in a live record's description. */
#ifndef RESULT_RUNFILE_DEFINITIONS_H
#define RESULT_RUNFILE_DEFINITIONS_H

#include "result/runfile/fields.h"

/* Adds whatever the record defines to the result, and to the reader's numberings. */
void read_definitions(struct runfile_reader *reader, const cJSON *record);

/* Takes the start time, the expected ranks and the command, where the result lacks them. */
void read_run(struct runfile_reader *reader, const cJSON *record);

#endif
