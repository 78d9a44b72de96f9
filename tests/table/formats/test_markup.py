import numpy as np


def test_html_named_xls(read, rows, values):
    head = "<tr><th rowspan=2>地区<th colspan=2>甲<th colspan=2>乙<tr><th>a<th>b<th>a<th>b"
    body = "".join("<tr>" + "".join(f"<td> {cell}&nbsp;</td>" for cell in row) for row in rows[1:])
    table = read(f"<html><table>{head}{body}</table>", ".xls")
    np.testing.assert_array_equal(table.values, values)
    assert table.columns == ("甲 a", "甲 b", "乙 a", "乙 b")


def test_excel_2003_xml(read):
    row = '<Row><Cell><Data>{}</Data></Cell><Cell ss:Index="3"><Data>{}</Data></Cell></Row>'.format
    table = read(f'<?xml version="1.0"?><Table>{row("a", "b")}{row(1.5, 2)}{row(3, 5)}</Table>', ".xls")
    assert (table.columns, table.values.tolist()) == (("a", "b"), [[1.5, 2], [3, 5]])
