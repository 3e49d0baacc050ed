# The environment module, in an installed tree that was moved.
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -a "$INSTALLED" moved
    PATH=${PATH#"$INSTALLED/bin:"}
    eval "$(MODULEPATH=$PWD/moved/share/modulefiles modulecmd bash load corescope)"
}

@test "the module names the tree where it now is" {
    [ "$(command -v likwid-perfctr)" = "$PWD/moved/bin/likwid-perfctr" ]
    [ "$TAUROOT" = "$PWD/moved" ]
}

@test "its variables build a marker program, which then needs no module" {
    cat >app.c <<'C'
#include <likwid-marker.h>
int main(void)
{
    LIKWID_MARKER_INIT;
    LIKWID_MARKER_START("work");
    LIKWID_MARKER_STOP("work");
    LIKWID_MARKER_CLOSE;
}
C
    # shellcheck disable=SC2086
    cc ${TEST_CFLAGS:-} $LIKWID_INC -DLIKWID_PERFMON app.c $LIKWID_LIB -llikwid
    unset LD_LIBRARY_PATH
    contains "$(ldd a.out)" "$PWD/moved/lib/liblikwid.so.500"
    run -0 likwid-perfctr -g TIME -m -O ./a.out
    [ "$(csv_value "call count" 2 <<<"$output")" = 1 ]
}
