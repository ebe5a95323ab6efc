"""audit.py CLANG: holds the table of C functions against this system's headers and libraries."""

import re
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from table import C_TYPES, SCALARS, Table, read_table

CLANG = sys.argv[1]
LIBRARIES = ["libc.so.6", "libm.so.6", "libresolv.so.2", "libatomic.so.1", "libtirpc.so.3"]
IR_TYPES = {"int": "i32", "unsigned": "i32", "long": "i64", "long double": "x86_fp80"}


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def compile_with_headers(table: Table, code: str) -> subprocess.CompletedProcess[str]:
    flags = "-D_GNU_SOURCE -isystem /usr/include/tirpc -w -ferror-limit=0 -S -emit-llvm -o - -xc -"
    return subprocess.run(
        [CLANG, *flags.split()],
        input=table.includes + code,
        capture_output=True,
        text=True,
        check=False,
    )


def linkable_symbols(libraries: list[str]) -> set[str]:
    """Leaves out those that are only kept for old programs, which have a single @."""
    paths = [output_of(CLANG, f"-print-file-name={name}").strip() for name in libraries]
    return set(re.findall(r" (\w+)@@", output_of("nm", "-D", "--defined-only", *paths)))


def wrong_names(names: set[str], linkable: set[str]) -> Iterator[str]:
    for name in sorted(names - linkable):
        yield f"{name} is in the table, but no library defines it"


def plain_name(symbol: str) -> str:
    """Takes off what glibc adds to make another symbol for the same job."""
    symbol = re.sub(r"^__(\w+)_(chk|2)$", r"\1", symbol)
    symbol = re.sub(r"^__(isoc\d+|xpg)_", "", symbol)
    return re.sub(r"(_time64|64v2|(?<!f)64|_unlocked|_explicit|_l)+$", "", symbol)


def missing_stand_ins(table: Table, names: set[str], linkable: set[str]) -> Iterator[str]:
    """A header may turn a call into one of these, which would then go unchecked."""
    described = {plain_name(name) for name in names}
    for name in sorted(linkable - names):
        if plain_name(name) in described and not is_left_out(name):
            yield f"{name} stands in for {plain_name(name)}: list it, or add a `chk` parameter"
    for name in sorted(names - table.intercepted):
        if plain_name(name) in table.intercepted and name.startswith("__"):
            yield f"{name} stands in for {plain_name(name)}, so it must be intercepted too"


def wrong_definitions(table: Table) -> Iterator[str]:
    claims = [f"sizeof({C_TYPES.get(name, name)}) == {size}" for name, size in table.sizes.items()]
    claims += [f"{name} == {value}" for name, value in table.constants.items()]
    done = compile_with_headers(table, "".join(f'_Static_assert({c}, "");\n' for c in claims))
    if done.returncode:
        yield done.stderr


def ir_type(kind: str) -> str:
    c_type = C_TYPES.get(kind, kind)
    return IR_TYPES.get(c_type, c_type) if kind in SCALARS or kind == "..." else "ptr"


def wrong_prototypes(table: Table, names: set[str]) -> Iterator[str]:
    def refer_to(wanted: set[str]) -> subprocess.CompletedProcess[str]:
        code = "".join(f"#undef {name}\nvoid *use_{name} = {name};\n" for name in sorted(wanted))
        return compile_with_headers(table, code)

    undeclared = re.findall(r"void \*use_(\w+) =", refer_to(names).stderr)
    done = refer_to(names - set(undeclared))
    if done.returncode:
        yield done.stderr
    declared = {
        name: [result, *re.findall(r"(?:^|, )([\w.]+)", parameters)]
        for result, name, parameters in re.findall(
            r"^declare .*?(\w+) @(\w+)\((.*)\)", done.stdout, re.M
        )
    }
    for entry in table.entries:
        for name, parameters in entry.symbols():
            ours = [ir_type(kind) for kind in (entry.result, *(each.kind for each in parameters))]
            theirs = declared.get(name, ours)
            if theirs[-1] == "...":  # An entry may spell out the arguments of one request.
                theirs = theirs[:-1] + ours[len(theirs) - 1:]
            if len(ours) != len(theirs) or any(a not in (b, "any") for a, b in zip(ours, theirs)):
                yield f"{name} is declared as {theirs}, but its entry says {ours}"


def left_out() -> list[str]:
    text = (Path(__file__).parent / "Inputs" / "left-out.txt").read_text()
    return re.sub(r"#.*", "", text).split()


def is_left_out(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in left_out())


def differences_from_asan(table: Table, names: set[str], linkable: set[str]) -> Iterator[str]:
    runtime = Path(output_of(CLANG, "-print-resource-dir").strip())
    archive = next(runtime.glob("lib/**/libclang_rt.asan-x86_64.a"))
    intercepted = set(re.findall(r" ___interceptor_(\w+)", output_of("nm", str(archive))))
    if "memcpy" not in intercepted:
        yield f"found no interceptors in {archive}"
    in_libc = linkable_symbols(LIBRARIES[:1]) - linkable_symbols(LIBRARIES[1:])
    for name in sorted(intercepted & linkable):
        if name not in names and not is_left_out(name):
            yield f"ASan intercepts {name}: give it an entry, or a reason in left-out.txt"
        elif name in in_libc - table.intercepted and not is_left_out(name):
            yield f"ASan intercepts {name}: mark its entry so, or give a reason in left-out.txt"
    for name in sorted(table.intercepted & set(left_out())):
        yield f"{name} is intercepted, so it does not belong in left-out.txt"
    for name in sorted(table.intercepted - in_libc):
        yield f"{name} is not libc's, so an interceptor would make a link succeed that should fail"


def main() -> int:
    table = read_table("LibcTable.def")
    names = {name for entry in table.entries for name, _ in entry.symbols()}
    linkable = linkable_symbols(LIBRARIES)
    problems = [
        *wrong_names(names | set(table.harmless), linkable),
        *wrong_definitions(table),
        *wrong_prototypes(table, names),
        *missing_stand_ins(table, names, linkable),
        *differences_from_asan(table, names, linkable),
    ]
    print("\n".join(problems) or f"{len(names)} symbols")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
