"""Recommend a number of clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from nearmean.analysis.choose import reasons
from nearmean.analysis.choose.curve import Curve
from nearmean.analysis.choose.dips import Structure, dips, structure
from nearmean.analysis.choose.scores import SCORED_ROWS, KScore, score
from nearmean.analysis.choose.widening import promising_k
from nearmean.analysis.prepare.space import Space
from nearmean.fit import Settings
from nearmean.wording import InputError, Text, refusals
from nearmean.wording import choosing as say

FITTED_ROWS = 20_000
FULLY_SEARCHED_ROWS = 1000
"""Up to this size, every k that is compared gets the whole search."""
MOST_KS = 200
USUAL_KS = range(2, 11)
WIDER_KS = range(11, 201)
NEIGHBOURS = 2
"""So many values on either side of a promising wider k are compared with it."""
ELBOWS_TESTED = 3
FAINT_ELBOW = 1.5
EASY_KS = range(3, 6)


@dataclass(frozen=True, eq=False)
class KChoice:
    k: int
    structure: Structure
    """Whether the rows form natural groups. With "none" the clusters are only a convenient cut."""
    by_elbow: bool = field(repr=False)
    """Otherwise k is one that is easy to describe."""
    next_best: int | None = field(repr=False)
    """By the same rule."""
    ks: list[int] = field(repr=False)
    """The values that were compared."""
    curve: Curve = field(repr=False)
    n_rows: int = field(repr=False)
    ignores_bounds: bool = field(default=False, repr=False)
    """The final fit has size bounds, which those that were compared had not."""

    @cached_property
    def scores(self) -> list[KScore]:
        """One for each k. They take longer than the choice, so they are computed when first read."""
        self.curve.polish(self.k)
        return [score(self.curve.space, self.curve.fit(k), self.curve.settings) for k in self.ks]

    @property
    def errors(self) -> dict[int, float]:
        """The SSE at each k that was compared, and at k = 1, where an elbow plot starts."""
        return {1: self.curve.fit(1).sse} | {one.k: one.sse for one in self.scores}

    @property
    def _chosen(self) -> KScore:
        return self.scores[self.ks.index(self.k)]

    @property
    def runner_up(self) -> int | None:
        """A k that is ahead on most of the scores, or else the next best."""
        rival = reasons.rival(self._chosen, self.scores)
        return rival.k if rival else self.next_best

    @property
    def reason(self) -> Text:
        runner_up = None if self.next_best is None else say.RUNNER_UP(k=self.next_best)
        if rival := reasons.rival(self._chosen, self.scores):
            runner_up = reasons.passed_over(self.curve, self._chosen, rival, self.by_elbow)
        reason = reasons.recommended(self.curve, self._chosen, self.by_elbow, runner_up)
        return say.WITHOUT_BOUNDS(reason=reason) if self.ignores_bounds else reason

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
    space: Space,
    ks: Sequence[int] | None,
    settings: Settings,
    rough: bool,
    watch: Callable[[int, int], None] = lambda done, total: None,
) -> KChoice:
    """Choose among `ks`, or else in a range that suits the number of rows."""
    if ks is not None and len(ks) > MOST_KS:
        raise InputError(refusals.TOO_MANY_KS(most=MOST_KS, count=len(ks)))
    space = space.clustered
    curve = Curve(space.sample(FITTED_ROWS, settings.seed).narrowed(), settings, watch, rough)
    if ks is not None:
        return _choose_among(curve, ks, len(space))
    enough_rows = max(2, len(space) // 3)
    choice = _choose_among(curve, USUAL_KS[: enough_rows - 1], len(space))
    k = promising_k(curve.space, WIDER_KS[: max(0, enough_rows - USUAL_KS[-1])], settings)
    return (_widened(choice, k) if k else None) or choice


def _widened(usual: KChoice, promising: int) -> KChoice | None:
    """The choice once the values around `promising` are compared too, if it is one of those."""
    curve, near = usual.curve.extended(), range(promising - NEIGHBOURS, promising + NEIGHBOURS + 1)
    if structure(dips(curve.space, curve.fit(promising)), at_elbow=True) == "none":
        return None
    # Among many groups a short search often leaves two together, which blurs the elbow.
    for k in curve.around(near):
        curve.polish(k)
    wider = _choose_among(curve, sorted({*USUAL_KS, *near}), usual.n_rows)
    is_as_clear = wider.structure == "clear" or (wider.structure == "weak" and usual.structure != "clear")
    return wider if wider.k not in USUAL_KS and is_as_clear and curve.is_sharp(wider.k) else None


def _choose_among(curve: Curve, asked: Sequence[int], n_rows: int) -> KChoice:
    curve.space.check_k(min(asked))
    ks = curve.fit_around(asked)
    ranked = curve.sharpest_first(ks)
    found = ((k, curve.structure(k)) for k in ranked[:ELBOWS_TESTED])
    k, verdict = next((pair for pair in found if pair[1] != "none"), (0, "none"))
    by_elbow = verdict == "clear" or (verdict == "weak" and curve.elbow(k) >= FAINT_ELBOW)
    if by_elbow:
        # Faint elbows are noise: failing a second real one, the next best is a neighbour.
        ranked.sort(key=lambda other: 0 if curve.elbow(other) >= FAINT_ELBOW else abs(other - k))
    else:
        ranked = sorted(ks, key=lambda k: _awkwardness(curve, k))
        k = ranked[0]
    next_best = next((other for other in ranked if other != k), None)
    return KChoice(k, verdict, by_elbow, next_best, ks, curve, n_rows)


def _awkwardness(curve: Curve, k: int) -> tuple[int, float, float]:
    """A few clusters are easiest to describe. A tiny one is worse than one too few or too many."""
    has_tiny = reasons.has_tiny_cluster(curve, k)
    too_many = max(0, 2 * k - len(curve.space))
    return too_many, max(EASY_KS[0] - k, k - EASY_KS[-1], 0) + 1.5 * has_tiny, -curve.elbow(k)
