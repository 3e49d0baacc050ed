#!/usr/bin/env bats
# likwid-genTopoCfg.
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export HWLOC_SYNTHETIC="pack:2 [numa(memory=1048576)] l1:1(size=65536) core:2 pu:2(indexes=0,4,1,5,2,6,3,7)"
}

@test "the file describes the machine in LIKWID's fields" {
    equal "$(likwid-genTopoCfg -o node.cfg)" "Writing new topology file node.cfg"
    for line in "numHWThreads = 8" "numSockets = 2" "numCoresPerSocket = 2" "numThreadsPerCore = 2" \
        "threadPool 6 "{"threadId = 1","coreId = 2","packageId = 1","apicId = 6"} \
        "numCacheLevels = 1" "cacheLevels 1 "{"size = 65536","threads = 4"}; do
        grep -qx "cpuid_topology $line" node.cfg
    done
    for line in "numberOfNodes = 2" "nodes 2 "{"id = 1","totalMemory = 1024","processors 1 = 2"}; do
        grep -qx "numa_info $line" node.cfg
    done
    run -1 grep -E 'freeMemory|clock' node.cfg
}

@test "the default is in the prefix, and no file is overwritten" {
    mkdir -p moved/bin
    cp "$INSTALLED/bin/likwid-genTopoCfg" moved/bin
    moved/bin/likwid-genTopoCfg
    grep -q numSockets moved/etc/likwid_topo.cfg
    echo mine >moved/etc/likwid_topo.cfg
    run -1 moved/bin/likwid-genTopoCfg
    contains "$output" "likwid_topo.cfg exists"
    equal "$(cat moved/etc/likwid_topo.cfg)" mine
    run -1 likwid-genTopoCfg --output missing/node.cfg
    contains "$output" missing
}
