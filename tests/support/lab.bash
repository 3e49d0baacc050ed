# shellcheck shell=bash
# Runs scripts in the guests of tests/lab, with the installed copy in PATH.
# A boot is slow: run one script in setup_file, which leaves files for the tests to check.
#   ARM_INSTALLED  the prefix of the copy that was cross-built for the Arm guest

LAB=$SOURCE_DIR/tests/lab

# arm_compile OUTPUT SOURCE [FLAG...]: builds a program for the Arm guest.
arm_compile() {
    aarch64-linux-gnu-gcc --sysroot="$("$LAB/arm-pmu-guest" --sysroot)" -O2 -D_GNU_SOURCE -pthread \
        -I"${ARM_INSTALLED:?run the lab tests with ./dev test}/include" -L"$ARM_INSTALLED/lib" \
        -o "$@"
}

# in_guest GUEST PREFIX: runs the shell script on stdin there, in the current directory.
in_guest() {
    rm -rf prefix && cp -a "$2" prefix
    {
        # shellcheck disable=SC2016
        echo 'export PATH=$PWD/prefix/bin:$PATH LD_LIBRARY_PATH=$PWD/prefix/lib'
        echo 'export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1'
        cat
    } >guest-script
    "$LAB/$1" sh guest-script
}

in_arm_guest() { in_guest arm-pmu-guest "$ARM_INSTALLED"; }
in_numa_guest() { in_guest x86-numa-guest "$INSTALLED"; }

# in_x86_guest MODEL: runs the shell script on stdin in a copy of the current directory that lies
# in the guest's memory, since the shared folder is as slow as the host likes. The script has:
#   keep NAME COMMAND...   brings NAME.out, NAME.err and NAME.status back
#   as_user COMMAND...     runs it without privileges, at perf_event_paranoid 2
in_x86_guest() {
    rm -rf prefix && cp -a "$INSTALLED" prefix
    find prefix/bin prefix/lib -type f -exec strip --strip-debug {} + 2>/dev/null || :
    tar -cf files.tar --mode=a+rwX --exclude={files.tar,'*.out','*.err','*.status',doc,man} ./*
    cat >guest-script <<'GUEST'
shared=$PWD
mkdir -m 777 /run/lab && cd /run/lab && tar -xpf "$shared/files.tar"
export PATH=$PWD/prefix/bin:$PATH LD_LIBRARY_PATH=$PWD/prefix/lib
echo 2 >/proc/sys/kernel/perf_event_paranoid
keep() { name=$1; shift; "$@" >"$name.out" 2>"$name.err"; echo $? >"$name.status"; }
as_user() { setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; }
trap 'tar -cf "$shared/files.tar" ./*.out ./*.err ./*.status' EXIT
GUEST
    cat >>guest-script
    "$LAB/x86-pmu-guest" --cpu "$1" sh guest-script
    tar -xmf files.tar
}
