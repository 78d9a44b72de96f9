"""A block's rows as coded points, dealt into random tiers: each sample is the first so many points."""

import numpy as np

from nearmean.engine.assign.scorers import NO_CODES
from nearmean.engine.jit.bytes import BLOCK_COLUMNS
from nearmean.engine.kernels.arrays import Floats, Labels, aligned
from nearmean.engine.kernels.codes import STEP, frame_about, rounding_errors, row_words
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.split_merge.coded import (
    NO_LABELS,
    CodedPoints,
    encode_points,
    read_work,
)
from nearmean.engine.search.split_merge.members import members_of
from nearmean.engine.sources.dense import DenseBlock

TIERS = 256


class TieredPoints:
    def __init__(self, block: DenseBlock, rng: np.random.Generator) -> None:
        self._block, self.threads = block, block.settings.threads
        counted = np.arange(block.n, dtype=np.int32)
        counted = counted[block.given_weights > 0] if len(block.given_weights) else counted
        self.n = len(counted)
        tiers = members_of(rng.integers(TIERS, size=self.n, dtype=np.uint8).astype(np.int32), TIERS)
        self.rows = counted.take(tiers.order)
        """(n,) the row behind each point. Rows of no weight have none."""
        self.edges = tiers.edges
        """(TIERS + 1,) where each tier begins."""
        self._places = np.empty(block.n, np.int32)
        self._places[self.rows] = np.arange(self.n, dtype=np.int32)

        some = block.take(counted[:: 1 + self.n // 128])
        if block.settings.blanks:
            # Blanks are sorted last.
            medians = np.sort(some, axis=0)[(some == some).sum(axis=0) // 2, np.arange(block.d)]
            some = np.where(some == some, some, np.nan_to_num(medians))
        self.frame = frame_about(some, scaled=not block.settings.cosine, is_portable=True)
        codes = aligned(self.n * row_words(self.frame)).reshape(self.n, -1)
        self.points = CodedPoints(codes, self.frame.blocks * BLOCK_COLUMNS)
        self._encode(counted, NO_CODES, NO_LABELS)
        self.holed = np.sort(self.rows[np.isnan(codes[:, STEP])]) if block.settings.blanks else NO_LABELS
        """The rows that have a blank."""
        self.fill_blanks(aligned(self.points.width)[None], NO_LABELS)
        self.rounding = rounding_errors(codes)
        """(n,) each point's squared distance from its row; NaN if float32 cannot hold that."""

    def fill_blanks(self, means: Floats, labels: Labels) -> None:
        self._encode(self.holed, means, labels)

    def _encode(self, rows: Labels, means: Floats, labels: Labels) -> None:
        def span(start: int, stop: int) -> None:
            known = self._places, self.frame, means, labels, aligned(self.points.width)
            encode_points(self._block.rows, rows[start:stop], *known, self.points.codes)

        run_spans(span, len(rows), 8 * read_work(self.points), self.threads)

    def sample_size(self, wanted: float) -> int:
        """Rounded up to whole tiers."""
        return int(self.edges[self.edges.searchsorted(min(wanted, self.n))])
