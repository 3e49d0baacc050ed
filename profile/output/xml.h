/* TAU's XML containers, which ParaProf reads: one document after another. */
#ifndef PROFILE_OUTPUT_XML_H
#define PROFILE_OUTPUT_XML_H

#include "launch/shelf.h"
#include "profile/output/profile.h"

/* Adds a thread's totals to snapshot.N.C.T. */
int xml_add_snapshot(const struct profile *profile, const struct result_place *place,
                     const struct shelf *shelf, const char *label, struct error *err);

/* Adds all threads to the file that the ranks of a run share. */
int xml_add_merged(const struct profile *profile, const struct shelf *shelf, struct error *err);

#endif
