"""Print the error and log messages of the Python files under a folder, one to a line.

U+FFFC stands for each value that a message is filled with.
"""

import ast
import os
import re
import sys
import warnings
from pathlib import Path

HOLE = "\ufffc"
SKIPPED_FOLDERS = {
    "test",
    "tests",
    "testing",
    "benchmarks",
    "examples",
    "idlelib",
    "turtledemo",
    "lib2to3",
    "tkinter",
    "cli",
}
REPORTS = re.compile(
    r"(Error|Exception|Warning|^warn|^(warning|info|debug)(_once)?"
    r"|^error|^exception|^critical|^fatal|^fail|^_check|^__init__|error_response)$"
)
HOLDS_MESSAGE = re.compile(
    r"(^|_)(msg|err|errmsg|error|error_message|msg_template|reason)$|^message$|(DEAD|ERROR|WARNING)_(MESSAGE|MSG)$"
)
PLACEHOLDER = re.compile(r"%(\(\w+\))?[-#0-9.]*[sdrifgx]|\{[\w.!:]*\}")


def texts(node: ast.AST) -> list[str]:
    """Return the texts that an expression can come to."""
    match node:
        case ast.Constant(value=str(text)):
            return [PLACEHOLDER.sub(HOLE, text)]
        case ast.JoinedStr(values=parts):
            return ["".join(texts(part)[0] for part in parts)]
        case ast.BinOp(op=ast.Add()):
            return [left + right for left in texts(node.left) for right in texts(node.right)][:8]
        case ast.BinOp(op=ast.Mod()):
            return texts(node.left)
        case ast.Call(func=ast.Attribute(attr="format" | "strip", value=template)):
            return texts(template)
        case ast.IfExp():
            return texts(node.body) + texts(node.orelse)
        case ast.Lambda():
            return texts(node.body)
    return [HOLE]


def name_of(node: ast.AST) -> str:
    return getattr(node, "id", "") or getattr(node, "attr", "")


def messages(node: ast.AST) -> list[ast.expr]:
    """Return the expressions of which a statement or a call makes a message."""
    match node:
        case ast.Raise(exc=ast.Call(args=arguments, keywords=keywords)):
            return arguments + [keyword.value for keyword in keywords]
        case ast.Call() if REPORTS.search(name_of(node.func)):
            return node.args + [keyword.value for keyword in node.keywords]
        case ast.Assert(msg=message) if message:
            return [message]
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target) if HOLDS_MESSAGE.search(name_of(target)):
            return [node.value]
    return []


def print_messages(path: Path) -> None:
    with path.open("rb") as file:
        try:
            tree = ast.parse(file.read())
        except SyntaxError:  # a template, or code for a later Python
            return
    for node in ast.walk(tree):
        for message in messages(node):
            for text in texts(message):
                print(*text.encode(errors="replace").decode().split())


warnings.simplefilter("ignore")
for folder, folders, files in os.walk(sys.argv[1]):
    folders[:] = set(folders) - SKIPPED_FOLDERS
    for name in files:
        if name.endswith(".py") and "test" not in name:
            print_messages(Path(folder, name))
