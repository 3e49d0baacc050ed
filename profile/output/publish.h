/* Writes a profile into a folder that shows one run; see launch/shelf.h. */
#ifndef PROFILE_OUTPUT_PUBLISH_H
#define PROFILE_OUTPUT_PUBLISH_H

#include "launch/shelf.h"
#include "profile/output/profile.h"

enum profile_format { FORMAT_PROFILE, FORMAT_MERGED, FORMAT_SNAPSHOT, FORMAT_NONE };
extern const char *const PROFILE_FORMATS[];

struct profile_folder {
    const char *results; /* PROFILEDIR */
    const char *roster;  /* "" if it has none */
    struct run_id run;
};

/* As shelf_open(). A run whose files go elsewhere gets a note. */
int publish_open(struct shelf *shelf, const struct profile_folder *folder, struct strlist *notes,
                 struct error *err);

/* The files PREFIX.N.C.T. */
int publish_files(const struct profile *profile, const struct profile_folder *folder,
                  const char *prefix, struct error *err);

/* Adds a thread's totals to snapshot.N.C.T; those of all threads if `place` is NULL. */
int publish_snapshot(const struct profile *profile, const struct profile_folder *folder,
                     const struct result_place *place, const char *label, struct error *err);

/* What the process's settings ask for at its end. */
enum profile_format publish_format(const struct profile *profile);
int publish_final(const struct profile *profile, const struct profile_folder *folder,
                  struct error *err);

#endif
