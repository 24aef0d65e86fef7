"""Writes cases as `x.br` and `x.out`, for `rebrook test`."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .printer import kernel_source
from .tree import Case, Parameter, Role

_WORDS = {1: "unsigned char", 2: "unsigned short", 4: "unsigned int", 8: "unsigned long long"}

_DIGEST = """\
static void show(float s<>, int count, int size) {
    static unsigned char bytes[@BYTES@];
    unsigned int hash = 2166136261u;
    streamWrite(s, bytes);
    for (int i = 0; i < count * size; i++) hash = (hash ^ bytes[i]) * 16777619u;
    printf(" %08x", hash);
}
"""
_HEX = """\
static void show(float s<>, int count, int size) {
    static unsigned char bytes[@BYTES@];
    streamWrite(s, bytes);
    printf(" |");
    for (int i = 0; i < count; i++) {
        printf(" ");
        for (int k = size - 1; k >= 0; k--) printf("%02x", bytes[i * size + k]);
    }
}
"""
# Flushing each line makes a crash show at the kernel that caused it.
_MAIN = """\
static const struct { const char *name; void (*run)(void); } cases[] = {
@CASES@
};

int main(void) {
    for (unsigned int i = 0; i < sizeof cases / sizeof *cases; i++) {
        printf("%s", cases[i].name);
        cases[i].run();
        printf("\\n");
        fflush(stdout);
    }
    return 0;
}
"""


@dataclass(frozen=True)
class Entry:
    name: str
    case: Case
    expected: list[list[int]]


def _size(parameter: Parameter) -> int:
    return parameter.variable.type.base.size


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="    ", subsequent_indent="        ")


def _host_function(entry: Entry) -> str:
    parameters, lines = entry.case.kernel.parameters, []
    for each in parameters:
        name, declared = each.variable.name, each.variable.type
        bits = ", ".join(map(hex, each.bits))
        lines.append(f"static const {_WORDS[_size(each)]} {name}_bits[] = {{{bits}}};")
        if each.role in (Role.CONSTANT, Role.ARRAY):
            sizes, address = "".join(f"[{n}]" for n in each.shape), "" if each.shape else "&"
            copy = f"memcpy({address}{name}, {name}_bits, sizeof {name}_bits);"
            lines.append(f"{declared} {name}{sizes}; {copy}")
        else:
            extents = ", ".join(map(str, each.shape))
            lines.append(f"{declared} {name}<{extents}>; streamRead({name}, {name}_bits);")
    lines.append(f"{entry.name}({', '.join(each.variable.name for each in parameters)});")
    lines += [f"show({p.variable.name}, {len(p.bits)}, {_size(p)});" for p in entry.case.outputs]
    return "\n".join([f"static void run_{entry.name}(void) {{", *map(_wrapped, lines), "}\n"])


def _shown(words: Sequence[int], size: int, in_full: bool) -> str:
    if in_full:
        return " |" + "".join(f" {word:0{2 * size}x}" for word in words)
    digest = 2166136261  # FNV-1a
    for byte in b"".join(word.to_bytes(size, "little") for word in words):
        digest = (digest ^ byte) * 16777619 & 0xFFFFFFFF
    return f" {digest:08x}"


def write_program(path: Path, entries: Sequence[Entry], in_full: bool = False) -> None:
    """One line of output for each entry: a digest of each of its outputs, or all their bits."""
    largest = max(len(p.bits) * _size(p) for entry in entries for p in entry.case.outputs)
    table = " ".join(f'{{"{entry.name}", run_{entry.name}}},' for entry in entries)
    flags = "// flags: --fp fused\n" if entries[0].case.fused else ""
    parts = [
        flags + "#include <stdio.h>\n#include <string.h>\n",
        *(kernel_source(entry.case, entry.name) for entry in entries),
        (_HEX if in_full else _DIGEST).replace("@BYTES@", str(largest)),
        *map(_host_function, entries),
        _MAIN.replace("@CASES@", _wrapped(table)),
    ]
    lines = []
    for entry in entries:
        outputs = zip(entry.expected, entry.case.outputs, strict=True)
        lines.append(entry.name + "".join(_shown(w, _size(p), in_full) for w, p in outputs) + "\n")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(parts))
    path.with_suffix(".out").write_text("".join(lines))
