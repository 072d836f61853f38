"""`challenge review -o FILE.sgf`."""

from pathlib import Path

import pytest

import challenge
from challenge.records._sgf.tree import Tree, format_tree, parse
from tests.records.support import WITH_PASS
from tests.review.support import SET_UP_LATER, random_game, sgf_of

RICH = r"""(;GM[connect4]FF[4]PB[Zoë]XX[private][twice]C[Hello \] there];B[3]BL[59];W[3]N[a name]
;B[4];W[4]IT[]C[Hm.](;B[5];W[5];B[7](;W[2];B[6])(;W[resign]))(;B[1]C[Or this.];W[2]))"""


def paths(tree, before=()):
    """The nodes from the root to each leaf, the main line first."""
    nodes = [*before, *tree.nodes]
    return [path for each in tree.variations for path in paths(each, nodes)] or [nodes]


def written():
    return parse(Path("out.sgf").read_text("utf-8"))


def has(node, original):
    return all(
        node[name][0].startswith(values[0]) if name == "C" else node[name] == values
        for name, values in original.items()
    )


def assert_variations_are_the_better_lines(found):
    """Each loads, and leaves the game at a graded move for the best one."""
    main, *others = paths(written())
    (played,), starts = challenge.load("out.sgf"), set()
    for nodes in others:
        Path("line.sgf").write_text(format_tree(Tree(nodes)), "utf-8")
        moves = challenge.load("line.sgf")[0].moves
        ply = next(
            n for n, pair in enumerate(zip(moves, played.moves, strict=False)) if len({*pair}) > 1
        )
        assert found[ply]["best"] in (
            moves[ply],
            [*moves[ply]] if played.shape[0] == played.size else None,
        )
        starts.add(ply + 1)
    assert starts == {row["ply"] for row in found if row["grade"]} != set()
    assert sum("BM" in node or "DO" in node for node in main) == len(starts)


def test_all_that_the_record_had_is_kept(run):
    run(RICH, "--nodes", 2000, "-o", "out.sgf")
    old, new = paths(parse(RICH)), paths(written())
    assert len(new) > len(old)
    for path, candidates in [(old[0], new[:1]), *((path, new) for path in old)]:
        assert any(len(each) == len(path) and all(map(has, each, path)) for each in candidates)
    blunder = new[0][4]
    assert blunder.keys() == {"W", "IT", "C"}
    assert blunder["C"][0].startswith("Hm.\nYellow 4: loss (-18), a blunder. Better was ")


def test_variations(rows, game):
    assert_variations_are_the_better_lines(
        rows(sgf_of(random_game(game.name, 26, seed=1)), "--nodes", 200, "-o", "out.sgf")
    )


def test_another_format_with_a_pass_that_is_not_written(rows):
    assert_variations_are_the_better_lines(rows(WITH_PASS, "--nodes", 500, "-o", "out.sgf"))
    assert written().main_line()[-1]["C"][0].startswith("White e3: ")


def test_little_golems_dialect_is_kept(rows):
    text = "(;FF[4]EV[hex.ch.1]SZ[3];W[aa];B[ca];W[ba];B[bb])"
    assert_variations_are_the_better_lines(rows(text, "--nodes", 500, "-o", "out.sgf"))
    moves = [node.get("B") or node["W"] for path in paths(written()) for node in path[1:]]
    assert all(move.isalpha() for (move,) in moves)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (SET_UP_LATER, ["Black A5", "White B4", "Black C3", "Black D2", "White A4"]),
        (
            "(;GM[11]SZ[3];B[a1];W[swap-sides];W[c1];B[b1])",
            ["Black (V) a1", "White (H) c1", "Black (V) b1"],
        ),
        (
            "(;GM[11]SZ[3]B[a1];W[c1];W[b1];B[resign])",
            ["Black (V) a1", "White (H) c1", "White (H) b1"],
        ),
    ],
)
def test_each_comment_is_on_its_move(run, text, names):
    run(text, "-o", "out.sgf")
    nodes = [node for node in written().main_line() if "C" in node and node.keys() & {"B", "W"}]
    said = [node["C"][0].splitlines()[-1].partition(":")[0] for node in nodes]
    assert [each for each in said if "swap" not in each] == names
    assert challenge.load("out.sgf") == challenge.load("record")


def test_another_encoding_becomes_utf8(run):
    run("(;GM[1]SZ[5]CA[Shift_JIS]PB[本因坊];B[cc])".encode("shift_jis"), "-o", "out.sgf")
    assert written().nodes[0]["CA"] == ["UTF-8"]
    assert next(challenge.records.read("out.sgf")).players[0] == "本因坊"
