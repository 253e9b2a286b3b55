from datetime import date

import pytest

from papersearch.errors import InputError
from tests.indexer.readers.samples import workbook


@pytest.mark.parametrize(
    "header",
    [
        " Paper_Title ,AUTHOR(S),Publication Year",
        "论文题目,作者,年份",
        "Title-题名,Author-作者,PubTime-发表时间",
        "Title (English),Creators,Date",
        "TI,AU,PY",
        "Name,Authors,Year",
    ],
)
def test_column_names(read, header):
    record = read(f"Reading list,,\nby the group\n\n{header}\nDrift,Tavi Orm,2020\n,,\n").only
    assert (record.title, record.authors, record.year) == ("Drift", ("Tavi Orm",), 2020)


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Orm T.N.; van der Ekk P.-J.", ["T.N. Orm", "P.-J. van der Ekk"]),
        ("Orm T.N., Brisk N.", ["T.N. Orm", "N. Brisk"]),
        ("Orm TN, Brisk N", ["T.N. Orm", "N. Brisk"]),
        ("Ruolan QI, Lan WU", ["Ruolan QI", "Lan WU"]),
        ("Orm, Tavi (5512345678); Brisk, Nela (5512345679)", ["Tavi Orm", "Nela Brisk"]),
        ("Orm, Tavi", ["Tavi Orm"]),
        ("Orm, Tavi and Brisk, Nela", ["Tavi Orm", "Nela Brisk"]),
        ("Orm, T., Brisk, N., & Dovrell, P.", ["T. Orm", "N. Brisk", "P. Dovrell"]),
        ("Tavi Orm, Nela Brisk", ["Tavi Orm", "Nela Brisk"]),
        ("Tavi Orm, Jr.; Toy and Game Lab", ["Tavi Orm, Jr.", "Toy and Game Lab"]),
        ("Bin Orm, Nela Das", ["Bin Orm", "Nela Das"]),
        ("van der Ekk, Pia", ["Pia van der Ekk"]),
        ("Tavi Orm\nNela Brisk", ["Tavi Orm", "Nela Brisk"]),
        ("['Tavi Orm', 'Ren&eacute; Brisk']", ["Tavi Orm", "René Brisk"]),
        ("周岚/娄星", ["周岚", "娄星"]),
        ("周岚,娄星", ["周岚", "娄星"]),
        ("[No author name available]", []),
    ],
)
def test_authors(read, cell, names):
    assert list(read(f'title,authors\nA,"{cell}"\n').only.authors) == names


@pytest.mark.parametrize("mark", [" 等", "; 等", "等人", " et al.", "; et al.", " and others"])
@pytest.mark.parametrize("names", ["A One; B Two", "A One, B Two"])
def test_cut_lists(read, names, mark):
    record = read(f'title,authors\nA,"{names}{mark}"\n').only
    assert (record.authors, record.authors_truncated) == (("A One", "B Two"), True)


def test_our_own_columns(read):
    result = read(
        "id,heading,title,authors,authors_truncated,abstract,area,subarea,keywords\n"
        'p1,We fold,,Tavi Orm; Nela Brisk,true,\'-5 is cold.,Theory,Bandits,"a, b; c"\n'
        "p2,=1+1,'=1+1,Tavi Orm,false,,,,\n"
    )
    first, second = result.records
    assert (first.title, first.abstract, first.authors_truncated) == (None, "-5 is cold.", True)
    assert (first.area_path, first.keywords) == ("Theory · Bandits", ("a, b", "c"))
    assert (second.title, second.authors_truncated) == ("=1+1", False)


def test_columns_can_be_named(read):
    table = "Work,Who,Title\nDrift,Tavi Orm,Dr\n"
    record = read(table, title="work", authors="Who").only
    assert (record.title, record.authors) == ("Drift", ("Tavi Orm",))
    assert "“Whom”" in read(table, authors="Whom").notes[0]
    assert "--column 'authors=Who'" in read(table).notes[0]


def test_numbered_columns_are_one_list(read):
    record = read("Title,Author 1,Author 2,Author 3\nA,Tavi Orm,Nela Brisk,\n").only
    assert record.authors == ("Tavi Orm", "Nela Brisk")


@pytest.mark.parametrize("row", ['"B,2020', "B, and more,2020", '"B"x"y,2020', ",2020", "B"])
def test_a_broken_row_spares_its_neighbours(read, row):
    result = read(f'title,year\nA,2019\n{row}\nC,2021\n"D",2022\n')
    assert result.titles == ["A", "C", "D"]
    assert [problem.line for problem in result.problems] == [3]


def test_repeated_headers_totals_and_unescaped_quotes(read):
    result = read('title\tyear\n"Slow" drift\t2019\nyear\ttitle\n9999\tB\nTotal\t2\n')
    assert [(r.title, r.year) for r in result.records] == [('"Slow" drift', 2019), ("B", None)]
    assert not result.problems


def test_a_single_column(read):
    assert read("Title\nDrift, slowly\nLaundry\n").titles == ["Drift, slowly", "Laundry"]


def test_markdown_tables(read):
    table = "| **Paper** | Authors |\n|:--|--|\n| [A \\| B](https://example.org/a) | Tavi Orm |\n"
    result = read(f"# List\n\n{table}\nSome prose.\n\n{table}")
    assert [(r.title, r.url) for r in result.records] == [("A | B", "https://example.org/a")] * 2


def test_every_sheet_of_a_workbook(read):
    result = read(
        workbook(
            [["Read me"]],
            [["List"], [], ["题名", "发表时间"], ["A", date(2020, 3, 1)], [None, 2021]],
            [["Year", "Title"], [2022.0, 1984]],
        )
    )
    assert [(r.title, r.year) for r in result.records] == [("A", 2020), ("1984", 2022)]
    assert [(p.unit, p.line) for p in result.problems] == [("sheet “S2”, row", 5)]
    assert "“S1”" in result.notes[0]


def test_a_workbook_with_unknown_columns(read):
    with pytest.raises(InputError, match=r"“Work”.*--column"):
        read(workbook([["Work", "Who"], ["A", "Tavi Orm"]]))
