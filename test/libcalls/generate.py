"""generate.py WHAT: prints a call of each function in a table, for Inputs/runner.c to run.

WHAT is `c` or `c++`, `c-intercepted` for what unchecked code may call, `c-through-pointers`, or
`c-unwritten` for -fscc-uninitialized.
"""

import re
import sys

from table import C_TYPES, SCALARS, Entry, Parameter, read_table

TABLE = read_table("LibcTable.def")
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


def with_role(entry: Entry, parameter: Parameter) -> str:
    """Says which memory the call must be given written, and which it is to write."""
    code = argument(parameter)
    if parameter.example and re.search(r"\bWRITE\b|scan", entry.clauses):
        code = re.sub(r"\b(BYTES|VECTOR)\(", r"OUTPUT_\1(", code)
    is_block = code.startswith(("BYTES(", "TEXT(", "OBJECT("))
    is_plain = parameter.type in TABLE.used and not re.search(r"struct|_t$", parameter.type or "")
    is_output = parameter.kind in ("writes", "streams", "may_write") or parameter.name == "to"
    if is_output and code.startswith("BYTES(") and not re.search("APPENDS|polls", entry.clauses):
        return f"output({code}, {int(is_plain)})"
    is_read = parameter.kind in ("reads", "changes", "saves", "sends")
    is_read &= parameter.type in TABLE.used
    is_text = parameter.kind in ("string", "wstring", "ptr") and "TEXT" in code
    return f"input({code})" if is_block and (is_read or is_text) else code


def c_call(entry: Entry, symbol: str, parameters: list[Parameter], number: int, how: str) -> str:
    result = {"ptr": "void *", "any": "_Bool"}.get(entry.result) or C_TYPES.get(
        entry.result, entry.result
    )
    types = ", ".join(each.c_type for each in parameters) or "void"
    given = [each for each in parameters if each.kind != "..." or each.example]
    arguments, before, after = [argument(each) for each in given], entry.code_after("given"), ""
    if how == "c-unwritten":
        # Nothing may run between the poisoning and the call, or the values would be in doubt.
        for index, each in enumerate(given):
            before += f"; __auto_type a{index} = {with_role(entry, each)}"
            arguments[index] = f"a{index}"
        before += "; make_unwritten()"
        after = "" if "; opaque" in entry.clauses else "check_outputs();"
    # A variadic function has no wrapper, and backtrace would see one.
    is_wrapped = "unwrapped" not in entry.clauses and all(p.kind != "..." for p in parameters)
    callee = f"function{number}"
    if how == "c-through-pointers" and (is_wrapped or "; intercepted" in entry.clauses):
        callee = f"POINTER_TO({callee})"
    call = f"{callee}({', '.join(arguments)})"
    if result != "void":  # A header may define the function, and the optimiser then drop it.
        call = f"{result} volatile result = {call}"
    if "if_supported" in entry.clauses:
        failure = {"ptr": "== 0", "errno": "!= 0"}.get(entry.result, "< 0")
        error = "result" if entry.result == "errno" else "errno"
        call += f"; if (result {failure}) call_is_unsupported({error})"
    return (
        f'{result} function{number}({types}) __asm__("{symbol}");\n'
        f"static void call{number}(void) {{ {before}; {call}; {after} }}"
    )


def print_c_calls(what: str) -> None:
    # Only a function that a system header declares is taken for libc's.
    print(f'{TABLE.includes}#include "harness.h"\n# 1 "calls.c" 3')
    calls = [(entry, *symbol) for entry in TABLE.entries for symbol in entry.symbols()]
    if what == "c-intercepted":
        calls = [call for call in calls if "; intercepted" in call[0].clauses]
    for number, call in enumerate(calls):
        print(c_call(*call, number, what))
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
