"""Decides what a name of LIKWID's means, where the vendor spells it otherwise or lacks it.

LIKWID's codes have mistakes, some of which select other events. So a name is taken only if it is
the vendor's in another form, or if its code and its likeness to the vendor's names agree.
"""

import collections
import re
from dataclasses import dataclass

from name_lists import NO_PMU, short_name
from pmu_events import NO_POWER_UNIT, Event, Terms, add_filters, fold

# How LIKWID's names depart from the vendor's, in the order of application.
RENAMES = [(r"^(HA|R2PCIE|R3QPI|R2R|QPI|IIO|CHA|HBM|M|I)_", ""),
           (r"^(?!HCLOCK)\w+?_CLOCKTICKS?(_DCLK)?$", "CLOCKTICKS"),
           (r"^\w+_CLOCKTICKS_HCLK$", "HCLOCKTICKS"),
           (r"^CPU_CLOCK_", "CPU_CLK_"), (r"_PORT_PORT_", "_PORT_"), (r"^TXN_DATA_", "TXN_"),
           (r"^L1_TLB_FETCH_HIT_", "BP_L1_TLB_FETCH_HIT_"), (r"_HIT_IF_ANY$", "_HIT_ALL")]
# The requests that Intel's offcore register selects up to Broadwell, and its bit for any response.
REQUESTS = {"DMND_DATA_RD": 0x1, "DMND_RFO": 0x2, "DMND_CODE_RD": 0x4, "WB": 0x8,
            "PF_L2_DATA_RD": 0x10, "PF_L2_RFO": 0x20, "PF_L2_CODE_RD": 0x40, "PF_L3_DATA_RD": 0x80,
            "PF_L3_RFO": 0x100, "PF_L3_CODE_RD": 0x200, "BUS_LOCKS": 0x400,
            "STREAMING_STORES": 0x800, "OTHER": 0x8000}
ANY_RESPONSE = 0x10000
# Terms that LIKWID does not list, without which these events count nothing or something else.
SELECTORS = ("ch_mask", "offcore_rsp", "frontend", "ldlat", "filter_opc", "filter_opc0", "occ_sel")
MODIFIERS = ("edge", "inv", "cmask", "thresh", "any")
FIXED_COUNTER = {"event": 0xff}
LIKENESS_MARGIN = 0.1
# By the vendor's tables, LIKWID's codes for these names are those of other events.
MISTAKEN = re.compile(
    r"amd\w+ L1_TLB_FETCH_HIT_IF_|amdzen2 RETIRED_SERIALIZING_OPS_\w+_CONTROL"
    r"|amdzen3 PAGE_TABLE_WALKS_|amdzen4 DRAM_DMA_READS_|amdzen5 L2_WCB_REQUEST_"
    r"|amdzen1 RETIRED_SERIALIZING_OPS_|amdzen[45] DATASLOT_CLOCKTICKS_"
    r"|amdzen[45] CYCLES_NO_RETIRE_LOAD_(OTHER|QUEUE_EMPTY|THREAD_NOT_SELECTED|MISS_NOT_COMPLETE)"
    r"|amdzen5 (BAD_STATUS_STLI_OTHER|L2_PF_HIT_IN_L3_L1_DC_HWPF)"
    r"|amdzen5 RETIRED_\w+_(MMX_CLM|FP128_MOVE|INT256_CLM)"
    r"|graniterapids (BR_MISP_RETIRED_ALL_CALL_COST|REMOTE_SF_HIT$)")


@dataclass
class Named:
    """An event of LIKWID's listing."""
    name: str
    counter: str
    pmu: str | None  # None if we have no such counter
    terms: Terms | None  # None if it has an option that the counter lacks here


def squeeze(name: str) -> str:
    return fold(name).replace("_", "")


def rename(name: str) -> str:
    for pattern, replacement in RENAMES:
        name = re.sub(pattern, replacement, name)
    return name


def trigrams(name: str) -> frozenset[str]:
    text = f"<<{squeeze(name)}>"
    return frozenset(text[i:i + 3] for i in range(len(text) - 2))


def words(name: str) -> set[str]:
    return set(name.split("_"))


def family_of(event: Event) -> str:
    """Its name up to the dot, as the start of one of LIKWID's."""
    return short_name(Event(event.name.split(".")[0], event.pmu, {})) + "_"


class Unit:
    """The vendor's events of one PMU."""

    def __init__(self, model: str, pmu: str, events: list[Event]) -> None:
        self.model, self.pmu = model, pmu
        self.events = [event for event in events if event.pmu == pmu and not event.doubt]
        self.by_name = {squeeze(short_name(event)): event for event in reversed(self.events)}
        self.shapes = [trigrams(short_name(event)) for event in self.events]
        self.families = tuple({family_of(event) for event in self.events})
        self.by_code = collections.defaultdict(list)
        for event in self.events:
            self.by_code[self.code_of(event.terms)].append(event)

    def code_of(self, terms: Terms) -> int:
        """LIKWID's listing leaves out the ninth bit of a QPI event."""
        return terms["event"] & 0xff if self.pmu == "uncore_qpi" else terms["event"]

    def twins(self, terms: Terms) -> list[Event]:
        return [event for event in self.by_code[self.code_of(terms)]
                if event.terms.get("umask") == terms.get("umask")]

    def confirms(self, terms: Terms) -> bool:
        """Whether listed unit masks add up to this one."""
        umask, covered = terms.get("umask", 0), 0
        parts = [event.terms.get("umask", 0) for event in self.by_code[self.code_of(terms)]]
        for part in parts:
            covered |= part if part & ~umask == 0 else 0
        return umask in parts or bool(umask and covered == umask)

    def selects_nothing(self, terms: Terms) -> bool:
        """Whether it has no unit mask where the vendor's all have one: it would always count 0."""
        masks = [event.terms.get("umask") for event in self.by_code[self.code_of(terms)]]
        return bool(masks) and all(masks) and not terms.get("umask")

    def complete(self, terms: Terms) -> Terms:
        event = Event("", self.pmu, dict(terms))
        add_filters(self.model, event)
        return {name: value for name, value in event.terms.items() if value or name == "event"}

    def interpret_intel(self, name: str, terms: Terms) -> Terms | None:
        relatives = self.by_code[self.code_of(terms)]
        if not relatives:
            may_lack_a_bit = self.pmu == "uncore_qpi" or (self.pmu == "uncore_pcu"
                                                          and self.model in NO_POWER_UNIT)
            return None if may_lack_a_bit or name.startswith(self.families) else terms
        shape = trigrams(name)
        likeness = {id(event): len(shape & other) / len(shape | other)
                    for event, other in zip(self.events, self.shapes)}
        nearest = max(relatives, key=lambda event: likeness[id(event)])
        if (likeness[id(nearest)] < max(likeness.values())
                and not name.startswith(family_of(nearest))):
            return None
        if any(term in nearest.terms and term not in terms for term in SELECTORS):
            return None
        if nearest.terms.get("umask", 0) > 0xff >= terms.get("umask", 0):
            return None
        twins = [] if any(term in terms for term in MODIFIERS) else self.twins(terms)
        if twins and not any(likeness[id(twin)] >= likeness[id(nearest)] - LIKENESS_MARGIN
                             or words(name) <= words(short_name(twin)) for twin in twins):
            return None
        return self.complete(terms | {"event": nearest.terms["event"]})

    def interpret(self, event: Named) -> Terms | None:
        """Its code, or None if that is in doubt."""
        name = rename(event.name)
        if event.counter.endswith("FIX") and "CLOCK" in name:
            return FIXED_COUNTER
        if squeeze(name) in self.by_name:
            return self.by_name[squeeze(name)].terms
        if event.terms is None or MISTAKEN.match(f"{self.model} {event.name}"):
            return None
        if "offcore_rsp" in event.terms:
            return event.terms
        if match := re.fullmatch(r"OFFCORE_RESPONSE_[01]_(\w+)", name):
            request = REQUESTS.get(match[1].removesuffix("_ANY"))
            return event.terms | {"offcore_rsp": ANY_RESPONSE | request} if request else None
        if not self.model.startswith("amd"):
            return self.interpret_intel(name, event.terms)
        # LIKWID's names for AMD's events are its own, so there is no likeness to go by.
        twins = self.twins(event.terms) if self.pmu == "amd_l3" else []
        return twins[0].terms if twins else event.terms


def is_beyond_perf(event: Named) -> bool:
    """Temperatures, residencies and link rates, which only registers give."""
    return bool(re.fullmatch(r"[QSW]BOX\d?FIX\d?|MBOX\dTMP\d", event.counter))


def spell(model: str, vendor: list[Event], named: list[Named]) -> list[Event]:
    """The events of `named` whose meaning is clear."""
    units = {pmu: Unit(model, pmu, vendor) for pmu in {event.pmu for event in named} if pmu}
    spelled: dict[tuple[str, str], Event] = {}
    for event in named:
        if is_beyond_perf(event):
            spelled[NO_PMU, event.name] = Event(event.name, NO_PMU, {"event": 0})
        elif (event.pmu and (terms := units[event.pmu].interpret(event))
              and not units[event.pmu].selects_nothing(terms)):
            confirmed = (terms == FIXED_COUNTER or "offcore_rsp" in terms
                         or units[event.pmu].confirms(terms))
            spelled.setdefault((event.pmu, event.name),
                               Event(event.name, event.pmu, terms,
                                     "" if confirmed else "unconfirmed"))
    # Nothing tells which of several names is the true one of a code that the vendor lacks.
    uses = collections.Counter((event.pmu, str(event.terms)) for event in spelled.values())
    return [event for event in spelled.values()
            if not event.doubt or uses[event.pmu, str(event.terms)] == 1]
