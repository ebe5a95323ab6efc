"""Generated files on which a careless pass would take quadratic time."""

from dataclasses import dataclass
from typing import Callable


@dataclass(frozen=True)
class Case:
    what: str
    generate: Callable[[int], str]
    count: int
    level: str
    # With this, scc-clang poses as the sanitizer that it is compared with.
    sanitizer: str = ""

    @property
    def name(self) -> str:
        return f"{self.count:,} {self.what}"

    def text(self) -> str:
        return self.generate(self.count)


def repeat(line: str, count: int) -> str:
    return "".join(line.replace("@", str(i)) + "\n" for i in range(count))


def statements(count: int) -> str:
    return f"int *row(void);\nvoid fill(void) {{\n{repeat('row()[@ % 89] = @;', count)}}}\n"


def escaping_locals(count: int) -> str:
    body = repeat("int a@; get(&a@); if (a@) sum += use(a@);", count)
    return f"void get(int *); int use(int);\nint f(void) {{ int sum = 0;\n{body}return sum; }}\n"


def locals_that_may_be_unset(count: int) -> str:
    body = repeat("int a@; if (h(@)) a@ = h(x);", count)
    body += repeat("if (h(@)) sum += h(a@);", count)
    return f"int h(int);\nint f(int x) {{ int sum = 0;\n{body}return sum; }}\n"


def string_literals(count: int) -> str:
    return "const char *const names[] = {\n" + repeat('"name@",', count) + "};\n"


CASES = [
    *(
        Case("statements", statements, count, level)
        for count in (10_000, 100_000)
        for level in ("-O0", "-O2")
    ),
    Case("string literals", string_literals, 100_000, "-O0"),
    Case("locals", escaping_locals, 4000, "-O0"),
    Case("detached locals", escaping_locals, 4000, "-O0", "address"),
    Case("locals that may be unset", locals_that_may_be_unset, 250, "-O2", "memory"),
]
