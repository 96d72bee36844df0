import pytest

from midrib.errors import InputError
from midrib.formats.importing.label_table import NameMatcher, read_label_table


@pytest.mark.parametrize(
    "text",
    [
        'name,label,split\na,"b, c",val',
        "\ufeffsep=;\r\n Split ;Label;NAME;;\r\nValidation;b,\u00a0c;a;;\r\n;;;;\r\n",
        "\rfile_name\tnotes\tclass\tset\ra\t\tb, c\tVAL\r",
        '"Stars" of 2026\nExported;today\n\nname;label;split\na;b, c;val.\nname;label;split',
        'File,,Class,\nname,id,label,split,target\na,7,"b, c",\uff56\uff41\uff4c',
        '```csv\nImage name,Labels,Split:\na,"b, c",validation set\n```',
        '"name", "label", "split"\n"a", "b,\nc", "valid"\n\n',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text):
    (row,) = read_label_table(text.encode())
    assert (row.cells["name"], row.label, row.split, row.target) == ("a", "b, c", "val", None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"a,cat\nb,dog", "has no header"),
        (b"name,label,Label", "two columns called label"),
        ("name,label".encode("utf-16"), "Save it as UTF-8"),
        (b"PK\x03\x04", "workbook"),
        (b'name,label\na,"b\nc,d\n', "not valid CSV"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_label_table(data)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a,big, red,val", "more cells"),
        ("a,#N/A,val", "failed formula"),
        ("a,b,train/val", "is not"),
    ],
)
def test_a_cell_that_could_be_misread_says_why(line, cause):
    (row,) = read_label_table(f"name,label,split\n{line}".encode())
    with pytest.raises(InputError, match=cause):
        _ = row.label, row.split


def test_numbers_and_gaps_read_as_pandas_and_r_write_them():
    (row,) = read_label_table(b'"","name","target","split"\n"1",123.0,1.0,NA')
    assert (NAMES.find(row.cells["name"]), row.target, row.split) == (3, 1, None)
    assert [row.target for row in read_label_table(b"name,target,label\na,NA,b\na,2e+00,b")] == [
        None,
        2,
    ]


NAMES = NameMatcher(enumerate(["cats/a", "dogs/a", "dogs/\u00e9", "000123", "v1.2", "v1"]))


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("C:\\set\\Dogs\\A.JPG", 1),
        ("e\u0301", 2),
        ("123", 3),
        ("\uff11\uff12\uff13.", 3),
        ("v1.2", 4),
        ("v1.png", 5),
    ],
)
def test_a_name_is_found_as_people_write_it(cell, found):
    assert NAMES.find(cell) == found


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("a", "2 items"),
        ("birds/\u00e9", "no item"),
        ("1,23E+11", "rounded"),
        ("v1.3", "no item"),
        ("", "no item"),
    ],
)
def test_a_name_that_is_not_one_items_says_why(cell, cause):
    with pytest.raises(InputError, match=cause):
        NAMES.find(cell)


def test_a_second_table_is_not_read_under_the_header_of_the_first():
    with pytest.raises(InputError, match="Row 4 starts a second table"):
        read_label_table(b"name,label\na,cat\n\nname,split\na,test\n")
