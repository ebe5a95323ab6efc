"""How lit runs a case. It is a module, since lit hands the class to its worker processes."""

import sys
from typing import Any

import lit.formats
import lit.Test

import runner


class CaseFormat(lit.formats.ShTest):  # type: ignore[misc]
    def __init__(self) -> None:
        command = f'"{sys.executable}" "{runner.__file__}" "%s"'
        super().__init__(execute_external=True, preamble_commands=[command])

    def execute(self, test: Any, settings: Any) -> Any:
        result = super().execute(test, settings)
        if result.output.startswith(f"Exit Code: {runner.SKIPPED}\n"):
            result.code = lit.Test.UNSUPPORTED
        return result
