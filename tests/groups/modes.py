"""Prints the metrics that mix a thread's counts of user mode with counts that include the kernel.

Usage: modes.py PERFGROUPS
"""

import sys
from pathlib import Path

from shipped import Event, read_groups


def includes_kernel(event: Event) -> bool:
    """The kernel's clocks ignore exclude_kernel when they count, and the msr PMU refuses it."""
    return ("kernel" in event.attributes or event.pmu == "msr"
            or event.name in ("TASK_CLOCK", "CPU_CLOCK"))


for variants in read_groups(Path(sys.argv[1])):
    for group in variants:
        for metric in group.formulas:
            events = [group.events[counter] for counter in group.counters_of(metric)]
            if len({includes_kernel(event) for event in events if not event.is_shared}) > 1:
                print(f"{group.architecture} {group.name}: {metric}")
