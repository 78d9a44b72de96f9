"""Whatever the user does while work is under way, the page ends on what was asked last."""

import random
import shlex
from pathlib import Path

import pytest
from app.tabs import CUSTOMERS, TOWNS, contents, fetched, in_both_browsers, portraits

from nearmean import analyze


@in_both_browsers
def test_roles_that_are_given_before_the_answer_comes_all_hold(tab):
    tab.open(TOWNS)
    tab.click("[data-view=table]")
    tab.hold("answer")
    for column in (unused := ["food", "housing", "health"]):
        tab.role(column).select_option("unused")
    assert tab.locator("#preview th.unused").all_inner_texts() == unused
    tab.answered(lambda: tab.release("answer"))
    assert tab.locator("#preview th.unused").all_inner_texts() == unused
    assert tab.command == "nearmean towns.csv --lang en --drop food --drop housing --drop health"


@in_both_browsers
def test_new_names_show_at_once_and_a_download_right_after_has_them(tab):
    tab.open(TOWNS)
    tab.hold("answer")
    tab.rename("Rich", "Usual, more or less")
    tab.ask_for("json")
    assert tab.portraits[:2] == ["Cluster 1: Rich", "Cluster 2: Usual, more or less"]
    [model] = tab.downloads(lambda: tab.release("answer"))
    analyze(TOWNS, cluster_names=["1=Rich", "2=Usual, more or less"]).save("expected.json")
    assert contents(model) == contents("expected.json")


def test_a_cluster_that_keeps_its_rows_keeps_its_name(tab):
    tab.open(TOWNS)
    tab.answered(lambda: tab.rename("A", "B", "C"))
    tab.press_button("#one-more")
    three, four = analyze(TOWNS, 3), analyze(TOWNS, 4)
    names = {frozenset(one.members): name for one, name in zip(three.clusters, "ABC", strict=True)}
    expected = [names.get(frozenset(one.members), str(one.name)) for one in four.clusters]
    assert [text.partition(": ")[2] for text in tab.portraits] == expected
    assert len({*expected} & {*"ABC"}) == 2
    tab.press_button("#fewer")
    assert tab.portraits == ["Cluster 1: A", "Cluster 2: B", "Cluster 3: C"]


@in_both_browsers
def test_downloads_queue_and_each_is_of_what_was_asked_at_its_click(tab):
    tab.open(TOWNS)
    tab.hold("write")
    tab.ask_for("json")
    tab.ask_for("csv")
    tab.press_button("#one-more")
    tab.ask_for("csv")
    assert tab.locator("#progress .progress").count() == 3
    model, three, four = tab.downloads(lambda: tab.release("write"), 3)
    assert model.name == "towns-model.json"
    assert [contents(three), contents(four)] == [
        contents(*analyze(TOWNS, k).write("rows.csv")) for k in (3, 4)
    ]


def test_undo_during_a_change_undoes_only_that_change(tab):
    tab.open(TOWNS)
    tab.press_button("#one-more")
    tab.hold("answer")
    tab.click("#one-more")
    tab.press_button("#undo")
    assert (tab.portraits, tab.chips) == (portraits(TOWNS, k=4), ["Clusters: 4"])


def test_a_look_at_another_k_leaves_the_choice_automatic(tab):
    tab.open(TOWNS)
    for button in ("#one-more", "#fewer"):
        tab.press_button(button)
    assert tab.chips == []


def test_an_earlier_table_is_offered_as_it_was_left(tab):
    tab.open(TOWNS)
    tab.press_button("#one-more")
    tab.open(CUSTOMERS)
    tab.click("#another")
    tab.press_button("#recent button:text('towns.csv')")
    assert tab.portraits == portraits(TOWNS, k=4)


def test_what_was_refused_can_be_mended_as_it_was_typed(tab):
    tab.open(TOWNS)
    tab.set_options(where="food>300", size="100..")
    assert tab.is_visible("#problem") and tab.is_hidden("#answer")
    tab.click("#open-options")
    assert [tab.input_value(f"#asking [name={name}]") for name in ("where", "size")] == ["food>300", "100.."]
    tab.fill("#asking [name=size]", "equal")
    tab.press_button("#asking .primary")
    assert tab.portraits == portraits(TOWNS, where="food>300", size="equal")


def result_of(options):
    options = dict(options)
    names, clusters = options.pop("names"), analyze(CUSTOMERS, **options).clusters
    given = [f"{one.number}={names[rows]}" for one in clusters if (rows := frozenset(one.members)) in names]
    return analyze(CUSTOMERS, **options, cluster_names=given)


class Asked:
    """The oracle: what a user who did these things has asked for, kept without the page."""

    COLUMNS = ("balance", "purchases", "cash_advance")

    def __init__(self, tab, chance):
        self.tab, self.chance = tab, chance
        self.steps, self.at = [{"k": 3, "scale": "auto", "drop": (), "names": {}}], 0
        self.language, self.files = "en", []

    def edit(self, **changes):
        if (step := self.steps[self.at] | changes) != self.steps[self.at]:
            self.steps[self.at + 1 :] = [step]
            self.at += 1

    @property
    def options(self):
        return self.steps[self.at] | {"lang": self.language}

    def step_k(self):
        by = self.chance.choice([-1, 1]) if self.options["k"] > 2 else 1
        self.tab.click("#one-more" if by > 0 else "#fewer")
        self.edit(k=self.options["k"] + by)

    def scale(self):
        scale = self.chance.choice(["auto", "z", "minmax", "robust"])
        self.tab.select_option("#scale-field", "" if scale == "auto" else scale)
        self.edit(scale=scale)

    def role(self):
        column, drop = self.chance.choice(self.COLUMNS), self.options["drop"]
        place = self.tab.locator("#preview thead th").all_text_contents().index(column) - 2
        self.tab.select_option(f"#role-{place}", "measurement" if column in drop else "unused")
        self.edit(drop=tuple(one for one in drop if one != column) if column in drop else (*drop, column))

    def rename(self):
        """A name is given to a result that is on the page."""
        self.tab.answered(lambda: self.tab.release("answer"))
        self.tab.hold("answer")
        name, rows = f"name {self.chance.random():.4f}", result_of(self.options).clusters[0].members
        self.tab.click("[data-view=result]")
        self.tab.rename(name)
        self.tab.click("[data-view=table]")
        self.edit(names=self.options["names"] | {frozenset(rows): name})

    def undo(self):
        if self.at > 0:
            self.tab.click("#undo")
            self.at -= 1

    def redo(self):
        if self.at < len(self.steps) - 1:
            self.tab.click("#redo")
            self.at += 1

    def switch_language(self):
        self.tab.click("#language")
        self.language = "zh" if self.language == "en" else "en"

    def download(self):
        if self.options not in self.files:
            self.tab.ask_for("csv")
            self.files.append(self.options)

    def let_some_answers_through(self):
        """Late, and in any order."""
        picks = [self.chance.random() < 0.6 for _ in range(50)]
        self.tab.evaluate("picks => gate.release((each, at) => each.task !== 'report' && picks[at])", picks)


@in_both_browsers
@pytest.mark.parametrize("seed", range(2))
def test_random_actions_with_late_answers_end_on_what_was_asked(
    tab, browser_name, seed, nearmean, monkeypatch
):
    tab.open(CUSTOMERS)
    tab.type_k("3")
    tab.click("[data-view=table]")
    chance, arrived = random.Random(f"{browser_name} {seed}"), []
    asked = Asked(tab, chance)
    actions = [asked.step_k, asked.scale, asked.role] * 2 + [asked.undo, asked.undo, asked.redo]
    actions += [asked.switch_language, asked.download, asked.rename]
    tab.on("download", lambda download: arrived.append(download))
    tab.hold(*(tasks := ("answer", "write", "source", "scores")))
    for _ in range(25):
        chance.choice(actions)()
        if chance.random() < 0.5:
            asked.let_some_answers_through()
    asked.download()
    tab.answered(lambda: tab.release(*tasks))
    while len(arrived) < len(asked.files):
        tab.wait_for_event("download")

    expected = result_of(asked.options)
    assert tab.portraits == [one.label.render(asked.language) for one in expected.clusters]
    assert tab.command == expected.command.replace("examples/", "")
    assert tab.input_value("#k-field") == str(expected.k)
    assert {*tab.locator("#preview th.unused").all_text_contents()} & {*asked.COLUMNS} == {
        *asked.options["drop"]
    }
    assert [contents(fetched(each)) for each in arrived] == [
        contents(*result_of(options).write("rows.csv")) for options in asked.files
    ]
    monkeypatch.chdir("examples")
    assert nearmean(*shlex.split(tab.command)[1:], "-o", "out.csv").status == 0
    assert Path("out.csv").read_bytes() == contents(fetched(arrived[asked.files.index(asked.options)]))
