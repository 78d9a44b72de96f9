"""Samples and starts, drawn on the GPU."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from nearmean.engine.gpu.block import DeviceBlock
from nearmean.engine.gpu.distances import expanded_squares
from nearmean.engine.gpu.rows import chunks, measured
from nearmean.engine.gpu.transfer import downloaded
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.seeding.sample import even_choice
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block

_FAR_SHARE, _MOST_FAR = 8, 4096
_BATCH_SHARE = 32
"""A round draws one in so many of the centres chosen or left, the fewer, so that few fall together."""


class DeviceWorkingSet(WorkingSet):
    block: DeviceBlock

    @classmethod
    def drawn(
        cls, source: Source, size: int, rng: np.random.Generator, centres: Floats | None = None
    ) -> WorkingSet:
        """An even sample, and the farthest rows at their own weights: nothing for each row leaves the GPU."""
        evenly = even_choice(source, size, rng)

        def choose(block: Block) -> tuple[Indices, Floats]:
            rows, weights = evenly(block)
            if centres is None:
                return rows, weights
            count = math.ceil(min(size / _FAR_SHARE, _MOST_FAR) * block.n / source.n)
            far = block.farthest(centres, np.inf, count)
            near = ~np.isin(rows, far.places)
            return np.append(rows[near], far.places), np.append(weights[near], far.weights)

        block, places = source.sample(choose)
        return cls(block, rng, places)

    @cached_property
    def on_host(self) -> WorkingSet:
        settings = replace(self.block.settings, device=None, algorithm="auto")
        return WorkingSet(self.block.on_host(settings), self.rng, self.places)

    def spread(
        self, k: int, farthest: bool, trials: int | None, report: Callable[[int], None] | None
    ) -> Indices:
        """Greedy k-means++ or farthest-first, as in `seeding/plusplus.py`. A large k is drawn in batches."""
        block, trials = self.block, 1 if farthest else trials or 2 + int(math.log(k))
        counted = torch.tensor(np.flatnonzero(block.weights), device=block.device)
        points, n = measured(block.rows, counted), len(counted)
        # `median(dim=0)` raises under `torch.use_deterministic_algorithms`.
        some = points[:: 1 + n // 64].sort(dim=0).values
        points = points - some[(len(some) - 1) // 2]
        weights = points.new_tensor(block.weights[block.weights > 0] / block.weights.max())
        generator = torch.Generator(block.device).manual_seed(int(self.rng.integers(2**63)))
        gaps, chosen, done = torch.full_like(weights, np.inf), [], 0
        while done < min(k, n):
            count = 1 if farthest else 1 + min(done, min(k, n) - done) // _BATCH_SHARE
            # The least keys are a draw by weight with no row twice (Efraimidis and Spirakis 2006).
            keys = torch.empty_like(weights).exponential_(generator=generator)
            if not done or farthest:
                picks = (gaps if done else weights / keys).argmax()[None]
            else:
                drawn = (gaps * weights / keys).topk(count * min(trials, n // count)).indices.view(-1, count)
                gains = _gains(points, gaps, weights, points[drawn.ravel()]).view(-1, count)
                picks = drawn.gather(0, gains.argmax(dim=0, keepdim=True))[0]
            for span in chunks(n, count):
                gaps[span] = gaps[span].minimum(expanded_squares(points[span], points[picks])[0].amin(dim=1))
            gaps.clamp_(0).index_fill_(0, picks, 0)
            chosen.append(picks)
            done += count
            if report and done * 20 // k > (done - count) * 20 // k:
                report(done)
        return np.resize(downloaded(counted[torch.cat(chosen)]), k)


def _gains(points: Tensor, gaps: Tensor, weights: Tensor, candidates: Tensor) -> Tensor:
    """How much each candidate would lower the cost."""
    gains = candidates.new_zeros(len(candidates))
    for span in chunks(len(points), len(candidates)):
        gains += weights[span] @ (gaps[span, None] - expanded_squares(points[span], candidates)[0]).clamp_(0)
    return gains
