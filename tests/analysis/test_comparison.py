import numpy as np
import pytest
from scipy.stats import f_oneway

from nearmean import analyze
from nearmean.table.formats import frames
from nearmean.table.stream import sampler


def figures(result, key):
    return np.array([row[1:] for row in result.listing(key).rows], float)


def test_habits_are_compared_in_shares():
    rng = np.random.default_rng(0)
    amounts = rng.dirichlet([4, 3, 2], 40) * rng.lognormal(5, 1, (40, 1))
    result = analyze(amounts, 2, scale="share", lang="en")
    percents = 100 * amounts / amounts.sum(axis=1, keepdims=True)
    groups = [percents[result.numbers == number] for number in (1, 2)]
    expected = np.array([rows.mean(axis=0) for rows in (*groups, percents)])
    np.testing.assert_allclose(figures(result, "centres"), expected.T)
    np.testing.assert_allclose(figures(result, "anova")[:, 4], f_oneway(*groups).statistic)
    assert "Centres, in percent of a row's total" in repr(result)
    np.testing.assert_allclose(result.clusters[0].centre, amounts[result.numbers == 1].mean(axis=0))


def with_typos(rows):
    """Two groups that differ only in the first column, in which a few cells are far too large."""
    rng = np.random.default_rng(0)
    values = rng.normal(20, 1, (rows, 3))
    values[::2, 0] += 12
    values[: rows // 100, 0] *= 1e4
    return values


@pytest.mark.parametrize("scale", ["z", "minmax"])
def test_a_trimmed_row_does_not_flatten_its_column(scale):
    values = with_typos(100)
    result = analyze(values, 2, trim=0.03, scale=scale)
    kept = np.flatnonzero(result.numbers)
    assert result.numbers[0] == 0
    assert list(result.numbers[kept]) == list(kept % 2 + 1)
    assert "without the most extreme 3%" in str(result.method[1])
    assert "skewed" not in repr(result)
    assert list(result.model.predict(values).numbers) == list(result.numbers)
    np.testing.assert_allclose(figures(result, "centres")[:, -1], values[kept].mean(axis=0))


def test_trimming_leaves_the_scaling_of_a_tame_table_alone():
    values = with_typos(99)
    np.testing.assert_allclose(analyze(values, 2, trim=0.1).scaling.spread, values.std(axis=0, ddof=1))


def test_a_stream_is_compared_and_trimmed_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "BLOCK_CELLS", 3000)
    monkeypatch.setattr(sampler, "_MOST_SAMPLED", 2000)
    values, path = with_typos(30_000), tmp_path / "rows.npy"
    np.save(path, np.random.default_rng(0).permutation(values))
    trimmed = analyze(path, 2, trim=0.02, memory="1MB")
    assert trimmed.table.is_sample
    np.testing.assert_allclose(trimmed.centres[:, 0], [32, 20], atol=0.1)
    streamed, held = (
        analyze(path, scale="share", start_rows=[1, 400], memory=size) for size in ("1MB", None)
    )
    for key in ("centres", "anova"):
        np.testing.assert_allclose(figures(streamed, key), figures(held, key), 1e-6, 1e-12)
