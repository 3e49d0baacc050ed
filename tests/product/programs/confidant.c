/* Prints its arguments, notes the first as metadata, and writes to the file that the last names. */
#include <TAU.h>
#include <fcntl.h>
#include <likwid-marker.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    LIKWID_MARKER_START("work");
    for (int i = 1; i < argc; i++)
        puts(argv[i]);
    fflush(stdout);
    TAU_METADATA("Database Password", "hunter2");
    TAU_METADATA("First", argv[1]);
    int file = open(argv[argc - 1], O_WRONLY | O_CREAT, 0600);
    LIKWID_MARKER_STOP("work");
    if (write(file, "x", 1) != 1)
        return 1;
    return getenv("DIE") ? raise(SIGKILL) : 0;
}
