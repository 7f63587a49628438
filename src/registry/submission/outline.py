"""Prints a line of JSON about each Python file that is named, and runs none of them."""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
READS_INPUT = {"stdin", "input", "fileinput"}


@cache
def parse(file: Path) -> ast.Module | str:
    """The file's tree, or why it does not compile."""
    try:
        return ast.parse(file.read_bytes())
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}" if error.lineno else error.msg
    except (OSError, ValueError, RecursionError, MemoryError) as error:
        return str(error) or "it is nested too deeply"


def nodes_of(file: Path) -> Iterator[ast.AST]:
    tree = parse(file)
    return iter(()) if isinstance(tree, str) else ast.walk(tree)


def neighbours_imported_by(file: Path) -> set[Path]:
    names: list[str] = []
    for node in nodes_of(file):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    paths = (file.parent / (name.replace(".", "/") + ".py") for name in names)
    return {path for path in paths if path != file and path.is_file()}


def words_in(file: Path) -> Iterator[str]:
    """Its names and strings, but not its comments or docstrings."""
    prose = {node.value for node in nodes_of(file) if isinstance(node, ast.Expr)}
    for node in nodes_of(file):
        for field in ("id", "attr", "arg", "value"):
            word = getattr(node, field, None)
            if isinstance(word, str) and node not in prose:
                yield word


def speaks_the_protocol(file: Path, tree: ast.Module) -> bool:
    """Whether running it does something, and it or a neighbour reads input and says "ready"."""
    statements = (it for it in tree.body if not isinstance(it, (*DEFINITIONS, ast.Assign)))
    acts = any(isinstance(node, (ast.Call, ast.For)) for it in statements for node in ast.walk(it))
    words = {word for it in {file, *neighbours_imported_by(file)} for word in words_in(it)}
    is_ready = any(word == "ready" or '"ready"' in word or "'ready'" in word for word in words)
    return acts and is_ready and not READS_INPUT.isdisjoint(words)


def keys_read(function: ast.AST, parameter: str) -> Iterator[str]:
    for node in ast.walk(function):
        owner = getattr(node, "value", None)
        if isinstance(owner, ast.Name) and owner.id == parameter:
            if isinstance(node, ast.Attribute):
                yield node.attr
            elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
                yield str(node.slice.value)


def describe(name: str, value: ast.AST | None = None) -> dict[str, object]:
    required: list[str] = []
    reads: list[str] = []
    if isinstance(value, (ast.FunctionDef, ast.Lambda)):
        parameters = [it.arg for it in (*value.args.posonlyargs, *value.args.args)]
        required = parameters[: len(parameters) - len(value.args.defaults)]
        reads = list(keys_read(value, parameters[0])) if parameters else []
    return {"name": name, "required": required, "reads": sorted(set(reads))}


def functions_in(tree: ast.Module) -> Iterator[dict[str, object]]:
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield describe(node.name, node)
        elif isinstance(node, ast.Assign):
            yield from (describe(it.id, node.value) for it in node.targets if hasattr(it, "id"))
        elif isinstance(node, ast.ImportFrom):
            yield from (describe(alias.asname or alias.name) for alias in node.names)


def outline(file: Path) -> dict[str, object]:
    tree = parse(file)
    if isinstance(tree, str):
        return {"error": tree}
    return {
        "is_program": speaks_the_protocol(file, tree),
        "functions": list(functions_in(tree)),
        "imports": [str(path) for path in neighbours_imported_by(file)],
    }


for argument in sys.argv[1:]:
    print(json.dumps(outline(Path(argument)), ensure_ascii=False))
