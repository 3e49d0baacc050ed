"""Checks what `likwid-bench -l` claims against the disassembly of each kernel.

Usage: count_instructions.py DISASSEMBLY DESCRIPTIONS, for x86-64 or arm64.
Prints each claim that is wrong, then the number of kernels.
"""
import re
import sys

REGISTER_BYTES = {"xmm": 16, "ymm": 32, "zmm": 64, "q": 16, "d": 8, "s": 4, "x": 8}


def x86_work(mnemonic, operands, _):
    """FLOPs, bytes loaded and bytes stored."""
    bank = re.search(r"%([xyz]mm)", operands)
    if mnemonic in ("mov", "movnti"):
        width = 8 if operands.startswith(("%r", "(")) else 4
    elif mnemonic.endswith(("sd", "ss")):
        width = 8 if mnemonic.endswith("sd") else 4
    else:
        width = REGISTER_BYTES[bank[1]] if bank else 0
    flops = 0
    if match := re.fullmatch(r"v?(add|mul|div|fmadd\d+)[sp]([sd])", mnemonic):
        flops = width // REGISTER_BYTES[match[2]] * (2 if "fmadd" in mnemonic else 1)
    stores = operands.endswith(")")
    return flops, width * ("(" in operands and not stores), width * stores


def arm_work(mnemonic, operands, sve_bytes):
    width = sve_bytes if operands[0] == "z" else REGISTER_BYTES.get(operands[0], 0)
    if mnemonic in ("ldr", "str"):
        return 0, width * (mnemonic == "ldr"), width * (mnemonic == "str")
    lanes = re.search(r"\.([24])[ds]", operands)
    each = {"fadd": 1, "fmul": 1, "fdiv": 1, "fmla": 2, "fmadd": 2}.get(mnemonic, 0)
    if each and (sve := re.match(r"z\d+\.([ds])", operands)):
        return each * width // REGISTER_BYTES[sve[1]], 0, 0
    return each * (int(lanes[1]) if lanes else 1), 0, 0


def observe(listing, work, stride, sve_bytes):
    code = re.findall(r"^ *([0-9a-f]+):\t(\S+)[ \t]*(.*)$", listing, re.M)
    branch = next(i for i, line in enumerate(code) if line[1] in ("jne", "b.ne"))
    top = next(i for i, line in enumerate(code) if line[0] == code[branch][2].split()[0])
    jump = next(i for i, line in enumerate(code) if line[1] in ("jmp", "b"))
    end = next(i for i, line in enumerate(code) if line[1].startswith("ret"))
    loop = code[top:branch + 1]
    flops, loaded, stored = map(sum, zip(*(work(*line[1:], sve_bytes) for line in loop)))
    return loop, {
        "Flops per element": flops / stride,
        "Load bytes per element": loaded / stride,
        "Store bytes per element": stored / stride,
        "Bytes per element": (loaded + stored) / stride,
        "Loop instructions": len(loop),
        "Constant instructions": jump + 1 + end - branch,
    }


def promises_of_name(name, loop):
    """What the parts of a name promise, and whether the instructions keep it."""
    text = " ".join(f"{mnemonic} {operands}" for _, mnemonic, operands in loop)
    parts = name.split("_")
    vector = re.search(r"(add|mul|div|231|mova|movnt)p[sd] \S*\(|p[sd] \S*,\S*\(|ntdqa| q\d", text)
    sets = {"sse", "avx", "avx512", "neon"}
    return {
        "FMA": ("fma" in parts) == bool(re.search("fmadd|fmla", text)),
        "non-temporal": ("mem" in parts) == ("movnt" in text),
        "AVX": ("avx" in parts) == ("ymm" in text),
        "AVX-512": ("avx512" in parts) == ("zmm" in text),
        "SVE": ("_sve" in name) == bool(re.search(r" z\d", text)),
        "vectors": (name == "load_mem" or bool(sets & set(parts))) == bool(vector),
    }


def slow_x86_branches(listing):
    """Intel's jump erratum: a fused branch that crosses or ends on a 32-byte boundary."""
    code = re.findall(r"^ *([0-9a-f]+):\t(\S+)", listing, re.M)
    return [address for i, (address, mnemonic) in enumerate(code)
            if mnemonic == "jne" and int(code[i - 1][0], 16) // 32 != int(code[i + 1][0], 16) // 32]


def main():
    disassembly, descriptions = (open(path).read() for path in sys.argv[1:])
    work = arm_work if "aarch64" in disassembly[:1000] else x86_work
    listings = dict(re.findall(r"<kernel_(\w+)>:\n(.*?)\n\n", disassembly, re.S))
    kernels = descriptions.split("Name: ")[1:]
    for description in kernels:
        name, *lines = description.splitlines()
        claims = dict(line.split(": ", 1) for line in lines)
        # These kernels touch one double in eight, and count whole cache lines.
        stride = int(claims["Loop stride"]) // (8 if name.startswith(("cl", "latency")) else 1)
        sve = re.search(r"_sve(\d+)", name)
        loop, observed = observe(listings[name], work, stride, int(sve[1]) // 8 if sve else 0)
        for label, value in observed.items():
            if value != int(claims[label]):
                print(f"{name}: {label}: claims {claims[label]}, does {value}")
        for label, kept in promises_of_name(name, loop).items():
            if not kept:
                print(f"{name}: the name is wrong about {label}")
        for address in slow_x86_branches(listings[name]):
            print(f"{name}: the branch at {address} reaches the end of a 32-byte block")
    print(len(kernels))


main()
