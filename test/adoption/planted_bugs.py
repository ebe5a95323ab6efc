"""Adopts the checks in real projects that have had bugs planted in them. Needs the network.

usage: planted_bugs.py BIN_FOLDER WORK_FOLDER [PROJECT...]

One survey must find the first ten bugs as ten findings, and leave the tests passing. Its baseline
must pass after the sources are moved, reformatted and built at another level, and fail on the
eleventh.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOUND = 86


@dataclass
class Bug:
    kind: str
    function: str
    old: str
    new: str


@dataclass
class Project:
    folder: str
    source: str
    options: list[str]
    bugs: list[Bug]


OVERFLOW, FREED, LEAK = "heap-buffer-overflow", "heap-use-after-free", "memory-leak"
CJSON_BUGS = [
    Bug(OVERFLOW, "cJSON_strdup", "memcpy(copy, string, length);",
        "memcpy(copy, string, length); copy[length] = 0;"),
    Bug(OVERFLOW, "cJSON_New_Item", "memset(node, '\\0', sizeof(cJSON));",
        "memset(node, '\\0', sizeof(cJSON) + 1);"),
    Bug(OVERFLOW, "parse_number", "number_c_string[number_string_length] = '\\0';",
        "memset(number_c_string + number_string_length, 0, 2);"),
    Bug(FREED, "cJSON_Delete", "global_hooks.deallocate(item);\n        item = next;",
        "global_hooks.deallocate(item);\n        item = item->next;"),
    Bug("double-free", "parse_number", "deallocate(number_c_string);\n    return true;",
        "deallocate(number_c_string); free(number_c_string);\n    return true;"),
    Bug("stack-buffer-overflow", "print_number", "/* sprintf failed or buffer overrun occurred */",
        "memset(number_buffer + length, 0, (size_t)(27 - length));"),
    Bug("global-buffer-overflow", "cJSON_Version", "return version;",
        "memset(version + strlen(version), 0, sizeof version); return version;"),
    Bug(OVERFLOW, "parse_string",
        "goto fail; /* allocation failure */\n        }\n    }\n\n    output_p",
        "goto fail;\n        }\noutput[allocation_length + 1] = 0;\n    }\n\n    output_p"),
    Bug(OVERFLOW, "print", "printed = (unsigned char*) hooks->reallocate(buffer->buffer,",
        "buffer->buffer[buffer->length] = 0;\n"
        "printed = (unsigned char*) hooks->reallocate(buffer->buffer,"),
    Bug(LEAK, "cJSON_Minify", "char *into = json;",
        "char *into = json; void *volatile scratch = malloc(16); scratch = NULL;"),
    Bug(OVERFLOW, "parse_string", "*output_pointer = '\\0';\n\n    item->type",
        "*output_pointer = '\\0'; output[-1] = 0;\n\n    item->type"),
]  # fmt: skip
EXPAT_BUGS = [
    Bug(OVERFLOW, "lookup", "memset(table->v, 0, tsize);", "memset(table->v, 0, tsize + 1);"),
    Bug(OVERFLOW, "lookup", "memset(newV, 0, tsize);", "memset(newV, 0, tsize + 8);"),
    Bug(OVERFLOW, "lookup", "memset(table->v[i], 0, createSize);",
        "memset(table->v[i], 0, createSize + 1);"),
    Bug(OVERFLOW, "copyString", "/* Copy the original into place */", "result[charsRequired] = 0;"),
    Bug(FREED, "destroyBindings", "FREE(parser, b->uri);\n    FREE(parser, b);",
        "FREE(parser, b);\n    FREE(parser, b->uri);"),
    Bug(FREED, "poolDestroy", "pool->mem->free_fcn(p);\n    p = tem;\n  }\n}",
        "pool->mem->free_fcn(p);\n    p = p->next;\n  }\n}"),
    Bug(FREED, "XML_ParserFree", "destroyBindings(p->bindings, parser);\n    FREE(parser, p);",
        "FREE(parser, p);\n    destroyBindings(p->bindings, parser);"),
    Bug(OVERFLOW, "addBinding", "memcpy(b->uri, uri, len * sizeof(XML_Char));",
        "memcpy(b->uri, uri, len * sizeof(XML_Char)); b->uri[b->uriAlloc] = 0;"),
    Bug(OVERFLOW, "storeRawNames", "memcpy(rawNameBuf, tag->rawName, tag->rawNameLength);",
        "memcpy(rawNameBuf, tag->rawName, tag->rawNameLength); *tag->bufEnd = 0;"),
    Bug(OVERFLOW, "hashTableDestroy", "table->mem->free_fcn(table->v);\n}",
        "if (table->size) table->v[table->size] = NULL;\n  table->mem->free_fcn(table->v);\n}"),
    Bug(OVERFLOW, "lookup", "(table->used)++;", "(table->used)++; table->v[table->size] = NULL;"),
]  # fmt: skip
PROJECTS = {
    "cjson": Project(".", "cJSON.c", ["-DENABLE_CUSTOM_COMPILER_FLAGS=OFF"], CJSON_BUGS),
    "expat": Project(
        "expat",
        "lib/xmlparse.c",
        [f"-DEXPAT_BUILD_{part}=OFF" for part in ("DOCS", "EXAMPLES", "TOOLS")],
        EXPAT_BUGS,
    ),
}


def require(holds: bool, claim: str) -> None:
    print("ok  " if holds else "FAIL", claim, flush=True)
    if not holds:
        sys.exit(1)


def plant(source: Path, bugs: list[Bug]) -> None:
    text = source.read_text()
    for bug in bugs:
        if text.count(bug.old) != 1:
            sys.exit(f"{source} does not have exactly one {bug.old!r}")
        text = text.replace(bug.old, bug.new)
    source.write_text(text)


def build(project: Project, tree: Path, level: str) -> None:
    flags = [f"-DCMAKE_{language}_FLAGS=-w {level}" for language in ("C", "CXX")]
    configure = ["-Bout", "-GNinja", "--no-warn-unused-cli", "-Wno-deprecated", *flags]
    configure += project.options
    for step in (configure, ["--build", "out", "-j2"]):
        subprocess.run(["cmake", *step], cwd=tree, check=True, stdout=subprocess.DEVNULL)


def survey(tree: Path, *options: str) -> tuple[int, list[tuple[str, str]]]:
    """Returns the status, and the kind and function of each new finding."""
    command = ["scc-report", "run", *options, "--sarif", "out.sarif", "--html", "findings.html"]
    command += ["--", "ctest", "--test-dir", "out"]
    with open(tree / "survey.log", "w") as log:
        status = subprocess.call(command, cwd=tree, stdout=log)
    require("100% tests passed" in (tree / "survey.log").read_text(), f"the tests pass in {tree}")
    results = json.loads((tree / "out.sarif").read_text())["runs"][0]["results"]
    return status, sorted(
        (each["ruleId"], each["locations"][0]["logicalLocations"][0]["fullyQualifiedName"])
        for each in results
        if each.get("baselineState") != "unchanged"
    )


def names(bugs: list[Bug]) -> list[tuple[str, str]]:
    return sorted((bug.kind, bug.function) for bug in bugs)


def adopt(name: str, project: Project, work: Path) -> None:
    first, moved = work / name, work / "elsewhere" / f"{name}-moved"
    baseline = str(work / f"{name}-baseline.txt")
    subprocess.run([ROOT / "corpus/sources.sh", work / "cache", name, first], check=True)
    # Debian's patches of Expat compare a macro that its CMake build leaves empty.
    for header in first.glob("expat/expat_config.h.cmake"):
        header.write_text(header.read_text().replace("#cmakedefine XML_DTD", "#define XML_DTD 1"))
    shutil.rmtree(moved, ignore_errors=True)
    shutil.copytree(first, moved)
    first, moved = first / project.folder, moved / project.folder

    plant(first / project.source, project.bugs[:10])
    build(project, first, "-O0")
    found = survey(first, "--write-baseline", baseline)
    require(found == (FOUND, names(project.bugs[:10])), f"{name}: ten findings: {found}")

    pristine = (moved / project.source).read_text()
    for count, expected in ((10, (0, [])), (11, (FOUND, names(project.bugs[10:])))):
        (moved / project.source).write_text(pristine)
        plant(moved / project.source, project.bugs[:count])
        style = "--style={BasedOnStyle: GNU, ColumnLimit: 60, SortIncludes: Never}"
        subprocess.run(["clang-format-22", "-i", style, moved / project.source], check=True)
        build(project, moved, "-O2")
        found = survey(moved, "--baseline", baseline)
        require(found == expected, f"{name}: moved and changed, with {count} bugs: {found}")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    os.environ.update(
        PATH=f"{Path(sys.argv[1]).resolve()}:{os.environ['PATH']}",
        CC="scc-clang",
        CXX="scc-clang++",
        SCC_OPTIONS="detect_leaks=1",
    )
    for name in sys.argv[3:] or PROJECTS:
        adopt(name, PROJECTS[name], Path(sys.argv[2]).resolve())


if __name__ == "__main__":
    main()
