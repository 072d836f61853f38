"""Which contests can go on from a stored one: those with more entries, sizes or rounds."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath

from challenge._core.board.sizes import size_text
from challenge.arena._entries.entry import Entrant
from challenge.arena._results.contest import Contest

_GROWING = "entries", "sizes", "rounds"
_HISTORY = "earlier", "revision", "carried_over"


def difference(stored: Contest, wanted: Contest) -> str | None:
    """Why the wanted contest is no extension. What the entries are made of is not compared."""
    old_terms, new_terms = stored.to_json(), wanted.to_json()
    for term, old_value in old_terms.items():
        if term not in (*_GROWING, *_HISTORY) and old_value != new_terms[term]:
            return f"{term}: {old_value!s:.80} there, {new_terms[term]!s:.80} here"
    if missing := [name for name in stored.names if name not in wanted.names]:
        return f"entries: {', '.join(missing):.200} there, but not here"
    if (stored.gauntlet or stored.sprt) and stored.names[0] != wanted.names[0]:
        return f"the first entry: {stored.names[0]} there, {wanted.names[0]} here"
    # A sequential test must not be given other games than it would have had.
    old_sizes, new_sizes = set(stored.sizes), set(wanted.sizes)
    if old_sizes - new_sizes or (stored.sprt and new_sizes - old_sizes):
        old, new = (",".join(map(size_text, each.sizes)) for each in (stored, wanted))
        return f"sizes: {old:.80} there, {new:.80} here"
    if wanted.rounds < stored.rounds:
        return f"rounds: {stored.rounds} there, {wanted.rounds} here"
    return None


def extend(stored: Contest, wanted: Contest, resubmitted: Collection[str]) -> Contest:
    """The stored schedule, followed by the games that the wanted contest has beyond it."""
    has_grown = len(wanted.entries) > len(stored.entries) or len(wanted.sizes) > len(stored.sizes)
    if not (has_grown or resubmitted):
        return replace(stored, rounds=wanted.rounds)
    stage = replace(stored.stages[-1], replaced=tuple(resubmitted))
    # In an SPRT this stage replaces every game, so the test begins anew under today's rule.
    contest = replace(wanted, earlier=(*stored.earlier, stage))
    contest.check_length()
    return contest


def stored_names(stored: Contest, wanted: Contest, labels: Collection[str]) -> list[str]:
    """The wanted entries' names. One without a label keeps the name under which it has played.

    Its default name depends on the rest of the field: a second bot.c renames the first.
    """
    names = dict(zip(wanted.entries, wanted.names, strict=True))
    for is_same in (_is_given_alike, _has_moved):
        for old in stored.entries:
            heirs = (
                new
                for new, name in names.items()
                if name not in labels and name not in stored.names and is_same(old, new)
            )
            if old.name not in names.values() and (heir := next(heirs, None)):
                names[heir] = old.name
    return list(names.values())


def _is_given_alike(old: Entrant, new: Entrant) -> bool:
    return old.spec == new.spec


def _has_moved(old: Entrant, new: Entrant) -> bool:
    """The content alone would not do, as two people may hand in the same starter."""
    file = PurePath(new.spec)
    return old.digest == new.digest and old.name in (file.stem, file.name)
