import inspect
import pydoc

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze
from nearmean.analysis.options import OPTIONS, Options
from nearmean.api import SavedModel
from nearmean.api.arguments import make_options
from nearmean.declaring import flag

ROWS = np.random.default_rng(0).random((12, 3))


def test_the_signature_and_the_help_show_every_option():
    parameters = inspect.signature(analyze).parameters
    assert list(parameters) == ["data", *OPTIONS]
    assert parameters["max_iter"].default == 300
    assert "Keep rows that look like totals." in pydoc.render_doc(analyze)
    for_new_rows = inspect.signature(SavedModel.predict).parameters
    assert "sheet" in for_new_rows
    assert "scale" not in for_new_rows


def test_the_defaults_of_the_signature_pass_their_own_checks():
    _, *parameters = inspect.signature(analyze).parameters.values()
    assert make_options({parameter.name: parameter.default for parameter in parameters}) == Options()


def test_a_misspelt_option_is_offered_the_nearest():
    with pytest.raises(TypeError, match=r"'colums'\. Did you mean 'columns'"):
        analyze(ROWS, colums="a")
    with pytest.raises(TypeError, match="The options are lang, name"):
        analyze(ROWS, 2).model.predict(ROWS, trim=0.1)


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("k", "2..8", range(2, 9)),
        ("k", "2-8", range(2, 9)),
        ("k", np.int8(3), 3),
        ("tol", "1e-3", 0.001),
        ("refine", "2", 2),
        ("refine", "off", 0),
        ("refine", False, 0),
        ("drop", "a,b", ("a,b",)),
        ("start_rows", np.array([1, 4]), ("1", "4")),
        ("header", 3, "3"),
    ],
)
def test_text_and_python_values_arrive_in_one_form(name, given, value):
    assert repr(make_options({name: given}).changed()) == repr({name: value})


@pytest.mark.parametrize("given", [[1, -2], np.eye(2), -1, "x", 1j, float("nan"), "9" * 5000])
@pytest.mark.parametrize("name", [name for name, option in OPTIONS.items() if option.takes.wanted])
def test_a_wrong_value_is_refused_by_the_options_name(name, given):
    with pytest.raises(ValueError, match=f"^{flag(name)} must be"):
        make_options({name: given})


@pytest.mark.parametrize(
    ("given", "effort"),
    [
        ({}, 1),
        ({"refine": True}, 1),
        ({"n_init": 1}, 0),
        ({"start_rows": "1,2"}, 0),
        ({"start_rows": "1,2", "refine": 1}, 1),
        ({"refine": "auto"}, "auto"),
    ],
)
def test_the_search_is_thorough_unless_a_plain_run_is_asked_for(given, effort):
    assert make_options(given).settings(2).refine == effort


def test_a_name_with_a_comma_is_not_cut():
    frame = pd.DataFrame(ROWS, columns=["a,b", "a", "b"])
    frame.insert(0, "name", [f"Lee, {letter}" for letter in "ABCDEFGHIJKL"])
    assert analyze(frame, 2, columns=["a,b", "b"]).table.columns == ("a,b", "b")
    assert analyze(frame, 2, columns="b， a").table.columns == ("b", "a")
    assert analyze(frame, start_rows=["Lee, A", "2,3"]).k == 3
