"""What the page says is what is so."""

import numpy as np
from app.tabs import CUSTOMERS, TOWNS, in_both_browsers, portraits

from nearmean import analyze

NEVER_DONE_FOR_2020 = """() => {
  const [real, progress] = [fetch, () => Response.json({ progress: { en: "Working" } })];
  const slow = () => new Promise((go) => setTimeout(() => go(progress()), 20));
  window.fetch = (path, init) => (init.body.includes('"group":"2020"') ? slow() : real(path, init));
}"""


def test_cancelling_a_switch_of_groups_puts_the_menu_back(tab, panel):
    tab.open(panel)
    tab.select("#by-field", "year")
    tab.select("#group-field", "2019")
    shown = tab.inner_text("#report")
    tab.evaluate(NEVER_DONE_FOR_2020)
    tab.select_option("#group-field", "2020")
    tab.press_button("#answering button")
    assert (tab.input_value("#group-field"), tab.inner_text("#report")) == ("2019", shown)


def test_a_group_that_is_filtered_away_is_not_shown_as_selected(tab, panel):
    tab.open(panel)
    tab.select("#by-field", "year")
    tab.select("#group-field", "2019")
    tab.set_options(where="year>2019")
    assert tab.locator("#group-field option").all_inner_texts() == [
        "The groups side by side",
        "year = 2020",
        "year = 2021",
    ]
    assert tab.input_value("#group-field") == "" and tab.is_visible("#groups")


def test_rows_that_leave_the_clusters_or_join_them_are_a_change(tab):
    tab.open(TOWNS)
    tab.set_options(trim="0.25")
    before, trimmed = analyze(TOWNS), analyze(TOWNS, trim=0.25)
    aside = np.flatnonzero(trimmed.numbers == 0)
    names, told = ", ".join(trimmed.row_names[row] for row in aside), tab.inner_text("#what-changed")
    assert len(aside) == 6 and "same rows" not in told and f"Now set aside: {names}." in told
    for count in filter(None, np.bincount(before.numbers[aside])):
        assert f"{count} no longer in a cluster" in told
    tab.press_button(".chip[data-option=trim] button + button")
    assert f"In no cluster before: {names}." in tab.inner_text("#what-changed")
    tab.set_options(where="food>360")
    assert "no longer in a cluster" in tab.inner_text("#what-changed")


@in_both_browsers
def test_typing_the_k_that_was_chosen_fixes_it_and_a_range_stays_in_the_field(tab):
    tab.open(TOWNS)
    assert tab.get_attribute("#k-field", "placeholder") == "3"
    for typed in ("3", "4..6"):
        tab.type_k(typed)
        assert (tab.input_value("#k-field"), tab.command) == (
            typed,
            f"nearmean towns.csv -k {typed} --lang en",
        )


def test_what_the_settings_came_to_is_on_the_first_screen(tab, panel):
    def facts():
        assert tab.locator("#facts").bounding_box()["y"] < 600
        return tab.inner_text("#facts")

    tab.open(TOWNS)
    tab.set_options(where="food>360", prove=True)
    proved = analyze(TOWNS, where="food>360", prove=True)
    assert f"{proved.n_rows} of 24 rows that meet food>360" in facts() and str(proved.on_proof[0]) in facts()
    assert "Filter the rows: food>360" in tab.chips
    tab.open(CUSTOMERS)
    tab.set_options(size="equal", weight="credit_limit")
    assert "within 5% of the mean load" in facts()
    tab.open(panel)
    tab.set_options(by="year", trim="0.12")
    assert "town z" in facts() or "source row 56" in facts()
    assert "Where year = 2021: Set aside, in no cluster: 2." in facts()


def test_new_rows_are_named_and_a_refusal_takes_the_place_of_the_earlier_ones(tab):
    tab.open(CUSTOMERS)
    tab.click("[data-view=assign]")
    tab.choose("#choose-rows", "examples/new_customers.csv")
    tab.wait_for_selector("#assigned table")
    assert "new_customers.csv" in tab.inner_text("#new-rows")
    tab.choose("#choose-rows", TOWNS)
    assert "towns.csv" in tab.inner_text("#problem b") and tab.inner_text("#assigned") == ""


def test_a_chip_shows_each_setting_and_takes_it_back(tab):
    tab.open(TOWNS)
    assert tab.locator(".chip").all_text_contents()[0] == "Clusters: 3 (automatic)"
    tab.set_options(where="food>360\nhousing>0", seed="7")
    tab.select("#scale-field", "log")
    filters = ["Filter the rows: food>360", "Filter the rows: housing>0"]
    assert tab.chips == ["Scale: Logarithms", "Seed: 7", *filters]
    tab.press_button("[aria-label='Remove Filter the rows: food>360']")
    tab.click(".chip[data-option=seed] button")
    tab.fill("#asking [name=seed]", "8")
    tab.press_button("#asking .primary")
    assert tab.command == 'nearmean towns.csv --scale log --lang en --where "housing>0" --seed 8'


@in_both_browsers
def test_k_is_chosen_on_the_picture_of_the_scores(tab):
    def labels():
        tab.wait_for_selector("#scores:not(.outdated) button")
        return [each.get_attribute("aria-label") for each in tab.locator("#scores button").all()]

    tab.open(TOWNS)
    choice = analyze(TOWNS).choice
    expected = [
        f"{one.k} clusters{' (suggested)' * (one.k == choice.k)}: silhouette {one.silhouette:.2f}, "
        f"{one.explained:.0%} explained"
        for one in choice.scores
    ]
    assert labels() == expected
    tab.press_button("#scores [value='5']")
    assert (labels(), tab.portraits) == (expected, portraits(TOWNS, k=5))
    assert tab.locator("#scores [aria-pressed=true]").get_attribute("value") == "5"
