#!/usr/bin/env bats
# Which run a folder shows, for our readers and for others.
load runs

@test "a second run with fewer threads, ranks or other metrics leaves none of the first's files" {
    steps 100 thread thread
    steps 3
    equal "$(echo profile.*) $(filed work)" "profile.0.0.0 3"
    for number in 0 1 2 3; do rank $number 4 steps 100; done
    equal "$(filed work)" 400
    for number in 1 0; do rank $number 2 steps 5; done
    equal "$(filed work) $(shown work)" "10 10"
    TAU_METRICS=TIME,LOGICAL_CLOCK steps 20
    equal "$(echo *) $(filed work)" "MULTI__LOGICAL_CLOCK MULTI__TIME 40"
    TAU_PROFILE_FORMAT=merged steps 1
    TAU_PROFILE_FORMAT=merged steps 1
    equal "$(echo *) $(grep -c '<profile_xml>' tauprofile.xml)" "tauprofile.xml 1"
    steps 7
    equal "$(echo *) $(filed work)" "profile.0.0.0 7"
}

@test "all files of a run have one identity, and the next run has another" {
    identities() { grep -ho 'Run ID</name><value>[^<]*' profile.* | sort -u; }
    for number in 0 1; do rank $number 2 steps thread child fork; done
    first=$(identities)
    equal "$(find . -name 'profile.*' | wc -l) $(wc -l <<<"$first")" "6 1"
    for number in 0 1; do rank $number 2 steps 1; done
    equal "$(identities | wc -l)" 1
    omits "$first" identities
}

@test "the run before the latest stays readable, and older ones that ended well are removed" {
    for count in 1 2 3 4 5; do steps $count; done
    equal "$(shown work) $(shown work .corescope/tau/previous)" "5 4"
    equal "$(find . -name '*profile.0.0.0' | wc -l)" 2
}

@test "files that no run of ours wrote are set aside, and never removed" {
    echo theirs >profile.7.0.0
    echo notes >profile.txt
    for count in 1 2 3 4; do steps $count; done
    equal "$(echo *)" "profile.0.0.0 profile.txt"
    equal "$(find . -name earlier.profile.7.0.0 -exec cat {} +)" theirs
}

@test "a killed job outlasts later runs, whole, and is never mixed with them" {
    rank 0 2 steps 10
    run -137 rank 1 2 steps 20 kill
    TAU_PROFILE=0 steps 1
    equal "$(shown work)" 30
    for count in 1 2 3; do steps $count; done
    equal "$(shown work) $(filed work) $(find . -name '*.live' | wc -l)" "3 3 1"
    run -0 --separate-stderr pprof
    earlier=$(sed -n 's/.*did not finish is left out; to read it, name //p' <<<"$stderr")
    equal "$(shown work "$earlier")" 30
    run -1 tau_recover .
    tau_recover -o out "$earlier"
    equal "$(filed work out)" 30
}

@test "a run that is killed before it writes hides the earlier run's files" {
    for number in 0 1 2; do rank $number 3 steps 100; done
    run -137 steps 4 kill
    equal "$(shown work)" 4
    run -0 likwid-report . -o page.csv
    contains "$output" "the profile files are of an earlier run"
    tau_recover -o . .
    equal "$(echo profile.*) $(filed work)" "profile.0.0.0 4"
}

@test "tau_recover refuses the records of two runs, and replaces what it wrote for another" {
    run -137 steps thread 1 kill
    tau_recover .
    run -137 steps 5 kill
    run -1 tau_recover ./*.live
    contains "$output" "are of different runs"
    tau_recover .
    equal "$(filed work recovered)" 5
}

@test "programs that start at the same instant each keep their result" {
    for round in {1..15}; do
        for program in 1 2 3 4; do
            PROFILEDIR=p$round steps 1 touch "$round-$program" await "go$round" &
        done
        until [ "$(find . -name "$round-*" | wc -l)" = 4 ]; do sleep 0.01; done
        touch "go$round"
        wait
        equal "$(filed work "p$round")" 4
    done
    run -0 pprof p1
    contains "$output" "several programs ran in this folder at the same time"
}

# bats test_tags=nosan
@test "containers whose programs all have one number, on a host with dots, each keep their result" {
    unshare -rupf --mount-proc true || skip "this machine allows no namespaces"
    contained() {
        unshare -rupf --mount-proc sh -c 'hostname node1.rack2.example && exec "$@"' sh "$@"
    }
    for program in 1 2 3; do contained steps 1 touch "$program" await go & done
    until [ -e 1 ] && [ -e 2 ] && [ -e 3 ]; do sleep 0.01; done
    touch go
    wait
    equal "$(filed work)" 3
    for number in 0 1; do rank $number 2 contained steps 10; done
    equal "$(echo profile.*) $(shown work)" "profile.0.0.0 profile.1.0.0 20"
}

@test "a job that starts as another run ends stays in one run" {
    steps 1 touch started await go &
    until [ -e started ]; do sleep 0.01; done
    rank 0 2 steps 10
    touch go
    wait
    rank 1 2 steps 100
    equal "$(filed work)" 111
    for number in 0 1; do rank $number 2 steps 2; done
    equal "$(filed work)" 4
}

@test "a child that ends after a later run has written goes to its own run" {
    steps 1 daemon await go 10 touch ended 2>notes 3>&-
    steps 100
    touch go
    until grep -q "this run's profile is in" notes; do sleep 0.02; done
    equal "$(filed work) $(shown work "$(sed 's/.* is in //' notes)")" "100 11"
}

@test "ranks with folders of their own are one run once their files are gathered" {
    PROFILEDIR=a rank 0 3 steps 1
    PROFILEDIR=b run -137 rank 1 3 steps 10 kill
    PROFILEDIR=c run -137 rank 2 3 steps 100 kill
    cp a/* b/* c/* .
    equal "$(shown work)" 111
}

# bats test_tags=nosan
@test "a rank reads no listing of the folder, nor does its writer unless it is the run's first" {
    rank 0 3000 steps 1
    seq -f 'profile.%.0f.0.0' 2 2999 | xargs touch
    PMI_RANK=1 PMI_SIZE=3000 strace -f -o calls -e trace=getdents64 steps 1
    [ -s profile.1.0.0 ]
    between "$(awk '{ bytes += $NF } END { print bytes + 0 }' calls)" 1 5000
}

@test "the gate fails on an exit status, a killed rank and a missing rank, and on nothing else" {
    job() { PROFILEDIR=$1 rank 0 2 steps 1 && PROFILEDIR=$1 rank 1 2 steps 1 "${@:2}"; }
    job old
    job good system 'steps exit 1; true'
    run -0 gate old good
    job continued exec steps
    run -0 gate old continued
    run -3 job failed exit 3
    run -4 job left _exit 4
    run -137 job killed kill
    run -5 job replaced exec steps exit 5
    PROFILEDIR=missing rank 0 2 steps 1
    run -1 job vanished exec false
    tau_recover -o recovered killed
    equal "$(filed work recovered)" 2
    for case in "failed:exit status 3" "left:exit status 4" "killed:it did not exit normally" \
        "recovered:it did not exit normally" "replaced:exit status 5" "missing:ranks are missing" \
        "vanished:its end after exec is unknown"; do
        run -1 gate old "${case%%:*}"
        contains "$output" "holds a failed run: ${case#*:}"
    done
    run -0 pprof missing
    contains "$output" "only 1 of the job's 2 ranks"
}

@test "worlds that MPI spawns, and a second job of each MPI, keep apart" {
    cat >spawn.c <<-'END'
		#include <mpi.h>
		#include <stddef.h>
		__attribute__((noinline)) void work(void) { __asm__ volatile(""); }
		int main(int argc, char **argv) {
		    MPI_Comm parent, workers;
		    MPI_Init(&argc, &argv);
		    MPI_Comm_get_parent(&parent);
		    work();
		    for (int i = 1; i < argc; i++) {
		        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_SELF, &workers,
		                       MPI_ERRCODES_IGNORE);
		        MPI_Comm_disconnect(&workers);
		    }
		    if (parent != MPI_COMM_NULL) MPI_Comm_disconnect(&parent);
		    return MPI_Finalize();
		}
	END
    [ -z "${TEST_CFLAGS:-}" ] || skip "the MPIs leak and race under the sanitizers"
    export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    for mpi in mpich openmpi; do
        TAU_CC=mpicc.$mpi tau_cc.sh spawn.c -o spawn
        mpirun.$mpi -np 3 ./spawn
        mpirun.$mpi -np 2 ./spawn
        equal "$(echo profile.*)" "profile.0.0.0 profile.1.0.0"
    done
    mpirun.openmpi -np 1 ./spawn once twice
    equal "$(filed work)" 5
}

@test "a switch takes any usual word, and one that means nothing is refused before the start" {
    for word in Y yes T .TRUE. On; do
        TAU_CALLPATH=$word steps 1
        grep -q ' => ' profile.0.0.0
    done
    TAU_CALLPATH=N steps 1
    run -1 grep -q ' => ' profile.0.0.0
    for setting in TAU_CALLPATH=maybe TAU_CALLPATH_DEPTH=deep TAU_PROFILE_FORMAT=pretty; do
        run -1 env $setting tau_exec touch ran
        contains "$output" "$setting is n"
        run -1 env $setting tau_pin --sample steps touch ran
        [ ! -e ran ]
        run -0 env $setting steps 1
        contains "$output" "$setting is n"
    done
}

@test "children that change their folder stay in the run, where tau_exec started" {
    mkdir -p top/sub && cd top
    in_sub() { tau_exec bash -c 'cd sub && sleep 0 && sleep 0'; }
    unset PROFILEDIR TRACEDIR
    in_sub
    gate . .
    equal "$(echo profile.*)" "profile.0.0.0 profile.0.1.0"
    PROFILEDIR=out in_sub
    equal "$(echo out/*)" "out/profile.0.0.0 out/profile.0.1.0"
    TAU_TRACE=1 in_sub
    TAU_TRACE=1 TRACEDIR=traced in_sub
    echo PROFILEDIR=configured >tau.conf
    in_sub
    mv tau.conf named.conf
    printf 'BEGIN_EXCLUDE_LIST\nnothing\nEND_EXCLUDE_LIST\n' >select
    TAU_CONF=named.conf TAU_SELECT_FILE=select run -0 in_sub
    equal "$output$(echo configured/*)" "configured/profile.0.0.0 configured/profile.0.1.0"
    equal "$(ls -A sub)" ""
}

@test "so do the children of a linked program" {
    mkdir sub
    unset PROFILEDIR
    steps 1 system 'cd sub && steps 20'
    equal "$(shown work)" 21
    PROFILEDIR=out steps 1 exec env -C sub steps 300
    equal "$(shown work out) $(ls -A sub)" "301 "
    steps 1 system 'cd sub && env -u CORESCOPE_START_FOLDER steps 20'
    equal "$(shown work) $(shown work sub)" "1 20"
}

@test "a tau_exec in a measured script counts from its own folder" {
    mkdir sub
    PROFILEDIR=out tau_exec bash -c 'cd sub && tau_exec sleep 0; true'
    equal "$(echo sub/out/*)" sub/out/profile.0.0.0
}

@test "a record is read where read() misses what was written to its mapping" {
    cat >stale.c <<'END'
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
static ssize_t stale(char *bytes, ssize_t size)
{
    if (size >= 6 && memcmp(bytes, "CSLIVE", 6) == 0)
        memset(bytes, 0, size);
    return size;
}
ssize_t read(int fd, void *to, size_t size) { return stale(to, syscall(SYS_read, fd, to, size)); }
ssize_t pread(int fd, void *to, size_t size, off_t at)
{
    return stale(to, syscall(SYS_pread64, fd, to, size, at));
}
END
    cc -shared -fPIC -o stale.so stale.c
    run -137 steps 20 kill
    LD_PRELOAD=$PWD/stale.so tau_recover -o out .
    equal "$(filed work out)" 20
    grep -q 'Run ID' out/profile.0.0.0
}

# bats test_tags=nosan
@test "a child that is killed as it starts does not hide its parent's profile" {
    # Its first link is its signature in the roster, which follows its record.
    steps 7 system 'strace -o /dev/null -e inject=symlinkat:signal=KILL:when=1 steps 1; true'
    equal "$(compgen -G '*.live' | wc -l) $(shown work)" "1 7"
}

@test "a reader finds the whole run, at whichever of its steps the program ends" {
    cc -shared -fPIC -D_GNU_SOURCE -o interrupt.so "$PROGRAMS/interrupt.c"
    for reader in pprof likwid-report; do
        for ((step = 1; ; step++)); do
            folder=$reader$step
            PROFILEDIR=$folder rank 0 2 steps
            { PROFILEDIR=$folder rank 1 2 steps 300 touch "$folder.ready" await "$folder.go" &&
                touch "$folder.done"; } &
            until [ -e "$folder.ready" ]; do sleep 0.01; done
            INTERRUPT_STEP=$step INTERRUPT_NAME=$folder LD_PRELOAD=$PWD/interrupt.so \
                "$reader" "$folder" >during
            [ -e "$folder.go" ] || break
            wait
            grep -w work during | grep -qw 300
        done
        touch "$folder.go"
        wait
        between "$step" 5 100
    done
}

# bats test_tags=nosan
@test "with few descriptors, a run is never mixed with the one before, nor harms it" {
    for limit in {6..9}; do
        export PROFILEDIR=p$limit
        rank 0 2 steps 100
        run -137 rank 1 2 steps 200 kill
        run -0 prlimit --nofile="$limit" steps 4 3>&- 4>&-
        contains " 4 300 " " $(shown work "p$limit") "
        equal "$(shown work "p$limit/.corescope/tau/1")" 300
    done
    equal "$(filed work "p$limit")" 4
}

# bats test_tags=nosan
@test "a program that has used up its descriptors gets its profile" {
    run -0 tau_exec bash -c "ulimit -n 20; for fd in {3..19}; do eval exec \$fd'</dev/null'; done"
    equal "$output$(echo profile.*)" profile.0.0.0
}
