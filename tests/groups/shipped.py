"""Reads the installed groups and event tables, for the checks that need no machine."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator


@dataclass
class Event:
    name: str
    attributes: dict[str, str]  # with those of its class

    @property
    def pmu(self) -> str:
        return self.attributes.get("pmu", "core")

    @property
    def is_shared(self) -> bool:
        return "scope" in self.attributes


@dataclass
class Group:
    architecture: str
    name: str
    events: dict[str, Event]  # by counter
    formulas: dict[str, str]  # by metric
    help: str
    table: dict[tuple[str, str], Event]

    def parts_of(self, event: Event) -> list[Event]:
        """The events that a weighted sum adds up, or else the event itself."""
        names = re.findall(r"[A-Z]\w+", event.attributes.get("sum", ""))
        return [self.table["PMC", name] for name in names] or [event]

    def counters_of(self, metric: str) -> set[str]:
        return set(re.findall(r"\w+", self.formulas[metric])) & self.events.keys()


def read_table(folder: Path) -> dict[tuple[str, str], Event]:
    """An architecture's events, by class and name."""
    classes, events = {}, {}
    for line in (folder / "events.table").read_text().splitlines():
        kind, name, *words = line.split()
        attributes = {key: value for key, _, value in (word.partition("=") for word in words)}
        if kind == "class":
            classes[name] = attributes
        else:
            events[kind, name] = Event(name, classes[kind] | attributes)
    return events


def read_group(path: Path, table: dict[tuple[str, str], Event]) -> Group:
    _, eventset, metrics, long = re.split(r"^(?:EVENTSET|METRICS|LONG)\n", path.read_text(),
                                          maxsplit=3, flags=re.MULTILINE)
    events = {counter: table[re.sub(r"\d+(C\d+)?$", "", counter), name]
              for counter, name in (line.split() for line in eventset.splitlines() if line)}
    formulas = dict(line.rsplit(" ", 1) for line in metrics.splitlines()
                    if line and not line.startswith("#"))
    return Group(path.parent.name, path.stem, events, formulas, long, table)


def with_stand_ins(group: Group) -> Group:
    """The group as it is counted where the msr PMU is closed."""
    by_name = {event.name: event for event in group.table.values()}
    events = {counter: by_name.get(event.attributes.get("instead", ""), event)
              for counter, event in group.events.items()}
    return replace(group, events=events)


def read_groups(perfgroups: Path) -> Iterator[list[Group]]:
    """Each group, with the msr PMU open and closed."""
    for folder in sorted(perfgroups.iterdir()):
        table = read_table(folder)
        for path in sorted(folder.glob("*.txt")):
            group = read_group(path, table)
            yield [group, with_stand_ins(group)]
