"""Checks that the folders of passes/ and runtime/ are layers: each includes only those below it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first. Files directly in passes/ or runtime/ stand above all of them.
LAYERS = {
    "passes": """support analysis prepare register libcalls follow fields uninitialized checks
                 finish retarget""".split(),
    "runtime": """include private-include base shared stacks objects lookup report check
                  uninitialized calls start threads heap leaks system-heap interceptors
                  process asan msan""".split(),
}
MOST_FILES = 27
INCLUDE = re.compile(r'\s*#\s*include\s+"([^"]+)"')


def upward_includes(top: Path, layer: Path) -> Iterator[str]:
    order = LAYERS[top.name]
    allowed = order[: order.index(layer.name) + 1]
    for source in sorted(path for path in layer.rglob("*") if path.is_file()):
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if not (match := INCLUDE.match(line)):
                continue
            candidates = (folder / match[1] for folder in (source.parent, top))
            header = next((path.resolve() for path in candidates if path.exists()), None)
            if header and (used := header.relative_to(top).parts[0]) not in allowed:
                yield f"{source}:{number}: {layer.name} includes {used}, which lies above it"


def problems(top: Path) -> Iterator[str]:
    for layer in sorted(path for path in top.iterdir() if path.is_dir()):
        if layer.name not in LAYERS[top.name]:
            yield f"{layer}: not a layer; give it a place in {Path(__file__).name}"
            continue
        yield from upward_includes(top, layer)
        if len(list(layer.iterdir())) > MOST_FILES:
            yield f"{layer}: more than {MOST_FILES} files; look for two layers in it"


def main(root: Path) -> int:
    found = [problem for name in LAYERS for problem in problems(root.resolve() / name)]
    for problem in found:
        print(problem, file=sys.stderr)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent))
