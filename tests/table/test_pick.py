import pytest

from nearmean.wording import InputError


@pytest.fixture
def oxides(frame):
    return frame.set_axis(
        ["文物 Find", "二氧化硅(SiO2)", "氧化钠（Na2O）", "depth (cm)", "width (cm)"], axis=1
    )


def test_a_part_of_a_name_finds_the_column(take, oxides):
    table = take(oxides, columns=("sio2..depth",), drop=("氧化钠",), name="Find", where=("Na2O>0",))
    assert (table.columns, table.name_column) == (("二氧化硅(SiO2)", "depth (cm)"), "文物 Find")


def test_a_question_goes_by_its_number(take, frame):
    names = ["id", "Q1 I compare prices", "Q2. I wait for sales", "Q3_1) Finish", "Q10 Service"]
    assert take(frame.set_axis(names, axis=1), columns=("q1..Q2", "Q3_1")).columns == tuple(names[1:4])


def test_a_question_with_a_bare_number_goes_by_q_and_is_not_mistaken_for_a_place(take, frame):
    survey = frame.set_axis(["序号", "1、常比较价格", "2.爱等促销", "3、看重用料", "4.5 cm"], axis=1)
    assert take(survey, columns=("Q1..Q3",)).columns == tuple(survey.columns[1:4])
    for options in ({"reverse": ("3",)}, {"score": ("价格=2..3",)}):
        with pytest.raises(InputError, match=r"Write Q\d for the question"):
            take(survey, **options)


@pytest.mark.parametrize(
    ("wish", "message"),
    [("cm", r"any of depth \(cm\), width"), ("SiO3", r"no column SiO3.*mean 二氧化硅"), ("zzz", r"cm\)\.$")],
)
def test_refusals(take, oxides, wish, message):
    with pytest.raises(InputError, match=message):
        take(oxides, columns=(wish,))
