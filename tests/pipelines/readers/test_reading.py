import bz2
import csv
import gzip
import io
import json
import lzma
import random
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from korcoref_core.errors import UsageError
from korcoref_pipelines.readers import ReadOptions, Record, Rejected, decoding, read_source

ROWS = [{"id": "1", "text": '그는 "네, 갑니다"라고\n말했다; 끝.'}, {"id": "2", "text": "비가 온다."}]
EXPECTED = [(row["id"], row["text"]) for row in ROWS]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def table(delimiter=",", rows=ROWS):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([rows[0], *(row.values() for row in rows)])
    return file.getvalue()


def parquet(rows):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), file)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_source(f"file://{tmp_path / name}", ReadOptions(**options)))

    return read


def outcomes(records):
    return [(r.id, r.text) if isinstance(r, Record) else r.number for r in records]


FORMS = {
    "plain.jsonl": LINES,
    "windows.jsonl": "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n").rstrip(),
    "joined.jsonl": LINES.replace("\n{", "\n\ufeff{"),
    "새 기사 [1].JSONL": LINES,
    "lines.json": LINES,
    "array.json": json.dumps(ROWS),
    "array.jsonl": "\ufeff" + json.dumps(ROWS, indent=2),
    "objects.json": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "numbers.jsonl": LINES.replace('"1"', "1").replace('"2"', "2.0"),
    "case.jsonl": LINES.replace('"id"', '"ID"').replace('"text"', '"Text"'),
    "a.jsonl.GZ": gzip.compress(LINES.encode()),
    "a.jsonl.bz2": bz2.compress(LINES.encode()),
    "a.jsonl.xz": lzma.compress(LINES.encode()),
    "a.jsonl.zst": pa.compress(LINES.encode(), "zstd", asbytes=True),
    "plain.csv": table(),
    "excel.CSV": "\ufeffsep=;\r\n" + table(";") + ";\r\n\r\n",
    "titled.csv": "기사 목록, 3월\n\n" + table().replace("id,text", "ID,Text "),
    "joined.csv": table(rows=ROWS[:1]) + table(rows=ROWS[1:]),
    "a.tsv": table("\t"),
    "a.parquet": parquet(ROWS),
    "bytes.parquet": parquet([{"Id": int(row["id"]), "TEXT": row["text"].encode()} for row in ROWS]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_records(read, name):
    assert outcomes(read(name, FORMS[name])) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.txt"])
def test_other_encodings_need_the_option_and_never_give_garbled_rows(read, name, encoding):
    content = {"a.json": json.dumps(ROWS, ensure_ascii=False), "a.csv": table()}.get(name, LINES)
    expected = [(name, content)] if name == "a.txt" else EXPECTED
    assert outcomes(read(name, content.encode(encoding), encoding=encoding)) == expected
    rejected = read(name, content.encode(encoding))
    assert all(isinstance(record, Rejected) for record in rejected)
    assert "--encoding" in rejected[0].reason


def test_a_text_file_keeps_its_line_breaks(read):
    assert outcomes(read("a.txt", "\ufeff가.\r\n나.")) == [("a.txt", "가.\r\n나.")]


def test_a_broken_record_is_rejected_alone(read):
    lines = [
        b"{broken",
        b'{"id": "n", "text": null}',
        b"[1]",
        b'{"text": "\xff"}',
        b'{"body": "x"}',
        b"[" * 9999,
    ]
    records = read("a.jsonl", b"\n".join([*lines, LINES.encode()]))
    assert outcomes(records) == [1, 2, 3, 4, 5, 6, *EXPECTED]
    assert records[1].id == "n" and "null" in records[1].reason
    assert "'body'" in records[4].reason and "--text-field" in records[4].reason
    array = '[{"text": }, 7, {"id": 3, "text": "가"}, {"text": "잘'
    assert outcomes(read("a.json", array)) == [1, 2, ("3", "가"), 4]
    rows = 'id,text\n1,"열린\n2,"가"\n3,쉼표, 하나\n4\n5,나\n'
    assert outcomes(read("a.csv", rows)) == [2, ("2", "가"), 4, 5, ("5", "나")]


def test_tsv_without_quoting_and_csv_of_one_column(read):
    rows = 'id\ttext\n1\t"가자"고 했다\n2\t"열린\n3\t끝\n'
    assert outcomes(read("a.tsv", rows)) == [("1", '"가자"고 했다'), ("2", '"열린'), ("3", "끝")]
    assert outcomes(read("a.csv", 'text\n가, 나\n"다\n라"\n')) == [
        ("a.csv:2", "가, 나"),
        ("a.csv:3", "다\n라"),
    ]


@pytest.mark.parametrize("name", ["plain.jsonl", "plain.csv", "a.parquet"])
@pytest.mark.parametrize("option", ["text_field", "id_field"])
def test_a_wrong_field_name_lists_those_that_exist(read, name, option):
    reason = read(name, FORMS[name], **{option: "body"})[0].reason
    assert "'id', 'text'" in reason and option.replace("_", "-") in reason


def test_a_row_that_holds_the_word_text_is_no_header(read):
    (rejected,) = read("a.csv", "id,kind,body\n1,text,가\n2,text,나\n3,image,다\n")
    assert "'id', 'kind', 'body'" in rejected.reason


def test_ids_surrogates_and_kept_columns(read, caplog):
    lines = '{"text": "가\\ud83d나", "Date": 20240301, "tags": ["가"]}\n' + '{"id": 0, "text": ""}\n' * 2
    first, second, third = read("a.jsonl", lines, keep_columns=("date", "tags", "url"))
    assert first == Record(1, "a.jsonl:1", "가\ufffd나", {"date": "20240301", "tags": '["가"]', "url": None})
    assert (second.id, third.id) == ("0", "0")
    assert "no field url" in caplog.text


@pytest.mark.parametrize(
    "name", ["a.jsonl.gz", "a.jsonl.bz2", "a.jsonl.xz", "a.jsonl.zst", "a.parquet", "a.hwp"]
)
def test_a_damaged_or_unknown_file_is_one_rejection(read, name):
    (rejected,) = read(name, b"not what its name says")
    assert "cannot read the file" in rejected.reason


@pytest.mark.parametrize("count", [5, 5000])
def test_a_cut_archive_keeps_the_records_before_the_cut(read, count):
    *records, rejected = read("a.jsonl.gz", gzip.compress(LINES.encode() * count)[:-4])
    assert len(records) == 2 * count and "the rest of the file" in rejected.reason


def test_the_format_can_be_given_and_a_missing_file_raises(read, tmp_path):
    assert outcomes(read("part-00000", LINES, input_format="json")) == EXPECTED
    with pytest.raises(FileNotFoundError):
        list(read_source(f"file://{tmp_path}/gone.jsonl", ReadOptions()))
    with pytest.raises(UsageError, match="unknown encoding"):
        ReadOptions(encoding="hangul")


WRITERS = {
    "a.jsonl": lambda rows: "\n".join(map(json.dumps, rows)),
    "a.json": json.dumps,
    "a.csv": lambda rows: table(rows=rows),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_huge_record_is_refused_without_being_held(read, name):
    rows = [ROWS[0], {"id": "huge", "text": "word, " * 3_000_000 + "\nend"}, ROWS[1]]
    packed = gzip.compress(WRITERS[name](rows).encode(), 1)
    tracemalloc.start()
    first, huge, last = read(name + ".gz", packed, max_characters=1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert outcomes([first, last]) == EXPECTED and "--max-characters" in huge.reason
    assert peak < 6_000_000


def test_the_limit_counts_characters(read):
    rows = [{"id": "1", "text": "가" * 200_000}, {"id": "2", "text": "가" * 200_001}]
    files = {name: write(rows) for name, write in WRITERS.items()} | {"a.parquet": parquet(rows)}
    for name, content in files.items():
        assert [type(r) for r in read(name, content, max_characters=200_000)] == [Record, Rejected]
    assert isinstance(read("a.txt", rows[1]["text"], max_characters=200_000)[0], Rejected)


@pytest.mark.parametrize("name", WRITERS)
def test_any_text_survives_wherever_the_pieces_are_cut(read, name, monkeypatch):
    generator = random.Random(0)
    for length in range(3, 20):
        monkeypatch.setattr(decoding, "_PIECE_LENGTH", length)
        texts = ["".join(generator.choices([*'가"\\[]{}, \n\t', "\r\n"], k=12)) for _ in range(20)]
        rows = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
        assert outcomes(read(name, WRITERS[name](rows))) == [tuple(row.values()) for row in rows]
