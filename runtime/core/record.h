/* Writes this process's live record. All of it needs the lock. */
#ifndef RUNTIME_CORE_RECORD_H
#define RUNTIME_CORE_RECORD_H

#include "perfctr/regions/brief.h"
#include "runtime/core/private.h"

/*
 * Makes the file in `folder`. Even after a failure, entries can be added: like those that no longer
 * fit the disk, they then live in memory alone. An earlier round's record is left alone.
 */
int record_create(const char *folder, struct brief *brief, int rank, struct run_id run, int context,
                  struct error *err);

/* In a forked child: leaves the parent's record alone. The next entry starts the child's own. */
void record_abandon(void);

/* NULL if there is no file. */
const char *record_path(void);

/* If the program has removed the file, this writes it again, as it is now. */
void record_restore(void);

/* These start the record of a forked child, if need be. */
struct live_header *record_header(void);
struct live_process *record_process(void);

void record_set_rank(int rank);

/*
 * Room for an entry, zeroed but for its heading; NULL if memory is short. Fill it, and call
 * record_commit() before the next. Entries of different `writer`s do not share a cache line.
 */
void *record_reserve(enum live_type type, size_t size, const void *writer);

/* Returns the entry's number. */
uint32_t record_commit(void *entry);

/* The region's number, after adding it if it is new to this record; LIVE_NONE without memory. */
int32_t record_region(struct region *region);

/* Tells of the region's new name and label, if it is in the record. */
void record_renaming(struct region *region);

/* An entry of one or two strings. */
void record_text(enum live_type type, const char *first, const char *second);

/* At the process's end: tells readers if memory was too short for some regions or threads. */
void record_note_shortage(void);

#endif
