"""Lists and records that were written into a cell, as JSON or as Python and NumPy print them."""

import ast
import json
import re
from contextlib import suppress

_OPENING = r"""\[\s*(?:["'{[]|\(["'\d]|(?:np\.\w+|array|Document)\()"""
_LIST = re.compile(rf"""\[\s*\]|{_OPENING}.*\]|\(["'].*["'],?\)|\{{'.*\}}""", re.DOTALL)
_CUT_OFF = re.compile(rf"{_OPENING}[^\]]*")
_JSON_RECORDS = re.compile(r'\s*\[\s*\{\s*"')
_END_OF_ITEM = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|[\])}\d])(\s++(?![,:\])}]))?""")


def list_in(cell: str) -> object:
    """What the cell spells, or else the cell itself. `ValueError` if it only looks like a list."""
    text = cell.strip().replace("\u00a0", " ")
    if _CUT_OFF.fullmatch(text):
        raise ValueError("opens a list and never closes it; the cell may have been cut off")
    if not _LIST.fullmatch(text):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    # NumPy prints no commas, and Python would join such strings into one.
    text = _END_OF_ITEM.sub(lambda end: end[1] + "," * bool(end[2]), text)
    try:
        return ast.literal_eval(_Literals().visit(ast.parse(text, mode="eval")))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError("looks like a list, but is neither valid JSON nor a whole Python list") from None


def list_or_text(text: str) -> object:
    """For where a real list could have stood. There, records in JSON text are one document."""
    with suppress(ValueError):
        return text if _JSON_RECORDS.match(text) else list_in(text)
    return text


class _Literals(ast.NodeTransformer):
    """Puts plain values in place of NumPy's values and LangChain's documents."""

    def visit_Call(self, node: ast.Call) -> object:
        inner = [keyword.value for keyword in node.keywords if keyword.arg == "page_content"]
        if re.fullmatch(r"array|np\.\w+", ast.unparse(node.func)):
            inner = node.args
        return self.visit(inner[0]) if inner else node

    def visit_Name(self, node: ast.Name) -> object:
        return ast.Constant(None) if node.id == "nan" else node

    def visit_Constant(self, node: ast.Constant) -> object:
        if node.value is ...:
            raise ValueError("NumPy left out the middle of a long array")
        return node
