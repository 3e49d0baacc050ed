#!/usr/bin/env bats
# Real masks and memory on 2 sockets x 8 cores x 2 threads, where SMT siblings are adjacent.
load ../support/common
load ../support/lab
load programs

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build_where where-gomp -fopenmp
    COMPILER=clang build_where where-llvm -fopenmp
    build_where where
    compile placement "$SOURCE_DIR/tests/library/placement.c" -llikwid
    truncate -s 160M ../sparse # the guest does not cache the current directory
    in_numa_guest <<'EOF'
exec 2>stderr
likwid-topology -O >topology
likwid-pin -c S0:0-7 ./where-gomp helper openmp >gomp
likwid-pin -c S0:0-7 ./where-llvm helper openmp >llvm
likwid-pin -c S:scatter:4 ./where pthreads 4 >scatter

likwid-pin -i -c S:scatter:2 cat /proc/self/numa_maps >interleaved
likwid-pin -m -c S1:0-1 cat /proc/self/numa_maps >bound
for way in range bind interleave; do ./placement $way; done >placed-by-library

file_cache() { awk '/ctive\(file\)/ { kb += $4 } END { print int(kb / 1024) }' /sys/devices/system/node/node1/meminfo; }
likwid-pin -m -c M1:0 dd if=../sparse of=/dev/null bs=4M
file_cache >before-sweep
likwid-pin -S -c M1:0 true
file_cache >after-sweep

echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/job
echo 21-23 >/sys/fs/cgroup/job/cpuset.cpus
sh -c 'echo $$ >/sys/fs/cgroup/job/cgroup.procs
    likwid-topology -c -O >cpuset-topology
    likwid-pin -p >cpuset-domains
    likwid-pin -c 0-1 ./where-llvm helper openmp >cpuset-openmp
    likwid-pin -c S0:0 true 2>cpuset-empty'

for cpu in 1 2 3; do echo 0 >/sys/devices/system/cpu/cpu$cpu/online; done
likwid-pin -c S0:0-2 ./where pthreads 2 >offline-threads
likwid-pin -c 1 true 2>offline-refusal
true
EOF
}

setup() { cd "$BATS_FILE_TMPDIR" && cat stderr; }

@test "likwid-topology sees the guest's shape" {
    equals "$(for label in Sockets "Cores per socket" "Threads per core" "NUMA domains"; do
        csv_value "$label:" 2 <topology
    done)" 2 8 2 2
}

@test "S0:0-7 puts OpenMP threads 0-7 on the eight cores of socket 0" {
    equals "$(cat gomp llvm)" "openmp: 0 2 4 6 8 10 12 14" "openmp: 0 2 4 6 8 10 12 14"
    lacks "$(<stderr)" "OMP: "
}

@test "pthreads scatter over the sockets" {
    equals "$(cat scatter)" "pthreads: 0 16 2 18 0"
}

@test "-i interleaves memory, and -m binds it" {
    equals "$(cut -d ' ' -f 2 interleaved | sort -u)" interleave:0-1
    equals "$(cut -d ' ' -f 2 bound | sort -u)" bind:1
    contains "$(grep -w heap bound)" N1=
    omits N0= grep -w heap bound
}

@test "-S pushes the file cache out of the list's node" {
    between "$(cat before-sweep)" 150 1000
    # A sweep spares 64 MB and a 32nd of the node's gigabyte, and stops within a step of 32 MB.
    between "$(cat after-sweep)" 0 128
}

@test "in a cpuset, domains keep their tags and hold only its CPUs" {
    equals "$(grep -B 1 $'^\t21,22,23$' cpuset-domains | grep Domain)" \
        "Domain N:" "Domain S1:" "Domain D1:" "Domain C1:" "Domain M1:"
    equals "$(awk -F, '$6 == "*" { print $1 }' cpuset-topology)" 21 22 23
    equals "$(cat cpuset-openmp)" "openmp: 22 21"
    contains "$(cat cpuset-empty)" "no CPU of domain S0 is allowed; usable CPUs: 21-23"
}

@test "offline CPUs are passed over, or refused by name" {
    equals "$(cat offline-threads)" "pthreads: 0 4 6"
    contains "$(cat offline-refusal)" "CPU 1 is offline; usable CPUs: 0,4-31"
}

@test "the library's calls place memory on the nodes that they name" {
    run -0 cat "$BATS_FILE_TMPDIR/placed-by-library"
    [[ ${lines[0]} == *" bind:1 "*" N1=256 "* ]]
    [[ ${lines[1]} == *" bind:1 "*" N1=256 "* ]]
    [[ ${lines[2]} == *" interleave:0-1 "*" N0=128 N1=128 "* ]]
}
