# Programs whose runtime has ways of its own: sanitizers, buffers, probes for MPI, MPI's daemon.
# shellcheck disable=SC2086 # a command in a variable has several words
# bats file_tags=nosan
load exec

check_sanitizer() {
    cat >threads.cpp <<-'END'
		#include <cstdio>
		#include <sys/wait.h>
		#include <thread>
		#include <unistd.h>
		extern "C" const char *__asan_default_options() { return "exitcode=9"; }
		int main()
		{
		    int *numbers[8];
		    for (int *&number : numbers) std::thread([&] { number = new int(3); }).join();
		    int sum = 0, status;
		    for (int *number : numbers) { sum += *number; delete number; }
		    if (fork() == 0)
		        return 0;
		    wait(&status);
		    printf("%d %d", sum, status);
		    return 5;
		}
	END
    "$1" -fsanitize="$2" -pthread -o threads threads.cpp
    unset ASAN_OPTIONS
    run ./threads
    [ "$status" = 5 ] || skip "the sanitizer does not run on this kernel"
    for launcher in "likwid-pin -q -c N" "likwid-perfctr -C N -g TIME -o counts.txt" \
        tau_exec "tau_exec -io -memory -ebs" "env TAU_TRACE=1 tau_exec" "likwid-pin -q -c N tau_exec"; do
        run -5 --separate-stderr $launcher ./threads
        equal "$output" "24 0"
        lacks "$stderr" Sanitizer
    done
}

@test "GCC's AddressSanitizer" { check_sanitizer g++ address; }
@test "GCC's ThreadSanitizer" { check_sanitizer g++ thread; }
@test "Clang's AddressSanitizer" { check_sanitizer clang++ address; }
@test "Clang's ThreadSanitizer" { check_sanitizer clang++ thread; }

@test "-io counts what C, C++, Fortran and Python flush at exit" {
    cat >unclosed.cpp <<-'END'
		#include <cstdio>
		#include <fstream>
		#include <iostream>
		static std::ofstream stream("stream.txt");
		int main()
		{
		    std::ios::sync_with_stdio(false);
		    fputs("123", fopen("stdio.txt", "w"));
		    stream << 12345;
		    std::cout << 1234567;
		}
	END
    printf 'open(9, file="unit.txt")\nwrite(9, "(a)") "12345678"\nend\n' >unclosed.f90
    c++ -o cxx unclosed.cpp
    gfortran -o fortran unclosed.f90
    bytes() { event "Bytes Written <file=$1>" | cut -d' ' -f2; }
    tau_exec -io ./cxx >output
    equal "$(bytes stdio.txt) $(bytes stream.txt) $(bytes stdout)" "3 5 7"
    tau_exec -io ./fortran
    equal "$(bytes unit.txt)" 9
    for launcher in "tau_exec -io $(python)" "tau_python -io"; do
        $launcher -c 'file = open("python.txt", "w"); file.write("1234"); print(1)' >output
        equal "$(bytes python.txt) $(bytes stdout)" "4 2"
    done
}

@test "a weak symbol finds MPI only where it is, from a program, a constructor or a plug-in" {
    cat >probe.c <<-'END'
		#include <dlfcn.h>
		#include <stdio.h>
		int MPI_Init(int *, char ***) __attribute__((weak));
		int MPI_Finalize(void) __attribute__((weak));
		__attribute__((constructor)) static void probe(void) { printf("%d", MPI_Init != 0); }
		int main(void)
		{
		    if (MPI_Init && (MPI_Init(0, 0) || MPI_Finalize()))
		        return 1;
		    return !dlopen("./plugin.so", RTLD_NOW);
		}
	END
    cc -shared -fPIC -o library.so probe.c
    cp library.so plugin.so
    flags=(-fPIC probe.c "-Wl,--no-as-needed" "$PWD/library.so" -ldl)
    cc -o serial "${flags[@]}"
    tau_cc.sh -o built "${flags[@]}"
    mpicc.mpich -o parallel "${flags[@]}"
    for command in ./serial ./built "tau_exec ./serial" "tau_exec -memory ./serial"; do
        run -0 $command
        equal "$output" 000
    done
    run -0 tau_exec -memory ./parallel
    equal "$output $(calls 'MPI_Init()  ')" "111 1"
}

write_spawner() {
    cat >alone.c <<-'END'
		#include <mpi.h>
		int main(int argc, char **argv)
		{
		    MPI_Comm other;
		    MPI_Init(&argc, &argv);
		    MPI_Comm_get_parent(&other);
		    if (argc > 1)
		        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other,
		                       MPI_ERRCODES_IGNORE);
		    MPI_Barrier(other == MPI_COMM_NULL ? MPI_COMM_WORLD : other);
		    if (other != MPI_COMM_NULL)
		        MPI_Comm_disconnect(&other);
		    return MPI_Finalize();
		}
	END
}

@test "an MPI program without mpirun leaves one whole profile, and none of MPI's daemon" {
    write_spawner
    for mpi in openmpi mpich; do
        "mpicc.$mpi" -o plain alone.c
        TAU_CC=mpicc.$mpi tau_cc.sh -o built alone.c
        for command in "tau_exec ./plain" ./built; do
            run -0 $command
            equal "$output$(echo profile.*) $(calls 'MPI_Barrier()  ')" "profile.0.0.0 1"
            no_records
            run -0 --separate-stderr likwid-report .
            equal "$stderr" ""
        done
    done
}

@test "the workers that such a program spawns are measured" {
    write_spawner
    mpicc.openmpi -o plain alone.c
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 run -0 tau_exec ./plain spawn
    no_records
    equal "$(cat profile.* | grep -c '^"MPI_Barrier()  " 1 ')" 3
    omits bin/orted cat profile.*
}
