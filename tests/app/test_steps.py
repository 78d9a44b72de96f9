"""Each step of the job, in a real browser on the real server."""

import shlex
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from app.tabs import CUSTOMERS, TOWNS, contents, in_both_browsers, portraits

from nearmean import analyze


@in_both_browsers
def test_a_dropped_file_gets_the_answer_and_then_the_whole_report(tab):
    carried = tab.evaluate_handle(
        "text => { const to = new DataTransfer(); to.items.add(new File([text], 'towns.csv')); return to }",
        Path(TOWNS).read_text(),
    )
    tab.answered(lambda: tab.dispatch_event(".dropzone", "drop", {"dataTransfer": carried}))
    assert str(analyze(TOWNS).headline) in tab.inner_text("#answer")
    assert tab.portraits == portraits(TOWNS)
    tab.whole_report()
    tab.fill("#search", "ashby")
    assert tab.inner_text("#found") == "Showing 1 of 1"
    assert tab.inner_text("#reproduce code") == tab.command == "nearmean towns.csv --lang en"


def test_pasted_cells_are_a_table_that_can_be_saved(tab):
    cells = Path(TOWNS).read_text().replace(",", "\t")
    tab.evaluate("text => navigator.clipboard.writeText(text)", cells)
    tab.answered(lambda: tab.keyboard.press("ControlOrMeta+V"))
    assert tab.portraits == portraits(TOWNS)
    tab.click("#open-downloads")
    assert tab.download("#source").read_text() == cells


def test_a_file_given_to_the_command_is_open_in_its_language(started, new_tab):
    with started(TOWNS, "--no-browser", "--lang", "zh") as other:
        tab = new_tab(other.address)
        tab.settle()
        assert tab.portraits == portraits(TOWNS, lang="zh")
        tab.press_button("#language")
        assert (tab.portraits, tab.inner_text("#open-downloads")) == (portraits(TOWNS), "Download")
        tab.close()


def test_what_was_left_out_is_grey_with_its_reason_and_the_sheet_and_header_can_be_changed(tab):
    header, *rows = [line.split(",") for line in Path(TOWNS).read_text().splitlines()[1:]]
    rows = [[name, *map(int, values)] for name, *values in rows]
    book = openpyxl.Workbook()
    total = ["Total", *np.sum([row[1:] for row in rows], axis=0).tolist(), 7]
    for row in [["Spending"], [*header, "wave"], *([*row, 7] for row in rows), total]:
        book.active.append(row)
    small = book.create_sheet("Small")
    for row in [["a", "b", "c"], ["town", "x", "y"], *(row[:3] for row in rows[:9])]:
        small.append(row)
    book.save("book.xlsx")
    tab.open("book.xlsx")
    tab.click("[data-view=table]")
    assert tab.locator("#preview th.unused").all_inner_texts() == ["wave"]
    assert tab.inner_text("#preview thead .unused small") == "Left out as constant: wave."
    assert tab.inner_text("#preview tr.unused").split()[:2] == ["27", "Total"]
    assert "Left out as a total" in tab.inner_text("#preview .why")
    tab.select("#sheet-field", "Small")
    tab.select("#header-field", "2")
    assert tab.locator("#preview thead th.measurement").all_inner_texts() == ["x", "y"]
    assert tab.command == "nearmean book.xlsx --lang en --sheet Small --header 2"


def test_numeric_codes_can_be_a_category_and_a_measurement_again(tab, tmp_path):
    (path := tmp_path / "codes.csv").write_text(
        "x,y,zone\n" + "".join(f"{i % 7}.5,{i * i % 11}.5,{i % 3}\n" for i in range(30))
    )
    tab.open(path)
    tab.click("[data-view=table]")
    for role in ("category", "measurement"):
        tab.set_role("zone", role)
        assert tab.inner_text(f"#preview th.{role}:text-is('zone')")


@in_both_browsers
def test_each_role_can_be_given_and_taken_back(tab):
    tab.press_button("#examples [value='customers.csv']")
    tab.click("[data-view=table]")
    used = ["balance", "purchases", "cash_advance"]
    for column, role, options in [
        ("credit_limit", "unused", {"drop": "credit_limit"}),
        ("purchases_per_month", "weight", {"drop": "credit_limit", "weight": "purchases_per_month"}),
        ("purchases_per_month", "unused", {"columns": used}),
        ("channel", "category", {"columns": [*used, "channel"]}),
        ("channel", "label", {"columns": used, "label": "channel"}),
        ("credit_limit", "measurement", {"columns": [*used, "credit_limit"]}),
        ("balance", "name", {"columns": [*used[1:], "credit_limit"], "name": "balance"}),
    ]:
        tab.set_role(column, role)
        assert tab.inner_text(f"#preview th.{role}:text-is('{column}')")
        assert str(analyze(CUSTOMERS, **options).headline) in tab.text_content("#answer")


def test_a_column_of_positions_is_one_measurement(tab, csv):
    rows = [
        [f"p{row}x", f'"{30.5 + row % 2 + row / 97:.4f},{114.2 + row / 89:.4f}"', row % 5 / 2]
        for row in range(12)
    ]
    tab.open(csv(rows, "name,GPS,load"))
    assert tab.locator("#preview th.measurement").all_text_contents() == ["GPS", "load"]


def test_a_table_past_the_memory_budget_is_streamed(tab, csv):
    rows = np.random.default_rng(0).random((100_000, 4)).round(4) + np.arange(100_000)[:, None] % 2 * 5
    tab.open(path := csv(rows.tolist(), "a,b,c,d"))
    tab.set_options(memory="1MB")
    streamed = analyze(path, memory="1MB")
    assert streamed.table.is_sample and str(streamed.headline) in tab.inner_text("#answer")
    assert tab.command.endswith("--memory 1MB")


def test_quick_clicks_add_up_and_make_no_refusal(tab):
    tab.open(TOWNS)
    tab.evaluate("for (const _ of 'abcd') document.getElementById('one-more').click()")
    tab.wait_for_selector("#what-changed")
    tab.whole_report()
    assert tab.portraits == portraits(TOWNS, k=analyze(TOWNS).k + 4) and tab.is_hidden("#problem")


@in_both_browsers
def test_alternatives_show_what_changed_and_can_be_undone(tab):
    tab.open(TOWNS)
    first, k = tab.portraits, len(tab.portraits)
    tab.press_button("#one-more")
    assert tab.portraits == portraits(TOWNS, k=k + 1)
    old, new = analyze(TOWNS).numbers, analyze(TOWNS, k + 1).numbers
    for number in range(1, k + 1):
        went = list(zip(*np.unique(new[old == number], return_counts=True), strict=True))
        parts = ", ".join(f"{rows} in cluster {to}" for to, rows in went)
        is_told = f"The earlier cluster {number} → {parts}\n" in tab.inner_text("#what-changed")
        assert is_told == (not np.array_equal(old == number, new == went[0][0]))
    tab.select("#scale-field", "share")
    tab.set_options(where="food>360\nhousing>0", size="equal")
    asked = {"k": k + 1, "scale": "share", "where": ["food>360", "housing>0"], "size": "equal"}
    assert tab.portraits == portraits(TOWNS, **asked)
    assert tab.command == analyze(TOWNS, lang="en", **asked).command.replace("examples/", "")
    for _ in range(3):
        tab.press_button("#undo")
    assert (tab.portraits, tab.is_hidden("#what-changed")) == (first, True)
    tab.press_button("#redo")
    assert len(tab.portraits) == k + 1


def test_a_notes_advice_is_taken_with_a_click(tab):
    tab.open(CUSTOMERS)
    tab.select("#scale-field", "z")
    tab.press_button(".advice:text('Scale: Logarithms')")
    assert tab.command == "nearmean customers.csv --scale log --lang en"


@in_both_browsers
def test_groups_are_shown_side_by_side_and_one_at_a_time(tab):
    tab.open(CUSTOMERS)
    tab.set_options(by="channel")
    grouped = analyze(CUSTOMERS, by="channel")
    assert str(grouped.findings[0]) in tab.inner_text("#answer")
    tab.select("#group-field", "online")
    assert tab.portraits == [str(cluster.label) for cluster in grouped.groups["online"].clusters]
    tab.click("#open-downloads")
    assert contents(tab.download("#kinds [value=csv]")) == contents(*grouped.write("by.csv"))


@in_both_browsers
def test_downloads_equal_what_the_shown_command_writes(tab, nearmean, monkeypatch):
    tab.open(TOWNS)
    tab.press_button("#fewer")
    tab.click("#rename")
    tab.locator("#renaming input").first.fill("Rich, by far")
    tab.press_button("#asking .primary")
    assert tab.portraits[0].endswith("Rich, by far")
    tab.press_button("#language")
    downloads = {}
    for kind in ("docx", "xlsx", "html", "csv", "json", "zip"):
        tab.click("#open-downloads")
        downloads[kind] = contents(tab.download(f"#kinds [value={kind}]"))
    monkeypatch.chdir("examples")
    words = shlex.split(tab.command)[1:]
    for output in ("out.docx", "out.xlsx", "out.html", "out.csv", "figures/"):
        assert nearmean(*words, "-o", output, "--save", "out.json").status == 0
    assert downloads.pop("zip") == {path.name: path.read_bytes() for path in Path("figures").iterdir()}
    assert [kind for kind in downloads if downloads[kind] != contents(f"out.{kind}")] == []


@in_both_browsers
def test_new_rows_are_assigned_by_the_present_result_or_a_saved_model(tab, new_tab, nearmean, monkeypatch):
    result, new_rows = analyze(CUSTOMERS, lang="en"), "examples/new_customers.csv"
    result.save("examples/my model.json")
    numbers = list(map(str, result.model.predict(new_rows).numbers))
    tab.open(CUSTOMERS)
    tab.click("[data-view=assign]")
    other = new_tab()
    other.click("#have-model")
    other.choose("#choose-model", "examples/my model.json")
    for each in (tab, other):
        each.choose("#choose-rows", new_rows)
        each.wait_for_selector("#assigned table")
        assert each.locator("#assigned td:nth-child(2)").all_inner_texts() == numbers
    other.reload()
    downloaded = contents(other.download("#assigned [value=csv]"))
    monkeypatch.chdir("examples")
    assert nearmean(*shlex.split(other.inner_text("#assigned code"))[1:], "-o", "out.csv").status == 0
    assert downloaded == contents("out.csv")


def test_a_bad_file_gets_the_commands_message_and_the_result_is_a_click_away(tab, nearmean):
    tab.open(TOWNS)
    Path("broken.xlsx").write_bytes(b"PK\x03\x04 cut off")
    tab.open("broken.xlsx")
    assert nearmean("broken.xlsx").err.strip().endswith(tab.inner_text("#problem [role=alert] p"))
    tab.press_button("#leave-problem")
    assert tab.portraits == portraits(TOWNS) and tab.is_visible("#answer")


def test_a_refusal_offers_the_option_that_mends_it(tab):
    with zipfile.ZipFile("both.zip", "w") as archive:
        archive.write(TOWNS, "towns.csv"), archive.write(CUSTOMERS, "customers.csv")
    tab.open("both.zip")
    tab.wait_for_selector("#sheet-field")
    tab.click("#problem .advice")
    tab.select_option("#asking [name=sheet]", "towns.csv")
    tab.press_button("#asking .primary")
    assert tab.portraits == portraits(TOWNS)


def test_names_stay_text(tab, csv):
    markup = "<img src=x onerror=alert(1)><b id=planted>"
    rows = [[f"{markup}{row}", row % 2 * 9 + row / 7, row % 2 * 9 + row % 3 / 2] for row in range(12)]
    tab.open(csv(rows, f"name,{markup},</script>y", "&lt;b&gt;.csv"))
    tab.press_button("#one-more")
    tab.whole_report()
    assert markup in tab.inner_text(".portrait") and markup in tab.text_content("#preview")
    assert tab.inner_text("#file-name") == "&lt;b&gt;.csv"
    assert tab.locator("#planted").count() == 0


def test_long_work_shows_progress_outlives_a_reload_and_can_be_cancelled(tab, csv):
    tab.open(csv(np.random.default_rng(0).random((400, 4)).round(4).tolist(), "a,b,c,d"))
    tab.press_button("#one-more")
    earlier = tab.portraits
    tab.click("#open-options")
    tab.click("#asking summary")
    tab.fill("#asking [name=n_init]", "10000000")
    tab.click("#asking .primary")
    tab.wait_for_selector("#progress progress")
    tab.reload()
    tab.press_button("#answering button")
    assert tab.portraits == earlier and "--n-init" not in tab.command


@in_both_browsers
def test_two_tabs_keep_their_own_work_through_a_reload(tab, new_tab):
    other = new_tab()
    tab.open(TOWNS)
    other.open(CUSTOMERS)
    tab.press_button("#one-more")
    for each, expected in [(tab, tab.portraits), (other, portraits(CUSTOMERS))]:
        each.reload()
        each.wait_for_selector(".portrait")
        assert each.portraits == expected
    tab.press_button("#undo")
    assert tab.portraits == portraits(TOWNS)


def test_the_keyboard_is_enough(tab):
    def reach(selector, key="Tab"):
        for _ in range(80):
            if tab.locator(f"{selector}:focus").count():
                return
            tab.keyboard.press(key)
        pytest.fail(f"Tab never reaches {selector}")

    def press(key):
        tab.answered(lambda: tab.keyboard.press(key))

    reach("#examples button")
    press("Enter")
    tab.keyboard.press("ArrowRight")
    reach("#one-more")
    press("Enter")
    press("Space")
    reach("#role-1")
    press("End")
    assert tab.locator("#role-1:focus").input_value() == "unused"
    reach("#open-downloads", "Shift+Tab")
    tab.keyboard.press("Enter")
    with tab.expect_download() as download:
        tab.keyboard.press("Enter")
    assert download.value.suggested_filename == "towns-clusters.docx"
    assert tab.command == f"nearmean towns.csv -k {analyze(TOWNS).k + 2} --lang en --drop food"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_screen_fits_a_narrow_window(tab, language):
    def check():
        boxes = "[document.documentElement, ...document.querySelectorAll('dialog[open]')]"
        assert tab.evaluate(f"{boxes}.every(each => each.scrollWidth <= each.clientWidth)")

    tab.set_viewport_size({"width": 360, "height": 700})
    if language == "zh":
        tab.click("#language")
    check()
    tab.open(CUSTOMERS)
    tab.whole_report()
    tab.click("#choices summary")
    dialogs = "#rename", "#open-filter", "#open-options", "#open-downloads"
    for button in (*dialogs, "[data-view=table]", "[data-view=assign]"):
        check()
        tab.keyboard.press("Escape")
        tab.click(button)
    check()


@pytest.mark.parametrize(
    ("answer", "option"), [("Cluster it", "--keep code_no"), ("Leave it out", "--drop code_no")]
)
def test_a_doubt_is_a_question_that_either_answer_settles(tab, answer, option):
    rng = np.random.default_rng(0)
    values = np.c_[rng.choice(9000, 40, replace=False), rng.uniform(10, 90, (40, 2))]
    np.savetxt("coded.csv", values, "%g", ",", header="code_no,a,b", comments="")
    tab.open("coded.csv")
    assert "Column code_no was left out" in tab.inner_text("#questions")
    tab.press_button(f"#questions button:text('{answer}')")
    assert tab.locator("#questions p, #doubts").count() == 0
    assert option in tab.command
