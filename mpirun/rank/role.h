/* On the hosts, the launcher starts this same program again, in a role. */
#ifndef MPIRUN_RANK_ROLE_H
#define MPIRUN_RANK_ROLE_H

#include "mpirun/launcher/adapter.h"
#include "mpirun/request.h"

/* Such a command line starts with this option. All its words are encoded: see words.h. */
#define ROLE_OPTION "--role"
#define ROLE_PROBE "probe"
#define ROLE_RANK "rank"
#define ROLE_MERGER "merger"

/* What a role is told besides the request. */
struct role {
    const char *name;
    long world;         /* the ranks of the whole job */
    const char *folder; /* for raw files: see gather/folder.h */
    const char *run;    /* the text of the job's `run` */
    bool checks_world;  /* see world.h */

    /* For a merger: see gather/tree.h. */
    long level;
    bool by_path, saves;
};

/* The command that plays the role, for `only` or, if that is NULL, for all programs. */
int role_to_words(const struct role *role, const struct adapter *adapter,
                  const struct mpirun_request *request, const struct job_program *only,
                  struct strlist *words, struct error *err);

/* Where the launcher has put this process. */
struct rank_position {
    long rank, local_rank;
    char host[HOST_NAME_MAX + 1];
};

/* Finds the position, and sets the variables of -e in this process. */
int role_enter(const struct mpirun_request *request, struct rank_position *position,
               struct error *err);

#endif
