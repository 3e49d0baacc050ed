"""The files of groups/vendor and groups/spellings. perfctr/events/name_list.h has their format."""

import collections
import re
from pathlib import Path

from pmu_events import CORES, Event, fold, parse_terms

# What a unit's names start with. LIKWID leaves it out.
PREFIX = re.compile(r"UNC_(HAC_)?(?!MC\d)[A-Za-z0-9]+_|umc_|")
NO_PMU = "none"


def prefix_of(event: Event) -> str:
    match = PREFIX.match(event.name)
    return match[0] if match else ""


def short_name(event: Event) -> str:
    return fold(event.name.removeprefix(prefix_of(event)))


def format_line(name: str, event: Event) -> str:
    others = ",".join(f"{term}={value:#x}" if value > 9 else f"{term}={value}"
                      for term, value in event.terms.items() if term not in ("event", "umask"))
    return f"{name} {event.terms['event']:x} {event.terms.get('umask', 0):x} {others}".rstrip()


def write_list(path: Path, heading: str, events: list[Event]) -> None:
    """The cores come first. So do a unit's present names, which outnumber its former ones."""
    sections = collections.defaultdict(list)
    for event in events:
        sections[f"{event.pmu} {event.doubt}".rstrip(), prefix_of(event)].append(event)
    lines = ["# " + line for line in heading.splitlines()]
    for pmu, prefix in sorted(sections, key=lambda key: (key[0] not in CORES, key[0],
                                                         -len(sections[key]), key[1])):
        lines.append(f"[{pmu}] {prefix}".rstrip())
        lines += sorted(format_line(event.name.removeprefix(prefix), event)
                        for event in sections[pmu, prefix])
    path.write_text("\n".join(lines) + "\n")


def read_list(path: Path) -> list[Event]:
    events = []
    pmu = doubt = prefix = ""
    for line in path.read_text().splitlines():
        if line.startswith("["):
            section, prefix = (part.strip() for part in line[1:].split("]"))
            pmu, _, doubt = section.partition(" ")
        elif not line.startswith("#"):
            name, code, umask, *others = line.split()
            terms = parse_terms(f"event=0x{code},umask=0x{umask}," + "".join(others))
            terms = {term: value for term, value in terms.items() if value or term == "event"}
            events.append(Event(prefix + name, pmu, terms, doubt))
    return events
