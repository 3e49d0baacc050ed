"""Asks an installed copy about an architecture's counters and events."""

import csv
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from pmu_events import Terms, parse_terms

EVENTS_PER_RUN = 500
SEPARATOR = "EMULATION_FAULTS"  # an event between two others shows where the records of each end


@dataclass
class Definition:
    """A class of counters, or an event with the attributes of its class."""
    name: str
    attributes: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [self.name, *filter(None, self.attributes.get("also", "").split(","))]

    @property
    def pmu(self) -> str:
        return self.attributes.get("pmu", "cpu")


@dataclass
class Record:
    pmu: str  # as groups/vendor calls it
    terms: Terms
    status: str


def read_table(path: Path) -> tuple[dict[str, Definition], list[Definition]]:
    """The classes and events of an events.table."""
    classes: dict[str, Definition] = {}
    events = []
    for kind, name, *words in (line.split() for line in path.read_text().splitlines()):
        attributes = {key: value for key, _, value in (word.partition("=") for word in words)}
        if kind == "class":
            classes[name] = Definition(name, attributes)
        else:
            events.append(Definition(name, classes[kind].attributes | attributes))
    return classes, events


def explain(command: list[str], items: list[str]) -> list[list[Record]]:
    """The records of --explain for each item. Each is a set of its own, so that none disturbs."""
    answers: list[list[Record]] = []
    for start in range(0, len(items), EVENTS_PER_RUN):
        request = [word for item in items[start:start + EVENTS_PER_RUN]
                   for word in ("-g", item, "-g", SEPARATOR)]
        answer = subprocess.run([*command, "--explain", "-O", *request], capture_output=True,
                                text=True, check=False)
        if not answer.stdout:
            sys.exit(answer.stderr)
        rows: list[dict[str, str]] = []
        for row in csv.DictReader(answer.stdout.splitlines()):
            if row["event"] != SEPARATOR:
                rows.append(row)
                continue
            # The fixed counters may have joined it.
            answers.append([make_record(own) for own in rows if own["event"] == rows[0]["event"]])
            rows = []
    return answers


def make_record(row: dict[str, str]) -> Record:
    pmu = "cpu" if row["pmu"] == "cpu_core" or row["pmu"].startswith("armv") else row["pmu"]
    return Record(pmu, parse_terms(row["encoding"]), row["status"])
