"""Sort out a submission's cells by what they say, since students copy, move and retype them."""

import ast
import symtable
from collections.abc import Sequence
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from harkit.course.assignment import for_students, role

Cells = Sequence[NotebookNode]


def code_to_run(submission: Cells, master: Cells) -> list[str]:
    """The locked cells and stubs, then the student's own code and the given cells that it uses.

    The student's copies of the checks are left out, and so are cells that only draw a figure.
    """
    code = [cell for cell in master if cell.cell_type == "code"]
    roles = {_gist(for_students(cell)): role(cell) for cell in code}
    roles |= {_gist(cell.source): "check" for cell in code if role(cell) == "check"}
    sources = [cell.source for cell in submission if cell.cell_type == "code" and cell.source]
    first = [for_students(cell) for cell in code if role(cell) in ("locked", "exercise")]
    restored = [cell.source for cell in code if role(cell) in ("locked", "check")]
    needed = set().union(*map(_reads, restored)).difference(*map(_binds, restored))
    needed = needed.union(*(_reads(each) for each in sources if _gist(each) not in roles))
    needed = needed.difference(*(_binds(cell.source) for cell in code if role(cell) == "locked"))
    kept = []
    for source in reversed(sources):
        kind = roles.get(_gist(source), "own")
        if kind == "own" or (kind == "given" and _binds(source) & needed):
            kept.append(source)
            needed |= _reads(source)
    return [*first, *reversed(kept)]


def definitions(source: str) -> str:
    """What can be saved of a cell that cannot be run: its imports, functions and constants."""
    safe = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    return "\n".join(
        ast.unparse(line)
        for line in _parse(source).body
        if isinstance(line, safe)
        or (
            isinstance(line, ast.Assign)
            and not any(isinstance(n, ast.Call) for n in ast.walk(line))
        )
    )


def written_answers(submission: Cells, master: Cells) -> dict[str, str]:
    """For each written question, the text in its cell or in new cells under the question."""
    questions: dict[str, str] = {}
    for before, cell in zip([master[0], *master], master, strict=False):
        if role(cell) == "written":
            name = cell.metadata.nbgrader.grade_id
            questions |= {_gist(before.source): name, name: name}
    given = {_gist(for_students(cell)) for cell in master}
    answers: dict[str | None, list[str]] = {name: [] for name in [None, *questions.values()]}
    under = None
    for cell in submission:
        flags = cell.metadata.get("nbgrader")
        tagged = questions.get(str(flags.get("grade_id"))) if isinstance(flags, dict) else None
        if _gist(cell.source) in given or tagged:
            under = tagged or questions.get(_gist(cell.source))
        if _gist(cell.source) not in given and (tagged or cell.cell_type != "code"):
            answers[under].append(cell.source)
    astray = answers.pop(None)  # better to show the marker too much than to lose an answer
    return {str(name): "\n\n".join(texts or astray).strip() for name, texts in answers.items()}


def likeness(submission: Cells, master: Cells) -> tuple[int, int]:
    """Whether a notebook has none, some or all of the assignment's prose; then its own cells."""
    prose = {_gist(cell.source) for cell in master if cell.cell_type == "markdown"}
    given = {_gist(for_students(cell)) for cell in master}
    gists = {_gist(cell.source) for cell in submission}
    return round(2 * len(gists & prose) / max(1, len(prose))), len(gists - given)


def _gist(source: str) -> str:
    return " ".join(source.split())


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except Exception:  # the kernel will say what is wrong with it
        return ast.Module([], [])


@lru_cache(512)
def _symbols(source: str) -> list[symtable.Symbol]:
    """Every use of a global name, at any depth."""
    try:
        tables = [symtable.symtable(ast.unparse(_parse(source)), "cell", "exec")]
    except (SyntaxError, RecursionError):
        return []
    for table in tables:
        tables += table.get_children()
    return [symbol for table in tables for symbol in table.get_symbols() if symbol.is_global()]


def _reads(source: str) -> set[str]:
    return {symbol.get_name() for symbol in _symbols(source) if symbol.is_referenced()}


def _binds(source: str) -> set[str]:
    return {s.get_name() for s in _symbols(source) if s.is_assigned() or s.is_imported()}
