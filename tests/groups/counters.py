"""Whether events can be counted at the same time, with the NMI watchdog off.

The counters and their constraints are stated here from the kernel's drivers, and not taken from
the event tables. Where a core has fewer counters with SMT on, these are the ones. Left out is
Haswell's erratum HSD29: with SMT on, the kernel halves the counters while an event from 0xd0 to
0xd3 counts.
"""

from dataclasses import dataclass, field, replace
from typing import Iterable

from shipped import Event

Code = tuple[int, int]  # the event and its unit mask
Place = frozenset[int | str]  # the counters that an event takes together

INSTRUCTIONS, CYCLES, REFERENCE_CYCLES, SLOTS = (0xc0, 0), (0x3c, 0), (0, 0x03), (0, 0x04)
INTEL_FIXED = [INSTRUCTIONS, CYCLES, REFERENCE_CYCLES]
TOPDOWN_FIXED = INTEL_FIXED + [SLOTS] + [(0, umask) for umask in range(0x80, 0x88)]
LOW = range(4)


@dataclass
class Core:
    general: int
    fixed: list[Code] = field(default_factory=list)  # each of these also has a counter of its own
    confined: dict[Code | int, Iterable[int]] = field(default_factory=dict)  # by code, or event
    paired: int | None = None  # an event that takes an even counter and the next
    generic_cycles: Code | None = None  # what the kernel makes of its generic event

    def places(self, terms: dict[str, int]) -> list[Place]:
        code = terms.get("event", -1), terms.get("umask", 0)
        if terms == {"config": 0, "type": 0} and self.generic_cycles:
            code = self.generic_cycles
        if code[0] == self.paired:
            return [frozenset({first, first + 1}) for first in range(0, self.general, 2)]
        fixed = [frozenset({str(code)})] if code in self.fixed and "cmask" not in terms else []
        if code[0] == 0:  # Intel's codes for what only a fixed counter counts
            return fixed
        general = self.confined.get(code, self.confined.get(code[0], range(self.general)))
        return fixed + [frozenset({counter}) for counter in general]


def on_low_counters(*spans: tuple[int, int]) -> dict[Code | int, Iterable[int]]:
    return {event: LOW for first, last in spans for event in range(first, last + 1)}


L1D_PENDING = {(0x48, 0x01): [2], (0xa3, 0x08): [2], (0xa3, 0x0c): [2]}
HASWELL = Core(4, INTEL_FIXED, L1D_PENDING)
SKYLAKE = Core(4, INTEL_FIXED)
SUNNY_COVE = Core(8, TOPDOWN_FIXED, on_low_counters(
    (0x03, 0x0a), (0x1f, 0x28), (0x32, 0x32), (0x48, 0x56), (0x60, 0x8b), (0xa3, 0xa3),
    (0xa8, 0xb0), (0xb7, 0xbd), (0xd0, 0xe6), (0xef, 0xf4))
    | {(0xa3, umask): range(8) for umask in (0x04, 0x10, 0x14)})
GOLDEN_COVE = Core(8, TOPDOWN_FIXED, on_low_counters(
    (0x01, 0x2d), (0x2f, 0x3b), (0x3d, 0x8f), (0xd0, 0xdf))
    | {(0xa3, umask): LOW for umask in (0x01, 0x02, 0x08)}
    | {(0xa4, 0x04): [0], (0xa4, 0x08): [0], (0xcd, 0x02): [0], 0xce: [0]})
LION_COVE = Core(10, TOPDOWN_FIXED, on_low_counters(
    (0x20, 0x20), (0x2a, 0x2b), (0xd0, 0xe0)) | L1D_PENDING
    | {(0x75, 0x01): [2], (0xa4, 0x04): [0], (0xa4, 0x08): [0], (0xa4, 0x10): [3],
       (0xb1, 0x01): [3]})
COUGAR_COVE = Core(10, TOPDOWN_FIXED, on_low_counters(
    (0x20, 0x20), (0x79, 0x79), (0xd0, 0xdf))
    | {code: LOW for code in [(0x46, 0x04), (0x46, 0x08), (0x47, 0x08), (0x48, 0x01)]}
    | {(0xa4, 0x04): [0], (0xa4, 0x08): [0], (0xb1, 0x01): [3]})
GRACEMONT = Core(6, INTEL_FIXED)
CRESTMONT = SKYMONT = DARKMONT = Core(8, INTEL_FIXED)
ZEN = Core(6, paired=0x03)
NEOVERSE = Core(6, [(0x11, 0)], generic_cycles=(0x11, 0))

CORES = {architecture: kinds for architectures, kinds in [
    ("generic", {"cpu": Core(4)}),  # the fewest that a current core has
    ("sandybridgeEP ivybridgeEP arm8_tx2", {"cpu": Core(4)}),  # they have the generic groups
    ("haswellEP broadwellEP", {"cpu": HASWELL}),
    ("skylake skylakeX CLX", {"cpu": SKYLAKE}),
    ("ICL TGL RKL ICX", {"cpu": SUNNY_COVE}),
    ("SPR EMR GNR", {"cpu": GOLDEN_COVE}),
    ("ADL", {"cpu": GOLDEN_COVE, "cpu_atom": GRACEMONT}),
    ("MTL", {"cpu": GOLDEN_COVE, "cpu_atom": CRESTMONT}),
    ("LNL", {"cpu": LION_COVE, "cpu_atom": SKYMONT}),
    ("ARL", {"cpu": LION_COVE, "cpu_atom": SKYMONT, "cpu_lowpower": CRESTMONT}),
    ("PTL", {"cpu": COUGAR_COVE, "cpu_atom": DARKMONT}),
    ("SRF", {"cpu": CRESTMONT}),
    ("CWF", {"cpu": DARKMONT}),
    ("zen zen2 zen3 zen4 zen4c zen5", {"cpu": ZEN}),
    ("arm8_n1 arm8_n2 arm8_n2_r0p3 arm8_n3 arm8_v1 nvidia_grace arm8_v3", {"cpu": NEOVERSE}),
    ("ampereone ampereonex", {"cpu": NEOVERSE}),  # the fewest that a server's Arm core has
    ("arm64fx", {"cpu": replace(NEOVERSE, general=8)}),
    ("kunpeng920", {"cpu": replace(NEOVERSE, general=12)}),
] for architecture in architectures.split()}

# The counters of each unit. The kernel reads the events of the last PMUs without taking any.
UNIT_COUNTERS = {"uncore_imc": 4, "uncore_hbm": 4, "uncore_cha": 4, "uncore_qpi": 4,
                 "uncore_cbox": 4, "uncore_ha": 4, "uncore_sbox": 4,
                 "uncore_upi": 4, "uncore_ubox": 2, "amd_l3": 6, "amd_df": 4, "amd_umc": 4,
                 "nvidia_scf_pmu": 6}
UNLIMITED = {"software", "msr", "power", "power_core", "uncore_imc_free_running"}


def can_place(events: list[list[Place]], taken: Place = frozenset()) -> bool:
    """Each event is given as the places where it can count."""
    return not events or any(can_place(events[1:], taken | place)
                             for place in events[0] if not taken & place)


def terms_on(kind: str, event: Event) -> dict[str, int]:
    """Empty if that kind of core lacks the event."""
    shares_code = kind == "cpu" or "everywhere" in event.attributes
    text = event.attributes.get(kind, event.attributes.get("terms", "") if shares_code else "")
    if text and "type" in event.attributes:
        text += ",type=" + event.attributes["type"]
    return {name: int(value, 0) for name, value in
            (term.split("=") for term in text.split(",") if term)}


def fit_cores(architecture: str, events: list[Event]) -> bool:
    for kind, core in CORES[architecture].items():
        encodings = {(frozenset(terms.items()), "kernel" in event.attributes)
                     for event in events if (terms := terms_on(kind, event))}
        if not can_place(sorted((core.places(dict(terms)) for terms, _ in encodings), key=len)):
            return False
    return True


def fit_unit(events: list[Event]) -> bool:
    """The events are those of one unit of a PMU other than the cores'."""
    pmu = events[0].pmu
    return pmu in UNLIMITED or len({e.attributes["terms"] for e in events}) <= UNIT_COUNTERS[pmu]
