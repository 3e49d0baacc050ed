COMMAND_TESTS += tests/html/compare.bats tests/html/report.bats tests/html/scaling.bats
LAB_TESTS += tests/html/browser.lab.bats
EXTRA_DIST += tests/html/benchmark tests/html/browser.js tests/html/heat.c tests/html/make_run.py \
	tests/html/pages.js tests/html/report.bash tests/html/shapes.cpp tests/html/timing.js \
	tests/html/templates.cpp tests/html/verdict.json tests/html/waves.f90
