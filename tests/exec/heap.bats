# tau_exec -memory with other allocators, plug-ins and rough programs.
# shellcheck disable=SC2086 # a command in a variable has several words
# bats file_tags=nosan
load exec

# sites KIND [FILE]: the count and the bytes of the events of the test programs' own lines.
sites() {
    events "${2:-}" | awk -F'|' -v start="$1 <file=$PROGRAMS/" '
        index($1, start) == 1 { count += $2; bytes += $3 } END { print count + 0, bytes + 0 }'
}

# check_allocator LIBRARY OUTPUT ALLOCATED FREED LEAKED
check_allocator() {
    compile preloaded "$PROGRAMS/allocators.cpp" -O0 -std=c++17 -fPIC
    compile linked "$PROGRAMS/allocators.cpp" -O0 -std=c++17 -fPIC -Wl,--no-as-needed "-l:$1"
    for command in "tau_exec -memory ./linked" "LD_PRELOAD=$1 tau_exec -memory ./preloaded"; do
        run -0 env $command
        equal "$output" "$2"
        equal "$(sites 'Heap Allocate'), $(sites 'Heap Free')" "$3, $4"
        equal "$(sites 'MEMORY LEAK! Heap Allocate')" "$5"
    done
}

# The operators make 12 blocks of 7168 bytes in all, and malloc() leaks 4321.
@test "each form of new and delete counts once, and no other allocator seems to be there" {
    check_allocator libm.so.6 00 "13 11489" "12 7168" "1 4321"
}

@test "jemalloc, linked or preloaded, with its own entry points" {
    check_allocator libjemalloc.so.2 10 "18 $((11489 + 2317))" "16 $((7168 + 2310))" "2 4328"
}

@test "tcmalloc, linked or preloaded, with its own entry points" {
    check_allocator libtcmalloc_minimal.so.4 01 "18 $((11489 + 1809))" "16 $((7168 + 1800))" "2 4330"
}

@test "a heap that cannot be seen gets a note and no numbers" {
    cc -c -DALLOCATOR -fno-builtin -o own.o "$PROGRAMS/rough_heap.c"
    compile own "$PROGRAMS/rough_heap.c" -O0 own.o
    for command in "tau_exec -memory" "env TAU_TRACK_HEAP=1 tau_exec"; do
        run -0 $command ./own small
        contains "$output" "the heap is not measured: own has its own malloc()"
        equal "$(calls taupreload_main)" 1
        omits Heap cat profile.0.0.0
    done
}

@test "a small stack, jumps out of a handler and a crash inside malloc() do no harm" {
    cc -shared -fPIC -DALLOCATOR -fno-builtin -o libown.so "$PROGRAMS/rough_heap.c"
    compile rough "$PROGRAMS/rough_heap.c" -O0 -fno-builtin "$PWD/libown.so"
    for mode in small jumps; do
        run -0 timeout -s KILL 60 tau_exec -memory -io ./rough $mode
        equal "$(sites 'Heap Allocate' profile.0.0.1)" "2 124"
    done
    equal "$(sites 'MEMORY LEAK! Heap Allocate')" "2 154"
    run -139 timeout -s KILL 60 tau_exec -memory ./rough crash
    equal "$(calls taupreload_main)" 1
}

@test "many blocks are all found again, and one that a library's destructor frees is no leak" {
    cat >library.c <<-'END'
		#include <stdlib.h>
		void *held;
		__attribute__((destructor)) static void finish(void) { free(held); }
	END
    cat >many.c <<-'END'
		#include <stdlib.h>
		extern void *held;
		static void *blocks[200000];
		int main(void)
		{
		    held = malloc(5);
		    for (int i = 0; i < 200000; i++) blocks[i] = malloc(8);
		    for (int i = 0; i < 200000; i++) if (i % 1000) free(blocks[i]);
		}
	END
    cc -shared -fPIC -o library.so library.c
    cc -o many many.c "$PWD/library.so"
    tau_exec -memory ./many
    equal "$(event 'MEMORY LEAK! Heap Allocate <routine=main>')" "200 1600"
}

@test "plug-ins that follow one another at one address keep their own sites" {
    for plugin in one:111 two:5000; do
        printf '#include <stdlib.h>\nvoid *work(void) { return malloc(%d) ?: 0; }\n' \
            "${plugin#*:}" >"${plugin%:*}.c"
        cc -g -shared -fPIC -o "${plugin%:*}.so" "${plugin%:*}.c"
    done
    cat >host.c <<-'END'
		#include <dlfcn.h>
		int main(int argc, char **argv)
		{
		    for (int i = 1; i < argc; i++) {
		        void *plugin = dlopen(argv[i], RTLD_NOW);
		        ((void *(*)(void))dlsym(plugin, "work"))();
		        dlclose(plugin);
		    }
		}
	END
    cc -o host host.c -ldl
    tau_exec -memory ./host ./one.so ./two.so ./one.so
    for kind in 'Heap Allocate' 'MEMORY LEAK! Heap Allocate'; do
        equal "$(event "$kind <file=$PWD/one.c, line=2>")" "2 222"
        equal "$(event "$kind <file=$PWD/two.c, line=2>")" "1 5000"
    done
}
