#!/usr/bin/env bats
# The RPM, built from the tarball by RHEL 8's tools, and then used on that release's C library.
load ../support/common

setup_file() {
    [ "$(uname -m)" = x86_64 ] || skip "RHEL 8's tools are for x86-64"
    command -v micromamba >/dev/null || skip "RHEL 8's tools need micromamba"
    local toolchain=$SOURCE_DIR/tests/lab/el8-toolchain
    local hardening='-D_FORTIFY_SOURCE=2 -fexceptions -fstack-protector-strong -fcf-protection'
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$BUILD_DIR" distdir distdir="$PWD/corescope-$(release)" >/dev/null
    tar -czf corescope.tar.gz "corescope-$(release)"
    mv corescope.tar.gz "corescope-$(release).tar.gz"
    # Debian's packages have other names, and its RPM has other folders.
    LDFLAGS='-Wl,-z,relro -Wl,-z,now' "$toolchain" rpmbuild -tb --nodeps --with zydis \
        --define "_topdir $PWD/top" --define "_dbpath $PWD/database" --define '_lib lib64' \
        --define "optflags -O2 $hardening -fstack-clash-protection" --define '_smp_mflags -j2' \
        corescope-*.tar.gz >build.log 2>&1 || { tail -n 50 build.log && return 1; }
    rpm2cpio top/RPMS/x86_64/corescope-*.rpm | cpio -id --quiet
    EL8=$("$toolchain" --root)
    export EL8 USR=$PWD/usr
}

release() { sed -n 's/^#define PACKAGE_VERSION "\(.*\)"/\1/p' "$BUILD_DIR/config.h"; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH=$USR/bin:$EL8/bin:$PATH
    # A program with these flags loads RHEL 8's C library.
    local libc=$EL8/conda/x86_64-conda-linux-gnu/sysroot/lib64
    ON_EL8=("-Wl,--dynamic-linker=$libc/ld-linux-x86-64.so.2,--disable-new-dtags,-rpath,$libc")
}

@test "the package has every command, and the recipes name this release" {
    # It is built without OTF2, as on RHEL 8.
    equal "$(ls "$USR/bin")" "$(ls --ignore=tau_trace2otf2 "$INSTALLED/bin")"
    grep -q "version(\"$(release)\")" \
        "$SOURCE_DIR/packaging/spack/spack_repo/corescope/packages/corescope/package.py"
    run -0 rpm -qp --dbpath "$BATS_FILE_TMPDIR/database" --provides \
        "$BATS_FILE_TMPDIR"/top/RPMS/x86_64/corescope-*.rpm
    contains "$output" "corescope = $(release)-1"
    contains "$output" 'liblikwid.so.500()(64bit)'
    contains "$output" 'liblikwid.so.5.2()(64bit)'
}

@test "every library finds all its symbols in glibc 2.28" {
    local library count=0
    for library in "$USR"/lib64/lib*.so "$USR"/lib64/corescope/*.so; do
        run -0 env LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 \
            "$EL8/conda/x86_64-conda-linux-gnu/sysroot/lib64/ld-linux-x86-64.so.2" --library-path \
            "$EL8/conda/x86_64-conda-linux-gnu/sysroot/lib64:$USR/lib64:/usr/lib/x86_64-linux-gnu" \
            "$library"
        contains "$output" sysroot/lib64/libc.so.6
        lacks "$output" 'not found'
        # The symbols of MPI and Python are those of the program.
        [[ ${library##*/} =~ mpi|python ]] || lacks "$output" 'undefined symbol'
        count=$((count + 1))
    done
    [ "$count" -ge 10 ]
}

@test "markers count the page faults of each thread there" {
    gcc -O2 -D_GNU_SOURCE -DLIKWID_PERFMON -pthread -I"$USR/include" -L"$USR/lib64" "${ON_EL8[@]}" \
        -o touch "$BATS_TEST_DIRNAME/programs/el8.c" -llikwid
    run -0 --separate-stderr likwid-perfctr -g PAGE_FAULTS:SW0 -m -O ./touch
    contains "$output" 'glibc 2.28'
    between "$(csv_value PAGE_FAULTS 3 <<<"$output")" 1000 1005
    between "$(csv_value PAGE_FAULTS 4 <<<"$output")" 1000 1005
}

@test "GCC 8's functions are profiled there, and a heap above 4 GiB has its size" {
    TAU_CC=gcc tau_cc.sh -O2 -g -D_GNU_SOURCE -pthread "${ON_EL8[@]}" -I"$USR/include" \
        -o touch "$BATS_TEST_DIRNAME/programs/el8.c"
    run -0 env TAU_TRACK_HEAP=1 ./touch
    contains "$output" 'glibc 2.28'
    equal "$(awk -F'" ' '/^"touch_pages[^=]*" / { print $2 + 0 }' profile.0.0.0 profile.0.0.1)" $'1\n1'
    near "$(awk -F'" ' '/^"Heap Memory Used \(KB\) at Exit" / { split($2, n, " "); print n[2] }' \
        profile.0.0.0)" $((5 * 1024 * 1024)) 0.1
}

@test "an unchanged program is sampled there" {
    gcc -O2 -g -D_GNU_SOURCE -pthread -I"$USR/include" "${ON_EL8[@]}" -o touch \
        "$BATS_TEST_DIRNAME/programs/el8.c"
    run -0 tau_exec -ebs -io -memory ./touch
    contains "$output" 'glibc 2.28'
    grep -q '^"\[SAMPLE\] spin ' profile.0.0.0
}
