import numpy as np
import pytest

from nearmean.fit import Settings
from nearmean.fit.plan import plan_for
from nearmean.fit.running import open_checked


def plan(n, d, k, **options):
    settings = Settings(k, **options)
    return plan_for(open_checked(np.broadcast_to(1.0, (n, d)), settings, None), settings)


@pytest.mark.parametrize(
    ("shape", "options", "search"),
    [
        ((150, 4, 3), {}, "after"),
        ((150, 4, 1), {}, "none"),
        ((150, 4, 3), {"n_init": 1}, "none"),
        ((150, 4, 3), {"init": np.eye(3, 4)}, "none"),
        ((150, 4, 3), {"init": np.eye(3, 4), "refine": 2}, "after"),
        ((150, 1, 3), {}, "line"),
        ((150, 1, 3), {"trim": 0.1}, "after"),
        ((10**6, 4, 3), {}, "before"),
        ((10**6, 4, 3), {"n_init": 3}, "after"),
    ],
)
def test_the_search_suits_the_rows_and_the_start(shape, options, search):
    assert plan(*shape, **options).search == search


def test_the_sample_stops_growing_with_the_rows():
    assert plan(1000, 16, 8).sample is None
    assert plan(10**6, 16, 8).sample == plan(10**7, 16, 8).sample < 10**5


def test_refine_multiplies_the_budget():
    once, thrice = (plan(500, 4, 8, refine=times).budget for times in (1, 3))
    assert thrice == (once.chains, 3 * once.trials, 3 * once.work, *once[3:])


def test_the_default_is_frugal_and_grows_smoothly_with_the_rows():
    works = np.array([plan(int(n), 8, 16).budget.work for n in np.geomspace(100, 10**6, 60)])
    assert (works[1:] / works[:-1]).max() < 2.5 and (works[1:] / works[:-1]).min() > 0.25
    assert plan(5000, 8, 16).budget.work < plan(5000, 8, 16, refine=1).budget.work / 10
