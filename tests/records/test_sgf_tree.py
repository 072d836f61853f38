"""The SGF parser and writer against sgfmill's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sgfmill import sgf_grammar

from challenge.records._files import RecordFile
from challenge.records._sgf import tree as sgf

TEXTS = st.text("a:;()[]\\ \né", max_size=5)
VALUES = st.lists(TEXTS.map(sgf.escaped), min_size=1, max_size=2)
NODES = st.lists(st.dictionaries(st.sampled_from(["B", "C", "AB"]), VALUES), min_size=1, max_size=3)
TREES = st.recursive(
    st.builds(sgf.Tree, NODES),
    lambda trees: st.builds(sgf.Tree, NODES, st.lists(trees)),
    max_leaves=4,
)


def plain(tree):
    if isinstance(tree, sgf.Tree):
        return tree.nodes, [*map(plain, tree.variations)]
    nodes = [{tag: [*map(bytes.decode, node[tag])] for tag in node} for node in tree.sequence]
    return nodes, [*map(plain, tree.children)]


@settings(max_examples=50)
@given(TREES)
def test_a_tree_reads_back(tree):
    text = sgf.format_tree(tree)
    assert (
        plain(sgf.parse(text.strip()))
        == plain(sgf_grammar.parse_sgf_game(text.encode()))
        == plain(tree)
    )


@given(TEXTS.filter(lambda text: sgf_grammar.is_valid_property_value(text.encode())))
def test_values(value):
    assert sgf.unescaped(value) == sgf_grammar.text_value(value.encode()).decode()
    assert sgf.simple_text(value) == sgf_grammar.simpletext_value(value.encode()).decode().strip()


def test_a_record_is_annotated_and_keeps_what_it_had():
    text = r"(;GM[2]XY[a\:b];B[f5]C[old];W[d6](;B[c3])(;B[c5]TR[a1]))"
    tree = sgf.parse(RecordFile(text, may_be_typed=True).records[0].sgf)
    sgf.append_comment(tree.main_line()[1], "new]")
    tree.add_variation(2, [{"B": ["c4"]}])
    tree.add_variation(0, [{"B": ["d3"]}])
    with pytest.raises(IndexError):
        tree.add_variation(3, [{"W": ["d3"]}])
    assert sgf.format_tree(tree).replace("\n", "") == (
        r"(;GM[2]XY[a\:b](;B[f5]C[oldnew\]];W[d6](;B[c3])(;B[c5]TR[a1])(;B[c4]))(;B[d3]))"
    )
