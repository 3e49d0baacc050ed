/* Usage: passes COUNT. Passes through the region "pass" that many times. */
#include <likwid-marker.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    LIKWID_MARKER_INIT;
    for (long i = 0; i < count; i++) {
        LIKWID_MARKER_START("pass");
        LIKWID_MARKER_STOP("pass");
    }
    LIKWID_MARKER_CLOSE;
}
