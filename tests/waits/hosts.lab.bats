# Waits on two hosts, the second of which has a slow clock.
load waits

@test "a wait within a host is measured, and one across hosts is estimated" {
    TAU_CC=mpicc.openmpi build tau_cc.sh built late.c -O1 -g -w
    cc -shared -fPIC -o slow.so "$SOURCE_DIR/tests/exec/programs/slow_clock.c"
    cat >rank <<-END
		#!/bin/sh
		[ "\$(hostname)" = node1 ] || export LD_PRELOAD=$PWD/slow.so
		exec "$BATS_FILE_TMPDIR/built" receive several all subset broadcast
	END
    chmod +x rank
    timeout 300 "$SOURCE_DIR/tests/lab/two-hosts" mpirun.openmpi -H node1:2,node2:1 --bind-to none \
        --mca mpi_yield_when_idle 1 -np 3 "$PWD/rank" >truth
    grep -q '<name>Hostname</name><value>node2<' profile.2.0.0
    pprof -w >waits
    check_scene receive measured 'late sender' 'in dawdle'
    check_scene several estimate 'late sender' 'in dawdle'
    for scene in all subset broadcast; do
        check_scene $scene estimate 'late arrival' 'in dawdle'
    done
}
