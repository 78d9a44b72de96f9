"""Recommend a number of clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from nearmean.analysis.choose.curve import Curve
from nearmean.analysis.choose.dips import Structure
from nearmean.analysis.choose.scores import SCORED_ROWS, KScore, explained, score
from nearmean.analysis.prepare.space import Space
from nearmean.fit import Settings
from nearmean.wording import InputError, Text, refusals
from nearmean.wording import choosing as say

FITTED_ROWS = 20_000
FULLY_SEARCHED_ROWS = 1000
"""Up to this size, every k that is compared gets the whole search."""
MOST_KS = 200
USUAL_KS = range(2, 11)
WIDER_KS = range(2, 26)
MANY_VALLEYS = 4
"""So many dips at the top of the usual range may mean more groups than it holds."""
ELBOWS_TESTED = 3
FAINT_ELBOW = 1.5
EASY_KS = range(3, 6)
SMALL_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class KChoice:
    k: int
    structure: Structure
    """Whether the rows form natural groups. With "none" the clusters are only a convenient cut."""
    runner_up: int | None
    reason: Text = field(repr=False)
    ks: list[int] = field(repr=False)
    """The values that were compared."""
    curve: Curve = field(repr=False)
    n_rows: int = field(repr=False)

    @cached_property
    def scores(self) -> list[KScore]:
        """One for each k. They take longer than the choice, so they are computed when first read."""
        self.curve.polish(self.k)
        return [score(self.curve.space, self.curve.fit(k), self.curve.settings) for k in self.ks]

    @property
    def verdict(self) -> Text:
        return say.VERDICTS[self.structure]()

    @property
    def sample(self) -> int | None:
        """How many rows the costly scores used, if not all."""
        return SCORED_ROWS if self.n_rows > SCORED_ROWS else None

    @property
    def sample_note(self) -> Text | None:
        if self.n_rows > len(self.curve.space):
            return say.ALL_SAMPLED(fitted=len(self.curve.space), scored=SCORED_ROWS)
        return say.COSTLY_SAMPLED(scored=SCORED_ROWS) if self.sample else None


def choose(
    space: Space, ks: Sequence[int] | None, settings: Settings, watch: Callable[[int, int], None], rough: bool
) -> KChoice:
    """Choose among `ks`, or else in a range that suits the number of rows."""
    if ks is not None and len(ks) > MOST_KS:
        raise InputError(refusals.TOO_MANY_KS(most=MOST_KS, count=len(ks)))
    curve = Curve(space.sample(FITTED_ROWS, settings.seed).narrowed(), settings, watch, rough)
    if ks is not None:
        return _choose_among(curve, ks, len(space))
    enough_rows = max(2, len(space) // 3)
    choice = _choose_among(curve, USUAL_KS[: enough_rows - 1], len(space))
    if enough_rows > USUAL_KS[-1] and curve.valleys() >= MANY_VALLEYS:
        wider = _choose_among(curve.extended(), WIDER_KS[: enough_rows - 1], len(space))
        if wider.k not in USUAL_KS and wider.structure == "clear" and wider.curve.is_sharp(wider.k):
            return wider
    return choice


def _choose_among(curve: Curve, asked: Sequence[int], n_rows: int) -> KChoice:
    curve.space.check_k(min(asked))
    ks = curve.fit_around(asked)
    ranked = curve.sharpest_first(ks)
    found = ((k, curve.structure(k)) for k in ranked[:ELBOWS_TESTED])
    k, structure = next((pair for pair in found if pair[1] != "none"), (0, "none"))
    by_elbow = structure == "clear" or (structure == "weak" and curve.elbow(k) >= FAINT_ELBOW)
    if by_elbow:
        # Faint elbows are noise: failing a second real one, the next best is a neighbour.
        ranked.sort(key=lambda other: 0 if curve.elbow(other) >= FAINT_ELBOW else abs(other - k))
    else:
        ranked = sorted(ks, key=lambda k: _awkwardness(curve, k))
        k = ranked[0]
    runner_up = next((other for other in ranked if other != k), None)
    return KChoice(k, structure, runner_up, _reason(curve, k, by_elbow, runner_up), ks, curve, n_rows)


def _awkwardness(curve: Curve, k: int) -> tuple[int, float, float]:
    """A few clusters are easiest to describe. A tiny one is worse than one too few or too many."""
    sizes = curve.fit(k).sizes
    has_tiny = bool(sizes.min() < max(3, SMALL_SHARE * sizes.sum()))
    too_many = max(0, 2 * k - len(curve.space))
    return too_many, max(EASY_KS[0] - k, k - EASY_KS[-1], 0) + 1.5 * has_tiny, -curve.elbow(k)


def _reason(curve: Curve, k: int, by_elbow: bool, runner_up: int | None) -> Text:
    other = "" if runner_up is None else say.RUNNER_UP(k=runner_up)
    if k > 1 and curve.is_exact(k):
        return say.EXACT(k=k, runner_up=other)
    if runner_up is None:
        return say.ONLY(k=k)
    if not by_elbow:
        return say.EASY(k=k, explained=explained(curve.fit(k).sse, curve.total(k)), runner_up=other)
    later = max((curve.fall(j) for j in curve.later(k)), default=0.0)
    return say.ELBOW(k=k, fewer=k - 1, drop=curve.fall(k), later=later, runner_up=other)
