"""An SGF game tree, parsed and written with nothing lost. Nothing recurses, so it may be deep."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

Node = dict[str, list[str]]
"""Each property's values as they are written, with their escapes."""

VALUE = r"[^\\\]]*(?:\\.[^\\\]]*)*"
CUT_SHORT = "it ends, or has a stray character, before its last )"

# A value with all that leads up to it, so that the usual node is one match.
_TOKEN = re.compile(rf"\s*(?:(;)\s*)?(?:([A-Za-z]{{1,64}})\s*)?\[({VALUE})\]|\s*(\S)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\n|(.))")
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")
# Old files have names such as AddBlack, in which just the capitals count. These are not such.
_LONG_NAMES = {"black": "B", "white": "W", "addblack": "AB", "addwhite": "AW", "addempty": "AE"}
_LONG_NAMES |= {"player": "PL", "game": "GM", "size": "SZ", "komi": "KM", "handicap": "HA"}
_WIDTH = 79


@dataclass(eq=False, slots=True)
class Tree:
    nodes: list[Node] = field(default_factory=list)
    variations: list[Tree] = field(default_factory=list)
    """They follow the last node. The first is the main line."""

    def main_line(self) -> list[Node]:
        return [node for tree in self._trunk() for node in tree.nodes]

    def add_variation(self, index: int, nodes: list[Node]) -> None:
        """Another way to go on after this node of the main line, which must not be its last."""
        for tree in self._trunk():
            if index < len(tree.nodes):
                if rest := tree.nodes[index + 1 :]:
                    tree.variations = [Tree(rest, tree.variations)]
                    del tree.nodes[index + 1 :]
                if tree.variations:
                    tree.variations.append(Tree(nodes))
                    return
                break
            index -= len(tree.nodes)
        raise IndexError("the main line has no node after that one")

    def _trunk(self) -> Iterator[Tree]:
        tree = self
        yield tree
        while tree.variations:
            tree = tree.variations[0]
            yield tree


def parse(text: str) -> Tree:
    """`text` is one game, from its ( to its )."""
    path = [Tree()]
    nodes: list[Node] | None = None
    node: Node | None = None
    values: list[str] | None = None
    for semicolon, name, value, mark in _TOKEN.findall(text):
        if semicolon or mark == ";":
            if nodes is None:
                raise ValueError("moves follow a closed variation, so the main line is unclear")
            node, values = {}, None
            nodes.append(node)
        if not mark:
            if name and node is not None:
                values = node.setdefault(
                    name if len(name) < 3 and name.isupper() else _name(name), []
                )
            if values is None:
                raise ValueError("a value stands outside any node or property")
            values.append(value)
        elif mark != ";":
            if mark not in "()":
                raise ValueError(f"{mark!r} stands where a property or a node should begin")
            if nodes == []:
                raise ValueError("a variation is empty")
            if mark == "(":
                path[-1].variations.append(tree := Tree())
                path.append(tree)
                nodes = tree.nodes
            else:
                path.pop()
                nodes = None
            node = values = None
    if len(path) > 1:
        raise ValueError(CUT_SHORT)
    return path[0].variations[0]


def _name(name: str) -> str:
    if len(name) <= 2 or name.islower() or name.lower() in _LONG_NAMES:
        return _LONG_NAMES.get(name.lower(), name.upper())
    return "".join(filter(str.isupper, name))


def format_tree(tree: Tree) -> str:
    lines = [""]
    for piece in _pieces(tree):
        if lines[-1] and len(lines[-1]) + len(piece) > _WIDTH:
            lines.append("")
        lines[-1] += piece
    return "\n".join(lines) + "\n"


def _pieces(root: Tree) -> Iterator[str]:
    """A line may end between any two."""
    pending: list[Tree | None] = [root]
    while pending:
        if (tree := pending.pop()) is None:
            yield ")"
            continue
        lead = "("
        for node in tree.nodes:
            lead += ";"
            for name, values in node.items():
                lead += name
                for value in values:
                    yield f"{lead}[{value}]"
                    lead = ""
        if lead:
            yield lead
        pending += [None, *reversed(tree.variations)]


def escaped(text: str) -> str:
    return _CONTROL.sub(" ", text.replace("\r\n", "\n")).replace("\\", "\\\\").replace("]", "\\]")


def unescaped(value: str) -> str:
    """SGF's Text, which keeps its lines."""
    return _ESCAPE.sub(r"\1", value) if "\\" in value else value


def simple_text(value: str) -> str:
    """SGF's SimpleText, which is one line."""
    if value.isprintable() and "\\" not in value:
        return value.strip(" ")
    return re.sub(r"[\t\n\v\f]", " ", unescaped(value)).strip(" ")


def append_comment(node: Node, text: str) -> None:
    node["C"] = ["\n".join([*node.get("C", ()), escaped(text)])]
