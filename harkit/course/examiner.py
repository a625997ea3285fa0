"""Runs in a submission's kernel, once the student's cells have: the master's cells, set apart."""

import ast
import builtins
import sys
from numbers import Real
from typing import Any

from IPython import get_ipython
from IPython.display import display


class Examiner:
    """Has the student's names, but neither their `check` nor what they put in place of builtins."""

    def __init__(self, students_names: dict[str, Any], password: str) -> None:
        self.names = {name: v for name, v in students_names.items() if name not in vars(builtins)}
        self.password = password
        sys.modules.pop("harkit.course.checks", None)  # so that it is imported afresh

    def run(self, source: str, points: float) -> None:
        """Announce the marks if the cell gets to its end. As in nbgrader, a last number is them."""
        *body, last = ast.parse(get_ipython().transform_cell(source)).body or [ast.Pass()]
        if not isinstance(last, ast.Expr):
            body, last = [*body, last], ast.Expr(ast.parse("None", mode="eval").body)
        exec(compile(ast.fix_missing_locations(ast.Module(body, [])), "check", "exec"), self.names)
        value = eval(compile(ast.Expression(last.value), "check", "eval"), self.names)
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        display({f"text/{self.password}": str(value if is_number else points)}, raw=True)
