/* Which of srun's plug-ins starts the ranks. With the wrong one, each is a job of its own. */
#ifndef MPIRUN_LAUNCHER_PMI_H
#define MPIRUN_LAUNCHER_PMI_H

#include "launch/mpi.h"
#include "mpirun/request.h"

struct pmi {
    char name[32]; /* "" if it is not known */
    enum { PMI_OF_SITE, PMI_OF_USER, PMI_OF_PROGRAM } choice;
};

/* The user's if there is one; else the site's, unless a program of that flavour needs another. */
struct pmi pmi_choose(const char *srun, const struct mpirun_request *request,
                      enum mpi_flavour flavour);

#endif
