"""generate.py WHAT: prints a call of each function in a table, for Inputs/runner.c to run.

WHAT is `c` or `c++`, `c-intercepted` for what unchecked code may call, or `c-through-pointers`.
"""

import re
import sys

from table import C_TYPES, SCALARS, Entry, Parameter, read_table

LENGTH = "8"
DEFAULTS = {
    "string": '"missing"',
    "wstring": 'L"missing"',
    "strings": '(void *)OBJECT(char *[2], TEXT("missing"))',
    "handle": "text_stream()",
    "capacity": "-1",
    "bound": "-1",
}
DEFAULTS_BY_NAME = {
    "fd": 'open("/dev/zero", O_RDWR)',
    "folder": "AT_FDCWD",
    "size": LENGTH,
    "count": LENGTH,
}


def default_example(parameter: Parameter) -> str:
    if parameter.kind in DEFAULTS:
        return DEFAULTS[parameter.kind]
    if parameter.kind in SCALARS:
        return "-1" if parameter.is_fortified else DEFAULTS_BY_NAME.get(parameter.name or "", "0")
    if not parameter.type:
        return "NULL"
    extent = parameter.extent or "1"
    return extent if extent.isdigit() else LENGTH


def argument(parameter: Parameter) -> str:
    example = parameter.example or default_example(parameter)
    element = C_TYPES.get(parameter.type or "", parameter.type or "char")
    if parameter.kind in SCALARS or parameter.kind == "...":
        return example
    if parameter.kind == "handle":
        return f"handle({example})"
    if example.isdigit():
        return f"BYTES({example} * sizeof({element}))"
    if example.startswith("{"):
        return f"OBJECT({element}, {example[1:-1]})"
    return f"TEXT({example})" if re.match(r'L?"', example) else example


def c_call(
    entry: Entry, symbol: str, parameters: list[Parameter], number: int, is_direct: bool
) -> str:
    result = {"ptr": "void *", "any": "_Bool"}.get(entry.result) or C_TYPES.get(
        entry.result, entry.result
    )
    types = ", ".join(each.c_type for each in parameters) or "void"
    given = [each for each in parameters if each.kind != "..." or each.example]
    callee = f"function{number}" if is_direct else f"POINTER_TO(function{number})"
    call = f"{callee}({', '.join(map(argument, given))})"
    if result != "void":  # A header may define the function, and the optimiser then drop it.
        call = f"{result} volatile result = {call}"
    if "if_supported" in entry.clauses:
        failure = {"ptr": "== 0", "errno": "!= 0"}.get(entry.result, "< 0")
        error = "result" if entry.result == "errno" else "errno"
        call += f"; if (result {failure}) call_is_unsupported({error})"
    return (
        f'{result} function{number}({types}) __asm__("{symbol}");\n'
        f"static void call{number}(void) {{ {entry.code_after('given')}; {call}; }}"
    )


def print_c_calls(what: str) -> None:
    table = read_table("LibcTable.def")
    # Only a function that a system header declares is taken for libc's.
    print(f'{table.includes}#include "harness.h"\n# 1 "calls.c" 3')
    calls = [(entry, *symbol) for entry in table.entries for symbol in entry.symbols()]
    intercepted = table.intercepted
    if what == "c-intercepted":
        calls = [call for call in calls if call[1] in intercepted]
    for number, (entry, symbol, parameters) in enumerate(calls):
        # A variadic function has no wrapper, and backtrace would see one.
        is_wrapped = "unwrapped" not in entry.clauses and all(p.kind != "..." for p in parameters)
        is_direct = what != "c-through-pointers" or not (is_wrapped or symbol in intercepted)
        print(c_call(entry, symbol, parameters, number, is_direct))
    print("const struct call calls[] = {")
    for number, (_, symbol, _) in enumerate(calls):
        print(f'  {{"{symbol}", call{number}}},')
    print("  {0}};")


def print_cxx_calls() -> None:
    table = read_table("CxxTable.def")
    print(f'{table.includes}#include "harness.hpp"')
    examples = list(dict.fromkeys(entry.code_after("example") for entry in table.entries))
    if "" in examples:
        sys.exit("an entry of CxxTable.def has no example")
    print('extern "C" const call calls[] = {')
    for example in examples:
        for character in ("char", "wchar_t"):
            print(f'  {{R"({character}: {example})", [] {{ EXAMPLE({character}, {example}); }}}},')
    print("  {}};")


if __name__ == "__main__":
    if sys.argv[1] == "c++":
        print_cxx_calls()
    else:
        print_c_calls(sys.argv[1])
