/*
 * liblikwidworld, which likwid-mpirun preloads. An MPI that cannot talk to its launcher makes each
 * rank a job of its own, without a word. The library notices that after MPI_Init().
 */
#ifndef INTERCEPT_SINGLETON_H
#define INTERCEPT_SINGLETON_H

#define WORLD_LIBRARY "liblikwidworld.so"

/*
 * "INODE PATH" of a pipe. A process that is alone in its world writes one byte to it: its
 * enum mpi_flavour. The inode keeps it from another file, which a container may have at that path.
 */
#define WORLD_VARIABLE "CORESCOPE_WORLD"

#endif
