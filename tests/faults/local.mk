LAB_TESTS += tests/faults/campaign.lab.bats tests/faults/shortages.lab.bats
EXTRA_DIST += tests/faults/account.py tests/faults/campaign.py tests/faults/faults.py \
	tests/faults/modes.py tests/faults/readers.py tests/faults/run.py tests/faults/sandbox.py \
	tests/faults/trial.py tests/faults/verdict.py tests/faults/programs
