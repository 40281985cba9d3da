"""The one reader of tables, on tables as editors, spreadsheets, R and pandas save them."""

import contextlib
import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sweepflow.core.errors import InputError
from sweepflow.formats.bed import read_bed
from sweepflow.formats.contig_names import read_aliases
from sweepflow.formats.genetic_map import read_genetic_map
from sweepflow.formats.samples import read_samples
from sweepflow.formats.table_reader import LONGEST_LINE, has_numbers, read_table
from sweepflow.scenario.demography import read_demography

WORDS = st.text("abcXé_", min_size=1, max_size=6).filter(lambda word: word.strip("_"))
NUMBERS = st.one_of(st.integers(0, 10**9), st.floats(0, 1e6)).map(str)
TEXTS = st.one_of(WORDS, st.sampled_from(["New York", "a,b", "a;b", 'say "x"']))


@st.composite
def written(draw, header, rows):
    """The lines that Python's own csv module writes, with what people add around them."""
    delimiter = draw(st.sampled_from("\t,; "))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    padding = [""] * draw(st.integers(0, 2))
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerows(
        [*row, *padding] for row in [header, *rows] if row
    )
    lines = buffer.getvalue().splitlines(keepends=True)
    for extra in draw(st.lists(st.sampled_from(["\n", delimiter * 3 + "\n", "#remark\n"]))):
        lines.insert(draw(st.integers(0, len(lines))), extra)
    if header and draw(st.booleans()):
        lines.append(delimiter.join(header) + "\n")
    return draw(st.sampled_from([[], ["Title\n"], ["Title\n", "\n"]])) + lines


@settings(max_examples=300)
@given(st.lists(st.tuples(TEXTS, NUMBERS, NUMBERS).map(list), min_size=2), st.data())
def test_a_table_comes_back_as_it_was_written(rows, data):
    header = data.draw(st.sampled_from([[], ["name", "first", "second"]]))
    lines = data.draw(written(header, rows))
    table = read_table("table", lines, lambda cells: len(cells) == 3 and has_numbers(2)(cells))
    found = list(table.rows)
    assert (table.header, [row.cells for row in found]) == (header, rows)
    assert all(row.cells[-1] in lines[row.line - 1] for row in found)


@given(st.permutations(range(5)), st.lists(st.integers(0, 10**8), min_size=1), st.data())
def test_headed_intervals_are_the_same_in_any_order_of_columns(order, starts, data):
    rows = [["chr1", start, start + 10, 7, f"n{at}"] for at, start in enumerate(starts)]
    header, *rows = (
        [str(row[at]) for at in order] for row in [["chrom", "start", "end", "bin", "name"], *rows]
    )
    bases = read_bed("bed", data.draw(written(header, rows))).bases["chr1"]
    assert {base for start, end in bases for base in range(start, end)} == {
        start + step for start in starts for step in range(10)
    }


@given(
    st.permutations(range(4)), st.lists(st.sampled_from(["P", "New York"]), min_size=2), st.data()
)
def test_headed_samples_are_the_same_in_any_order(tmp_path_factory, order, populations, data):
    expected = {f"s{at}": population for at, population in enumerate(populations)}
    rows = [[name, population, "F", "2019"] for name, population in expected.items()]
    header, *rows = ([row[at] for at in order] for row in [["ID", "Breed", "Sex", "Year"], *rows])
    path = tmp_path_factory.getbasetemp() / "samples"
    path.write_text("".join(data.draw(written(header, rows))))
    assert read_samples(path, expected).populations == expected


@given(st.permutations(range(3)), st.sets(st.integers(1, 10**6), min_size=1), st.data())
def test_headed_histories_are_the_same_in_any_order(tmp_path_factory, order, years, data):
    years = [0, *sorted(years)]
    rows = [[str(year), str(1000 + at), "5"] for at, year in enumerate(years)]
    header, *rows = ([row[at] for at in order] for row in [["years", "Ne", "Ne_lower"], *rows])
    path = tmp_path_factory.getbasetemp() / "history"
    path.write_text("".join(data.draw(written(header, rows))))
    epochs = read_demography(str(path), generation_time=4).epochs
    assert [(4 * each.generations_ago, each.size) for each in epochs] == [
        (year, 1000 + at) for at, year in enumerate(years)
    ]


CELLS = 's1 s2 chr1 pop sample start end pos cM rate years Ne 0 1 5 900 0.5 1,5 1e400 -1 NA " # .'


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(["", *CELLS.split()]), max_size=6), max_size=6),
    st.sampled_from("\t,; "),
)
def test_any_table_is_read_to_sound_values_or_refused(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_text(text := "\n".join(map(delimiter.join, rows)))
    with contextlib.suppress(InputError):
        assert all(read_samples(path, ["s1", "s2"]).populations.values())
    with contextlib.suppress(InputError):
        assert any(read_aliases(path).values())
    with contextlib.suppress(InputError):
        assert all(
            (np.diff(each) > 0).all() for each in read_bed(path, text.split("\n")).bases.values()
        )
    with contextlib.suppress(InputError):
        for points in read_genetic_map(path).points.values():
            assert np.isfinite(points).all() and (np.diff(points, axis=0) >= 0).all()
    with contextlib.suppress(InputError):
        assert read_demography(str(path)).epochs[0].generations_ago == 0


def test_rows_beyond_the_sample_are_read_and_may_have_other_delimiters():
    lines = [f"1\t{at}\t{at + 1}\n" for at in range(0, 5000, 2)] + ["1 7000 7001\n"]
    assert len(read_bed("bed", lines).bases["1"]) == 2501


@pytest.mark.parametrize("first", ["1\t5", "1\tNA\t9", "1\t0\tend", "#N/A\t#N/A\t9"])
def test_a_faulty_first_row_is_not_taken_for_a_title(first):
    with pytest.raises(InputError, match="bed, line 1"):
        read_bed("bed", [first, "1\t20\t30"])


def test_a_spreadsheets_total_and_line_breaks_within_cells():
    lines = ["chrom,note,start,end\n", '1,"two\n', "\n", 'lines",0,5\n', "Total,,0,5\n"]
    assert {at: each.tolist() for at, each in read_bed("bed", lines).bases.items()} == {
        "1": [[0, 5]]
    }


def test_a_quote_that_is_never_closed_is_text():
    lines = ['1\t0\t5\t"a\n', "1\t7\t9\tb\n", '1\t11\t12\t"c\n']
    rows = read_table("bed", lines, has_numbers(2)).rows
    assert [row.cells[3] for row in rows] == ['"a', "b", '"c']


def test_a_line_past_the_limit_is_refused():
    with pytest.raises(InputError, match="line 2: it is over 100,000 characters"):
        read_bed("bed", ["1\t0\t5", "x" * (LONGEST_LINE + 1)])
