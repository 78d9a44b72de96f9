"""No refusal and no kind of result is a dead end."""

from pathlib import Path

import openpyxl
import pytest
from app.tabs import CUSTOMERS, TOWNS, in_both_browsers, portraits

from nearmean import analyze, load_model


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


@pytest.fixture
def towns():
    header, *rows = [line.split(",") for line in Path(TOWNS).read_text().splitlines()[1:]]
    return [header, *([name, *map(int, values)] for name, *values in rows)]


@in_both_browsers
def test_a_sheet_that_fails_is_shown_with_the_menu_of_sheets(tab, towns):
    tab.open(
        workbook(Data=towns, Notes=[["topic", "remark"], ["a", "first"], ["b", "second"], ["c", "third"]])
    )
    tab.click("[data-view=table]")
    tab.select("#sheet-field", "Notes")
    tab.wait_for_selector("#preview td:text-is('second')")
    assert tab.is_visible("#problem") and tab.input_value("#sheet-field") == "Notes"
    tab.select("#sheet-field", "Data")
    assert tab.portraits == portraits(TOWNS) and tab.is_hidden("#problem")


def test_a_table_of_categories_is_shown_and_its_columns_can_be_taken(tab, csv):
    rows = [[["red", "blue"][row % 2], ["oak", "elm", "ash"][row % 3]] for row in range(30)]
    tab.open(path := csv(rows, "paint,wood"))
    assert tab.is_visible("#problem")
    for column in ("paint", "wood"):
        tab.set_role(column, "category")
        tab.click("[data-view=table]")
    assert tab.portraits == portraits(path, keep=["paint", "wood"])


def test_new_rows_in_a_workbook_wait_for_their_sheet(tab, towns):
    tab.open(path := workbook(Old=towns, New=towns[:4]))
    tab.click("[data-view=assign]")
    tab.choose("#choose-rows", path)
    tab.wait_for_selector("#which-sheet")
    assert tab.inner_text("#assigned") == ""
    tab.press_button("#which-sheet button:text('New')")
    assert tab.locator("#assigned tbody tr").count() == 3 and "--sheet New" in tab.inner_text(
        "#assigned code"
    )


def test_new_rows_say_that_size_bounds_do_not_hold_for_them(tab):
    tab.open(TOWNS)
    tab.set_options(size="equal")
    tab.click("[data-view=assign]")
    assert "new rows are not" in tab.inner_text("#model-notes")


def test_groups_can_be_renamed_and_one_of_them_gives_a_model(tab, panel):
    tab.open(panel)
    tab.select("#by-field", "year")
    tab.answered(lambda: tab.rename("Dear"))
    assert '--cluster-names "1=Dear"' in tab.command and "Dear" in tab.inner_text("#groups")
    assert tab.locator("#kinds [value=json]").count() == 0
    tab.click("[data-view=assign]")
    assert tab.is_hidden("#choose-rows")
    tab.press_button("#model-notes button:text('year = 2020')")
    tab.choose("#choose-rows", panel)
    tab.wait_for_selector("#assigned table")
    numbers = analyze(panel, where="year=2020").model.predict(panel).numbers
    assert tab.locator("#assigned td:nth-child(2)").all_inner_texts() == list(map(str, numbers))


def test_a_model_that_is_opened_as_a_table_is_taken_for_a_model(tab):
    analyze(TOWNS).save("saved.json")
    tab.choose("#choose", "saved.json")
    tab.choose("#choose-rows", TOWNS)
    tab.wait_for_selector("#assigned table")
    assert tab.inner_text("#model-name") == "saved.json"
    numbers = load_model("saved.json").predict(TOWNS).numbers
    assert tab.locator("#assigned td:nth-child(2)").all_inner_texts() == list(map(str, numbers))


def test_a_filter_on_one_year_gives_way_to_each_year_or_is_blamed(tab, panel):
    tab.open(panel)
    tab.set_options(where="year=2020")
    tab.select("#by-field", "year")
    assert tab.chips == ["Analyse each value of: year"]
    tab.set_options(where="year=2020")
    assert "The filter year=2020 leaves one value" in tab.inner_text("#problem")


def test_name_and_back_gives_the_rows_their_names_again(tab):
    tab.open(TOWNS)
    members = tab.inner_text(".portrait")
    tab.click("[data-view=table]")
    tab.set_role("food", "name")
    tab.set_role("food", "measurement")
    tab.click("[data-view=result]")
    assert (tab.inner_text(".portrait"), tab.chips) == (members, [])


def test_a_spread_table_offers_no_other_name(tab, csv, towns):
    rows = [
        [row[0], what, value] for row in towns[1:] for what, value in zip(towns[0][1:], row[1:], strict=True)
    ]
    tab.open(csv(rows, "town,indicator,value"))
    assert "Spread 120 rows into 24" in tab.inner_text("#facts")
    assert tab.locator("#preview option[value=name]").count() == 1
    assert tab.role("town").locator("option").all_text_contents() == ["Name"]


def test_arrow_keys_pass_an_entry_that_fails_and_leaving_its_message_keeps_the_focus(tab):
    tab.open(TOWNS)
    tab.focus("#scale-field")
    tab.answered(lambda: tab.keyboard.press("End"))
    assert tab.input_value("#scale-field:focus") == "km" and tab.is_visible("#problem")
    tab.answered(lambda: tab.keyboard.press("ArrowUp"))
    assert tab.input_value("#scale-field:focus") != "km" and tab.is_hidden("#problem")
    tab.answered(lambda: tab.keyboard.press("End"))
    tab.focus("#leave-problem")
    tab.answered(lambda: tab.keyboard.press("Enter"))
    assert tab.input_value("#scale-field:focus") != "km" and tab.is_hidden("#problem")


@in_both_browsers
def test_a_refusals_advice_is_a_button_and_follows_the_language(tab):
    Path("marks.csv").write_text(
        "a;b\n" + "".join(f"{row % 4 + 1},{row}25;{row % 3 + 1}.{row}75\n" for row in range(1, 9))
    )
    tab.open("marks.csv")
    assert "--" not in tab.inner_text("#problem")
    tab.wait_for_selector("#preview td:text-is('2,125')")
    tab.press_button("#language")
    assert "无法分析" in tab.inner_text("#problem")
    tab.press_button("#problem .advice:text('小数点：逗号')")
    assert tab.chips == ["小数点：逗号（1,5）"]


@in_both_browsers
def test_a_filter_is_picked_from_a_columns_values(tab):
    tab.open(CUSTOMERS)
    tab.wait_for_selector("#by-field")
    tab.click("#open-filter")
    tab.select_option("#filter-column", "channel")
    tab.check("#filter-values [value=online]")
    tab.press_button("#asking .primary")
    tab.click("#open-filter")
    tab.select_option("#filter-column", "balance")
    tab.locator("#filter-values input").first.fill("100")
    tab.press_button("#asking .primary")
    assert tab.portraits == portraits(CUSTOMERS, where=["channel=online", "balance>=100"])
    tab.click(".chip[data-option=where] button")
    assert tab.locator("#filter-values :checked").get_attribute("value") == "online"


def test_values_with_commas_can_be_picked(tab, csv):
    places = ['"Bath, UK"', '"Ely, UK"', '"Rye, NY"', ""]
    tab.open(
        csv([[places[row % 4], row % 7 + row / 50, row * row % 11 + 0.5] for row in range(48)], "place,x,y")
    )
    tab.wait_for_selector("#by-field")
    tab.click("#open-filter")
    for place in ("Bath, UK", "Ely, UK"):
        tab.check(f"#filter-values [value='{place}']")
    tab.press_button("#asking .primary")
    assert "Used the 24 of 48 rows" in tab.inner_text("#facts")
