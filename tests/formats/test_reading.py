import json
from dataclasses import replace

import pytest
from hypothesis import given

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.formats.leaderboard import leaderboard_rows
from dynapro_allennlp.formats.reading import read_procedures, stream_procedures
from dynapro_allennlp.formats.records import from_record
from tests.helpers import grid, grids, values

STEPS = ["Ice melts in the cup.", 'The "water" is poured into a sink.']
EXPECTED = grid({"ice": "cup,-,-", "water; liquid": "-,cup,sink"}, STEPS, "7")
PROPARA = {
    "para_id": 7,
    "sentence_texts": STEPS,
    "participants": ["ice", "water; liquid"],
    "states": [["cup", "-", "-"], ["-", "cup", "sink"]],
}
GRID = f"""7\tSID\tPARTICIPANTS\tice\twater; liquid
7\t\tPROMPT: How does ice melt?\t-=====\t-=====
7\tstate1\t\tcup\t-
7\tevent1\t{STEPS[0]}
7\tstate2\t\t-\tcup
7\tevent2\t{STEPS[1]}
7\tstate3\t\t-\tsink
"""
ANSWERS = """7\t2\tice\tNONE\t-\t-
7\t1\tice\tDESTROY\tcup\t-
7\t1\twater; liquid\tCREATE\t-\tcup
7\t2\twater; liquid\tMOVE\tcup\tsink
"""
SENTENCES = f"7\t1\t{STEPS[0]}\n7\t2\t{STEPS[1]}\n"
FILES = {"ours": json_line(EXPECTED), "propara": json.dumps(PROPARA) + "\n", "grid": GRID, "answers": ANSWERS}


def as_csv(text, separator):
    rows = (line.split("\t") for line in text.splitlines())
    quoted = (['"' + cell.replace('"', '""') + '"' for cell in row + [""] * (7 - len(row))] for row in rows)
    return "".join(separator.join(row) + "\n" for row in quoted)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "sentences.tsv").write_text(SENTENCES)
        path = tmp_path / "answers.tsv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [replace(procedure, topic=None) for procedure in read_procedures(path)]

    return read


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda t: "\ufeff" + t,
        lambda t: t.replace("\n", "\r\n"),
        lambda t: "\n" + t.replace("\n", "\n \n"),
        str.strip,
    ],
    ids=["clean", "bom", "crlf", "blank-lines", "no-final-newline"],
)
def test_every_format_gives_the_same_procedure(read, name, saved):
    assert read(saved(FILES[name])) == [EXPECTED]


@pytest.mark.parametrize("text", [GRID, ANSWERS], ids=["grid", "answers"])
@pytest.mark.parametrize("separator", "\t,;")
def test_tables_survive_a_spreadsheet(read, text, separator):
    assert read(as_csv("My data\n\n" + text, separator)) == [EXPECTED]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([PROPARA]),
        ANSWERS.replace("\t1\t", "\t1.0\t"),
        json.dumps([PROPARA], indent=2),
        json.dumps(PROPARA, indent=2),
        "id\tstep\tentity\taction\tbefore\tafter\n" + ANSWERS.lower(),
    ],
)
def test_arrays_headers_and_lower_case(read, text):
    assert read(text) == [EXPECTED]


def test_a_grid_keeps_its_prompt_and_a_folder_stands_for_its_answers(tmp_path):
    for name, text in {"grid.tsv": GRID, "answers.tsv": ANSWERS, "sentences.tsv": SENTENCES}.items():
        (tmp_path / name).write_text(text)
    assert read_procedures(tmp_path / "grid.tsv")[0].topic == "How does ice melt?"
    assert read_procedures(tmp_path) == [EXPECTED]


def record(**changes):
    return FILES["propara"] + "\n" + json.dumps(PROPARA | changes)


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("", None, "empty"),
        ("\n \n", None, "empty"),
        ("[]", None, "empty"),
        ("Just some prose.", 1, "no format"),
        (SENTENCES, 1, "no entities"),
        (GRID.encode("utf-16"), 1, "UTF-8"),
        (FILES["propara"].encode() + b'{"steps": ["caf\xe9"]}', 2, "UTF-8"),
        (FILES["propara"] + '{"id": 1,', 2, "not valid JSON"),
        ("[" * 100_000, 1, "nested"),
        (record(sentence_texts="One step."), 3, "'One step.'"),
        (record(sentence_texts=[]), 3, "no steps"),
        (record(sentence_texts=["\ud800", "b"]), 3, "surrogate"),
        (record(sentence_texts=None, text="Stir. " * 100_000), 3, "over 500,000"),
        (record(participants=["e"] * 2001, states=None), 3, "2,001 entities"),
        (record(participants=None, states=None, entity="ice"), 3, 'no "entities"'),
        (record(participants=["ice", " ; "]), 3, "blank entity"),
        (record(states=[["cup", "-", "-"]]), 3, "1 rows for 2 entities"),
        (record(states=[["cup", "-"], ["-", "cup", "sink"]]), 3, "2 steps but 2 states for 'ice'"),
        (record(states=[["cup", "", "-"], ["-", "cup", "sink"]]), 3, "blank state"),
        (record(timelines=[{"entity": "steam", "states": ["-", "-", "-"]}]), 3, "'steam'"),
        (record(timelines=[{"entity": "ice", "attribute": " ", "states": ["?"] * 3}]), 3, 'blank "attribute"'),
        (ANSWERS.replace("7\t1\tice", "7\t1\tIce "), 1, "both 'ice' and 'Ice '"),
        (GRID.replace("\t-\tcup", "\t-"), 5, "for 2 entities"),
        (GRID.replace("7\tstate2\t\t-\tcup\n", ""), 5, "where state2 belongs"),
        (GRID.replace("7\tstate3\t\t-\tsink\n", ""), 1, "2 steps but 2 states"),
        ("6\tstate3\t\t-\tsink\n" + GRID, 1, "header"),
        ("7\tn/a\tice\tcup\tnull\n7\t2\tice\tnull\tnull\n", 1, "'n/a'"),
        ("7\t1\tice\t\tnull\n", 1, "before and after"),
        (ANSWERS.replace("MOVE", "FLY"), 4, "'FLY'"),
        (ANSWERS.replace("NONE", "NOTHING"), 1, "'NOTHING'"),
        (ANSWERS.replace("MOVE", "NONE"), 4, "the same place"),
        (ANSWERS.replace("7\t2\tice", "7\ttwo\tice"), 1, "'two'"),
        (ANSWERS.replace("7\t2\twater", "7\t0\twater"), 4, "'0'"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_bad_input_is_named_with_its_file_and_line(read, content, line, words):
    with pytest.raises(InputError) as error:
        read(content)
    assert error.value.origin.file.endswith("answers.tsv")
    assert error.value.origin.line == line
    assert words in str(error.value)
    assert "\n" not in str(error.value)


def test_a_bad_record_does_not_hide_the_next(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text("{oops\n" + FILES["ours"])
    bad, good = stream_procedures(path)
    assert isinstance(bad, InputError)
    assert good == EXPECTED


def test_steps_are_slices_of_the_text():
    text = "  Add approx. 1.5 ml. of water 😀.\n\nStir it.  "
    procedure = from_record({"text": text, "entities": ["water"]})
    assert procedure.steps == ("Add approx. 1.5 ml. of water 😀.", "Stir it.")
    assert procedure.step_offsets == (2, text.index("Stir"))


def test_unlabelled_states_survive():
    procedure = from_record({"steps": ["a", "b"], "timelines": [{"entity": "e", "states": [None, "cup", "-"]}]})
    assert [transition.type for transition in procedure.timelines[0].transitions] == [None, "destroy"]
    assert from_record(json.loads(json_line(procedure))) == procedure


@given(grids())
def test_round_trips(tmp_path_factory, procedure):
    path = tmp_path_factory.getbasetemp() / "round-trip"
    path.write_text(json_line(procedure))
    assert read_procedures(path) == [procedure]
    path.write_text(leaderboard_rows(procedure), encoding="utf-8")  # The reader applies the official rules.
    assert read_procedures(path)[0].timelines == procedure.timelines


def test_a_leaderboard_file_has_one_row_a_line():
    assert leaderboard_rows(grid({"e": "a\tb,a\nb"})) == "1\t1\te\tNONE\ta b\ta b\n"
    with pytest.raises(InputError, match="tab or other control code"):
        leaderboard_rows(grid({"a\tb": "-,?"}))


def test_a_leaderboard_file_runs_no_formula_and_reads_back_the_same(tmp_path):
    procedure = grid({"=1+1": "-,@cup", "'+ ion": '?,"=2"', "'tis": "-,?"}, [""], "-7")
    (tmp_path / "out.tsv").write_text(rows := leaderboard_rows(procedure))
    assert rows.splitlines()[0] == "'-7\t1\t'=1+1\tCREATE\t-\t'@cup"
    assert read_procedures(tmp_path / "out.tsv") == [procedure]


def test_a_leaderboard_file_is_refused_for_a_result_with_no_location():
    with pytest.raises(InputError, match="no locations"):
        leaderboard_rows(replace(EXPECTED, timelines=(replace(EXPECTED.timelines[0], attribute="colour"),)))


@pytest.mark.parametrize(("split", "count"), [("train", 391), ("dev", 43), ("test", 54)])
def test_propara_is_the_same_in_each_of_its_formats(propara, split, count):
    tsv = read_procedures(f"propara:{split}")
    lines = {p.id: p for p in read_procedures(f"{propara}/propara/data/emnlp18/grids.v1.{split}.json")}
    board = {p.id: p for p in read_procedures(f"{propara}/aristo-leaderboard/propara/data/{split}")}
    assert len(tsv) == len(lines) == len(board) == count
    for procedure in tsv:
        assert replace(procedure, topic=None) == lines[procedure.id]
        assert procedure.steps == board[procedure.id].steps
        assert split == "train" or values(procedure) == values(board[procedure.id])
