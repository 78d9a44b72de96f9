"""Recommend a number of clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from nearmean.analysis.choose import reasons
from nearmean.analysis.choose.candidates import Candidate, View
from nearmean.analysis.choose.comparison import Within, candidates, ranked
from nearmean.analysis.choose.curve import Curve
from nearmean.analysis.choose.scores import SCORED_ROWS, KScore, first_by_gap, score
from nearmean.analysis.choose.support import Structure
from nearmean.analysis.prepare.space import Space
from nearmean.fit import Settings
from nearmean.wording import InputError, Text, refusals
from nearmean.wording import choosing as say

FITTED_ROWS = 8000
FULLY_SEARCHED_ROWS = 1000
"""Up to this size, every k in the table of scores gets the whole search."""
CHOOSING_EFFORT = 0.5
"""Enough search where only k is wanted, and no partition."""
MOST_KS = 200


@dataclass(frozen=True, eq=False)
class KChoice:
    k: int
    structure: Structure
    """Whether the rows form natural groups. With "none" the clusters are only a convenient cut."""
    chosen: Candidate = field(repr=False)
    next_best: int | None = field(repr=False)
    """By the same rule."""
    ks: list[int] = field(repr=False)
    """The values that were compared."""
    n_rows: int = field(repr=False)
    ignores_bounds: bool = field(default=False, repr=False)
    """The final fit has size bounds, which those that were compared had not."""
    reservation: Text | None = field(default=None, repr=False)
    """Why groups that were found are only "weak", if not because they run into each other."""

    @classmethod
    def of(cls, order: list[Candidate], compared: list[Candidate], n_rows: int) -> "KChoice":
        """`order` has the best of the `compared` candidates first."""
        chosen, ks = order[0], sorted({each.k for each in compared if each.view is order[0].view})
        others = [each for each in order if each.k != chosen.k and each.k in ks]
        next_best = min(others, key=lambda each: each.rescalings != chosen.rescalings, default=None)
        return cls(chosen.k, chosen.support.structure, chosen, next_best.k if next_best else None, ks, n_rows)

    @property
    def compared(self) -> list[Text | str]:
        """The values of k in words, with three or more in a row as a range."""
        runs = [[k for _, k in run] for _, run in groupby(enumerate(self.ks), lambda pair: pair[1] - pair[0])]
        return [
            word
            for run in runs
            for word in ([say.FROM_TO(low=run[0], high=run[-1])] if len(run) > 2 else map(str, run))
        ]

    @property
    def curve(self) -> Curve:
        """On the chosen scale."""
        return self.chosen.curve

    @cached_property
    def scores(self) -> list[KScore]:
        """One for each k. They take longer than the choice, so they are computed when first read."""
        for k in self.ks if len(self.curve.space) <= FULLY_SEARCHED_ROWS else ():
            self.curve.polish(k)
        return [score(self.curve.space, self.curve.fit(k), self.curve.settings) for k in self.ks]

    @property
    def errors(self) -> dict[int, float]:
        """The SSE at each k that was compared, and at k = 1, where an elbow plot starts."""
        return {1: self.curve.fit(1).sse} | {one.k: one.sse for one in self.scores}

    @cached_property
    def whole(self) -> KScore:
        """Of all the rows as one cluster, where the gap statistic's rule starts."""
        return score(self.curve.space, self.curve.fit(1), self.curve.settings)

    @property
    def by_gap(self) -> int | None:
        """The k that the gap statistic's rule takes, if it is met before any value of k is skipped."""
        scores = [self.whole, *(one for one in self.scores if one.k > 1)]
        return first_by_gap([one for k, one in enumerate(scores, 1) if one.k == k])

    @property
    def _own_score(self) -> KScore:
        return self.scores[self.ks.index(self.k)]

    @property
    def runner_up(self) -> int | None:
        """A k that is ahead on most of the scores, or else the next best."""
        rival = reasons.rival(self._own_score, self.scores)
        return rival.k if rival else self.next_best

    @property
    def reason(self) -> Text:
        runner_up = None if self.next_best is None else reasons.next_best(self.chosen, self.next_best)
        if rival := reasons.rival(self._own_score, self.scores):
            runner_up = reasons.passed_over(self.chosen, self._own_score, rival)
        reason = reasons.recommended(self.chosen, runner_up)
        if self.chosen.whitening and len(self.ks) > 1:
            reason = say.LEARNT_FOR_K(reason=reason, k=self.k)
        return say.WITHOUT_BOUNDS(reason=reason) if self.ignores_bounds else reason

    @property
    def verdict(self) -> Text:
        return self.reservation or say.VERDICTS[self.structure]()

    @property
    def sample(self) -> int | None:
        """How many rows the costly scores used, if not all."""
        return SCORED_ROWS if self.n_rows > SCORED_ROWS else None

    @property
    def sample_note(self) -> Text | None:
        fitted = len(self.curve.space)
        is_near = fitted < min(self.n_rows, 1.05 * SCORED_ROWS)  # two samples of one size are told as one
        costly = say.COSTLY_SAMPLED(scored=SCORED_ROWS) if fitted > SCORED_ROWS and not is_near else None
        return say.ALL_SAMPLED(fitted=fitted, costly=costly or "") if self.n_rows > fitted else costly


def choose(
    space: Space,
    ks: Sequence[int] | None,
    settings: Settings,
    watch: Callable[[int, int], None] = lambda done, total: None,
    within: Within = "never",
) -> KChoice:
    """On the scale of `space`, among `ks`, or else in a range that suits the number of rows."""
    check_ks(space, ks)
    space = space.clustered
    sample = space.sample(max(FITTED_ROWS, 2 * max(ks or [0])), settings.seed)
    check_ks(sample, ks)
    view = View(Curve(sample.narrowed() if within == "never" else sample, settings, watch))
    found = candidates(view, ks, within)
    return KChoice.of(ranked(found), found, len(space))


def check_ks(space: Space, ks: Sequence[int] | None) -> None:
    if ks is not None and len(ks) > MOST_KS:
        raise InputError(refusals.TOO_MANY_KS(most=MOST_KS, count=len(ks)))
    space.clustered.check_k(min(ks or [2]))
