"""Prints the definitions, calls and implementers under the working directory, by Python's ast."""

import ast
import json
import pathlib


def name_and_line(node):
    if isinstance(node, ast.Subscript):
        return name_and_line(node.value)
    if isinstance(node, ast.Attribute):
        return node.attr, node.end_lineno
    return getattr(node, "id", None), node.lineno


facts = []
for path in pathlib.Path().rglob("*.py"):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            facts.append(dict(kind="definition", name=node.name, file=str(path), line=node.lineno))
        if isinstance(node, ast.Call):
            name, line = name_and_line(node.func) if not isinstance(node.func, ast.Subscript) else (None, 0)
            facts.append(dict(kind="call", name=name, file=str(path), line=line))
        for base in getattr(node, "bases", []):
            facts.append({"kind": "implements", "name": name_and_line(base)[0], "file": str(path), "in": node.name})
print(json.dumps([fact for fact in facts if fact["name"]]))
