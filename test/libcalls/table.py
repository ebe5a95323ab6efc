"""Reads the tables of library functions, whose notation passes/libcalls/LibcTable.def explains."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "passes" / "libcalls"
C_TYPES = {
    "errno": "int",
    "uint": "unsigned",
    "capacity": "long",
    "bound": "long",
    "long_double": "long double",
    "pointer": "void *",
}
SCALARS = "void any errno int uint long capacity bound float double long_double".split()
VERBS = "reads writes streams changes saves sends may_read may_write".split()
AFTER_VERB = "|".join(f"(?<={verb})" for verb in VERBS)
PARAMETER = re.compile(
    r"(?:(?P<chk>chk)(?P<since>@[\d.]+)? )?(?P<kind>\w+|\.\.\.)"
    rf"(?:(?:{AFTER_VERB}) (?P<type>(?:struct )?\w+))?"
    r"(?: (?!if |when |ignored )(?P<name>\w+))?(?:\[(?P<extent>.*?)\])?"
    r"(?: (?:if|when|ignored) .*?)?(?: = (?P<example>.*))?"
)


@dataclass
class Parameter:
    kind: str
    type: str | None
    name: str | None
    extent: str | None
    example: str | None
    is_fortified: bool
    since: str  # as in `chk@2.42`

    @property
    def c_type(self) -> str:
        if self.kind == "any":
            return f"__typeof__({self.example})"
        if self.kind in SCALARS or self.kind == "...":
            return C_TYPES.get(self.kind, self.kind)
        return "const void *"


@dataclass
class Entry:
    result: str
    names: list[str]  # those that this machine's glibc is new enough for
    parameters: list[Parameter]
    clauses: str

    def symbols(self) -> Iterator[tuple[str, list[Parameter]]]:
        """Each name with its parameters, and each fortified name with its own."""
        for name in self.names:
            yield name, [each for each in self.parameters if not each.is_fortified]
            if any(each.is_fortified and is_available(each.since) for each in self.parameters):
                yield f"__{name}_chk", self.parameters

    def code_after(self, word: str) -> str:
        return self.clauses.partition(f"; {word} ")[2]


@dataclass
class Table:
    headers: list[str] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)
    sizes: dict[str, str] = field(default_factory=dict)
    used: dict[str, str] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)

    @property
    def intercepted(self) -> set[str]:
        entries = [entry for entry in self.entries if "; intercepted" in entry.clauses]
        return {symbol for entry in entries for symbol, _ in entry.symbols()}

    @property
    def includes(self) -> str:
        return "".join(f"#include <{header}>\n" for header in self.headers)


def split_parameters(text: str) -> tuple[list[str], str]:
    """Splits what follows an opening parenthesis into the parameters and the rest."""
    parts, depth = [""], 0
    for token in re.finditer(r'"[^"]*"|.', text):
        depth += (token[0] in "({[") - (token[0] in ")}]")
        if depth < 0:
            return [part.strip() for part in parts if part], text[token.end():]
        if token[0] == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token[0]
    raise ValueError(f"no closing parenthesis in: {text}")


def is_available(name: str) -> bool:
    def version(text: str) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", text)]

    return version(name.partition("@")[2]) <= version(os.confstr("CS_GNU_LIBC_VERSION") or "")


def read_entry(text: str) -> Entry:
    head, _, rest = text.partition("(")
    result, *names = head.split()
    parts, clauses = split_parameters(rest)
    parameters = []
    for part in parts:
        if not (found := PARAMETER.fullmatch(part)):
            raise ValueError(f"cannot read the parameter '{part}' of: {text}")
        facts = found.groupdict()
        is_fortified = bool(facts.pop("chk"))
        since = facts.pop("since") or ""
        parameters.append(Parameter(**facts, is_fortified=is_fortified, since=since))
    available = [name.partition("@")[0] for name in names if is_available(name)]
    return Entry(result, available, parameters, clauses)


def read_table(name: str) -> Table:
    table = Table()
    for line in re.sub(r"\n +", " ", (FOLDER / name).read_text()).splitlines()[1:-1]:
        word, _, rest = line.partition(" ")
        if word == "include":
            table.headers += rest.split()
        elif word in ("harmless", "confined"):
            table.harmless += rest.split()
        elif word in ("size", "const", "used"):
            definitions = {"size": table.sizes, "const": table.constants, "used": table.used}[word]
            definitions.update(re.findall(r"(\w[\w ]*) (\w+)", rest))
        elif line and not line.startswith("#"):
            table.entries.append(read_entry(line))
    return table
