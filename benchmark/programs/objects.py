"""Strings, dictionaries, small objects and calls, as a typical script has them."""

import re
import sys


class Node:
    def __init__(self, name: str, children: "list[Node]") -> None:
        self.name, self.children = name, children

    def render(self) -> str:
        return f"{self.name}({', '.join(child.render() for child in self.children)})"


def grow(depth: int, name: str) -> Node:
    return Node(name, [grow(depth - 1, name[-3:] + letter) for letter in "abc" if depth])


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        lines = file.readlines()[:90_000]
    places: dict[str, list[int]] = {}
    for number, line in enumerate(lines):
        for word in re.findall(r"[A-Za-z_]\w*", line):
            places.setdefault(word.lower(), []).append(number)
    ranked = sorted(places.items(), key=lambda item: (-len(item[1]), item[0]))
    print([(word, len(numbers)) for word, numbers in ranked[:5]])
    print(sum(len(grow(8, str(turn)).render().replace(", ", ";").split(";")) for turn in range(8)))
    print(sum(a * b % 7 for a in range(700) for b in range(700)))


main()
