#!/usr/bin/env bats
# bats file_tags=nosan
load sampling

SCRIPT=$OWN_PROGRAMS/script.py
export PYTHONDONTWRITEBYTECODE=1

@test "functions and built-ins are counted, in each thread" {
    TAU_CALLPATH=1 run -0 --separate-stderr tau_python "$SCRIPT" -v 'a b'
    equal "$output$stderr" "$(python3 "$SCRIPT" -v 'a b')"
    equal "$(calls fibonacci) $(calls "main => fail") $(calls print)" "177 5 1"
    grep -qF "\"fibonacci [{$SCRIPT} {7,0}]\"" profile.0.0.0
    between "$(inclusive "nap => time.sleep" profile.0.0.1)" 50000 1e9
    adds_up
    equal "$(echo profile.*)" "profile.0.0.0 profile.0.0.1"
}

@test "the exit status and the traceback are the script's own" {
    run -3 tau_python "$SCRIPT" exit
    equal "$(calls main)" 1
    run -1 --separate-stderr python3 "$SCRIPT" raise
    expected=$stderr
    run -1 --separate-stderr tau_python "$SCRIPT" raise
    equal "$stderr" "$expected"
    equal "$(calls fail)" 6
    run -130 tau_python "$SCRIPT" interrupt
    equal "$(calls fail)" 5
}

@test "a module runs under the chosen interpreter, without the commands of its wrapper" {
    cp "$SCRIPT" solver.py
    printf '#!/bin/sh\n/bin/true\nexec python3 "$@"\n' >wrapper && chmod +x wrapper
    run -0 tau_python -tau-python-interpreter=./wrapper -m solver x
    equal "$output" "$(python3 -m solver x)"
    equal "$(calls fibonacci) $(echo profile.*)" "177 profile.0.0.0 profile.0.0.1"
}

@test "samples fall under Python's functions" {
    needs_perf_event
    printf 'import time\ndef spin():\n    while time.thread_time() < 0.4: 3**20000\nspin()\n' >spin.py
    tau_python -ebs -ebs_period=1000 spin.py
    between "$(calls "[CONTEXT] spin")" 20 500
}

@test "what is missing or lacking is refused by name" {
    run -1 tau_python missing.py
    contains "$output" "cannot read missing.py"
    run -1 tau_python -cupti "$SCRIPT"
    contains "$output" "-cupti"
    run -127 tau_python -tau-python-interpreter=no-such-python "$SCRIPT"
}

@test "__main__ has the names that the interpreter gives it" {
    echo 'print(sorted(globals()), globals().get("__annotations__"))' >names.py
    equal "$(tau_python names.py)" "$(python3 names.py)"
    contains "$(tau_python -m names)" "$(python3 -m names | sed 's/.*]/]/')"
}

@test "however it is started, a program sees and says what it does under the interpreter" {
    cat >job.py <<-'END'
		import atexit, multiprocessing, pickle, sys, threading
		class State: pass
		def save(who): print(who, len(pickle.dumps(State())), flush=True)
		def late(): threading.main_thread().join(); save("thread")
		if __name__ == "__main__":
		    print(sys.argv, sys.path[0], sorted(globals()), flush=True)
		    atexit.register(save, "exit")
		    if sys.argv[1] != "fail":
		        child = multiprocessing.get_context(sys.argv[1]).Process(target=save, args=["child"])
		        child.start()
		        child.join()
		    threading.Thread(target=late).start()
		    raise SystemExit(4) if sys.argv[1] != "fail" else KeyError(1)
	END
    mkdir folder && cp job.py folder/__main__.py
    python3 -m zipapp folder -o archive
    compare() {
        run python3 "$@"
        expected="$status $output"
        run tau_python "$@"
        equal "$status $output" "$expected"
    }
    compare job.py spawn
    compare job.py fail
    compare -m job spawn
    compare -m job fail
    compare -m missing
    compare folder fork
    compare archive fail
    compare -c "$(<job.py)" fork
    compare -c "$(<job.py)" fail
    equal "$(calls print)" 1
}
