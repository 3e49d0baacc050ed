"""Prints where the groups and the list of multiplexed ones disagree with the processors' counters.

Usage: fit.py PERFGROUPS multiplexed.txt
"""

import collections
import re
import sys
from pathlib import Path
from typing import Iterator

from counters import fit_cores, fit_unit
from shipped import Group, read_groups


def core_counters(group: Group) -> set[str]:
    return {counter for counter, event in group.events.items()
            if event.pmu == "core" and "absent" not in event.attributes}


def own_counters(group: Group) -> set[str]:
    return {counter for counter in core_counters(group)
            if "side" not in group.events[counter].attributes}


def side_figures(group: Group) -> set[str]:
    """The counters that may give way to the group's own core events."""
    own = own_counters(group)
    needed = own.union(*(counters for counters in map(group.counters_of, group.formulas)
                         if counters & own))
    return core_counters(group) - needed if own else set()


def fit(group: Group, counters: set[str]) -> bool:
    units = collections.defaultdict(list)
    for counter in counters:
        event = group.events[counter]
        unit = re.search(r"[A-Z](\d+)C\d+$", counter)
        units[event.pmu, unit and unit[1]] += group.parts_of(event)
    cores = units.pop(("core", None), [])
    return fit_cores(group.architecture, cores) and all(map(fit_unit, units.values()))


def is_ratio(group: Group, metric: str) -> bool:
    """Whether it has a counter after a division. A sum over time is no ratio."""
    after = group.formulas[metric].partition("/")[2]
    return any(word in group.events for word in re.findall(r"\w+", after))


def complaints(variants: list[Group], declared: bool, mixes_turns: bool) -> Iterator[str]:
    fits = all(fit(group, group.events.keys() - side_figures(group)) for group in variants)
    if fits == declared:
        yield "fits, but is declared as multiplexed" if fits else "does not fit the counters"
    if bool(re.search(r"\btak\w+\s+turns\b", variants[0].help)) != declared:
        yield f"its help must {'say' if declared else 'not say'} that the events take turns"
    # A socket's counts are never read together with a thread's, so they are scaled on their own.
    split = [metric for group in variants if declared for metric in group.formulas
             if is_ratio(group, metric)
             and not fit(group, group.counters_of(metric) & own_counters(group))]
    if not mixes_turns:
        yield from (f"the events of '{metric}' do not fit together" for metric in split)
    elif not split:
        yield "is declared to mix turns, but each ratio fits"
    if ("than fit at once" in variants[0].help) != mixes_turns:
        yield f"its help must {'say' if mixes_turns else 'not say'} that formulas mix turns"


def main() -> None:
    lines = (line.partition("#")[0].split() for line in Path(sys.argv[2]).read_text().splitlines())
    declared = {(words[0], name.rstrip("+")): name.endswith("+")
                for words in lines for name in words[1:]}
    for variants in read_groups(Path(sys.argv[1])):
        key = variants[0].architecture, variants[0].name
        for complaint in sorted(set(complaints(variants, key in declared,
                                               declared.get(key, False)))):
            print(*key, complaint)
        declared.pop(key, None)
    for key in sorted(declared):
        print(*key, "is declared, but does not exist")


if __name__ == "__main__":
    main()
