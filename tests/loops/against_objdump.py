"""against_objdump.py WEIGH x86|arm: holds the decoder against objdump's text, from stdin.

Prints how many instructions were compared, and how many had each of the seven figures.
"""
import re
import subprocess
import sys
from typing import List, Optional

SVE_BITS = 512
BITS = {"b": 8, "h": 16, "s": 32, "w": 32, "d": 64, "x": 64, "q": 128}
X86_BYTES = {"BYTE": 1, "WORD": 2, "DWORD": 4, "QWORD": 8, "TBYTE": 10, "XMMWORD": 16,
             "YMMWORD": 32, "ZMMWORD": 64}
ARM_FUSED = r"f(n?m(add|sub|l[as]|ad|sb)|cmla|recps|rsqrts)"
ARM_SIMPLE = r"f(c?add[pva]?|subr?|n?mulx?|divr?|sqrt|abd|(max|min)(nm)?[pv]?|recpe|rsqrte)"
ARM_MEMORY = (r"(ld|st)(u?r|n?p|(ff|nf|nt)?[1-4](r[qo]?)?)(s?[bhwd])?")


def arm_access(name: str, operands: str) -> Optional[List[int]]:
    """Gathers, and bytes."""
    form = re.fullmatch(ARM_MEMORY, name)
    if not form or operands.startswith(("za", "{za")):
        return None
    size = BITS[form[5][-1]] // 8 if form[5] else 0
    count = int(re.sub(r"\D", "", name) or 1)
    registers, _, address = operands.rpartition(", [")
    if name in ("ldr", "str") and operands[0] in "zp":
        return [0, SVE_BITS // (8 if operands[0] == "z" else 64)]
    if not operands.startswith("{"):
        return [0, (size or BITS[operands[0]] // 8) * (2 if form[2].endswith("p") else 1)]
    shape = re.search(r"\.(\d*)([bhsdq])", registers)
    assert shape
    if operands[1] == "z" and form[4]:
        return [0, {"r": size, "rq": 16, "ro": 32}[form[4]]]
    if operands[1] == "z":
        return [int(bool(re.search(r"\bz\d", address))), count * size * SVE_BITS // BITS[shape[2]]]
    numbers = [int(number) for number in re.findall(r"v(\d+)", registers)]
    count = (numbers[-1] - numbers[0]) % 32 + 1
    return [0, count * BITS[shape[2]] // 8 * (1 if form[4] else int(shape[1] or 1))]


def arm_work(name: str, operands: str) -> Optional[List[int]]:
    if re.match(r"ld|st|cas|swp|cpy|set[gpme]|dc", name):
        access = arm_access(name, operands)
        if not access:
            return None
        loads = name.startswith("ld")
        return [0, 0, 0, 0, access[0], access[1] * loads, access[1] * (not loads)]
    each = 2 if re.fullmatch(ARM_FUSED, name) else 1 if re.fullmatch(ARM_SIMPLE, name) else 0
    flops, bits = each, 0
    shape = re.search(r"([vz])\d+\.(\d*)([hsd])(?![\w\[])", operands)
    if each and shape and (operands[0] in "vz" or not name.endswith("p")):
        bits = SVE_BITS if shape[1] == "z" else int(shape[2]) * BITS[shape[3]]
        flops *= bits // BITS[shape[3]]
    divides = bool(re.fullmatch(r"[fsu]divr?", name))
    return [flops, bits, divides, name == "fsqrt", 0, 0, 0]


def x86_work(name: str, operands: str) -> Optional[List[int]]:
    if re.match(r"rep|lock|cs|data16|notrack|bnd|xchg", name):
        return None
    widest = 512 if "zmm" in operands else 256 if "ymm" in operands else 128
    form = re.fullmatch(r"v?(h?add|h?sub|addsub|mul|div|r?sqrt|rcp|min|max|fn?m(?:add|sub)+)"
                        r"\d*([sp])([sd])", name)
    flops, bits = 0, 0
    if form:
        bits = widest if form[2] == "p" else 0
        flops = (2 if form[1][0] == "f" else 1) * (bits // BITS[form[3]] or 1)
    memory = re.search(r"(\w+) (PTR|BCST)", operands)
    size = X86_BYTES[memory[1]] if memory and not re.match("nop|prefetch", name) else 0
    gather = re.search(r"(?:gather|scatter)([dq])", name)
    if gather:
        size *= widest // max(BITS["s" if gather[1] == "d" else "d"], 8 * size)
    is_first = memory is not None and "," not in operands[:memory.start()]
    only_reads = re.match(r"v?u?comi|cmp|test|push|i?div|i?mul|call|jmp|bt$", name)
    stores = is_first and not only_reads
    loads = not stores or not re.match(r"[vk]?mov|set|v?p?extr|vp?scatter|vp?m(ask)?mov", name)
    return [flops, bits, bool(re.fullmatch(r"i?div|v?div[sp][sd]", name)),
            bool(re.fullmatch(r"v?sqrt[sp][sd]", name)), bool(gather), size * loads, size * stores]


def main() -> int:
    weigh, machine = sys.argv[1:]
    cases = []
    for line in sys.stdin:
        fields = line.rstrip().split("\t", 2)
        if len(fields) < 3 or fields[2].startswith("."):
            continue
        name, _, operands = re.sub(r"\s+", " ", fields[2]).partition(" ")
        expected = (arm_work if machine == "arm" else x86_work)(name, operands)
        code = bytes.fromhex(fields[1])
        if expected:
            cases.append((code[::-1] if machine == "arm" else code, expected, line.strip()))
    answers = subprocess.run([weigh, machine], check=True, capture_output=True, text=True,
                             input="".join(case[0].hex(" ") + "\n" for case in cases))
    found = [[int(word) for word in line.split()] for line in answers.stdout.splitlines()]
    wrong = [f"{text}: {work}, not {expected}"
             for (_, expected, text), work in zip(cases, found) if work != expected]
    print(len(found), *(sum(map(bool, column)) for column in zip(*found)))
    print(*wrong[:40], sep="\n", file=sys.stderr)
    return bool(wrong) or len(found) != len(cases)


sys.exit(main())
