#!/usr/bin/env bats
# Kokkos kernels and NVTX ranges under their labels, in programs that were not rebuilt.
load ../profile/profile

SOURCES=$SOURCE_DIR/tests/ranges/programs
KOKKOS=(-I/usr/include/trilinos -ltrilinos_kokkoscore)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile kernels.o "$SOURCES/kernels.cpp" -c -O0 "${KOKKOS[0]}"
    COMPILER=c++ compile kernels kernels.o "${KOKKOS[@]}"
    compile nvtx "$SOURCES/nvtx.c" -ldl
}

kernel() { echo "Kokkos::parallel_$1 [type = Serial, device = 0]"; }

@test "Kokkos's kernels and regions have TAU's names, and the environment stays as it was" {
    TAU_CALLPATH=1 run -0 --separate-stderr tau_exec -T serial kernels
    read -r sum nap <<<"$output"
    equal "$sum$stderr" 45
    equal "$(calls "$(kernel "for axpy")") $(calls "$(kernel "reduce dot")")" "5 5"
    equal "$(calls "$(kernel "scan prefix")") $(calls "$(kernel "for physics::Unlabelled")")" "1 1"
    equal "$(calls "time step => $(kernel "for axpy")") $(group "time step")" "5 TAU_KOKKOS"
    between "$(inclusive "$(kernel "for nap")")" 49900 "$((nap + 100))"
    adds_up
}

@test "a program that was linked with the wrappers has them too, unless its user names a tool" {
    read -ra flags <<<"${TEST_CFLAGS:-}"
    tau_cxx.sh "${flags[@]}" -o linked "$BATS_FILE_TMPDIR/kernels.o" "${KOKKOS[@]}"
    ./linked
    equal "$(calls "$(kernel "for axpy")")" 5
    echo 'void kokkosp_finalize_library(void) { __builtin_puts("their tool"); }' >tool.c
    cc -shared -fPIC -o tool.so tool.c
    KOKKOS_PROFILE_LIBRARY=$PWD/tool.so run -1 ./linked
    contains "$output" "their tool"
    equal "$(calls "$(kernel "for axpy")")" ""
}

@test "NVTX's ranges nest by domain, and return their depths" {
    run -2 nvtx
    TAU_CALLPATH=1 run -0 --separate-stderr tau_exec nvtx
    equal "$output" "6 -1"
    equal "$(calls "outer => step 0") $(calls "outer => step 1") $(calls Größe)" "3 3 1"
    equal "$(calls "outer => registered") $(calls here) $(group outer)" "1 1 TAU_NVTX"
}

@test "a range that ends in another thread has its duration, and no row" {
    TAU_CALLPATH=1 run -0 tau_exec nvtx
    contains "$output" "'handed over' ends in another thread"
    equal "$(calls "handed over")$(calls "taupreload_main => afterwards")" 1
    between "$(awk '/^"handed over \(us\)" 1 / { print $5 }' profile.0.0.1)" 19900 \
        "$(($(inclusive .TAU\ application) - 19900))"
    adds_up
}
