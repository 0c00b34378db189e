from tests.helpers import FIXTURES, PROCEDURES, run_script


def test_score_prints_a_table(command):
    result = command("dynapro", "score", PROCEDURES, PROCEDURES)
    assert result.out.splitlines()[-1].split() == ["overall", "100.0", "100.0", "100.0"]


def test_score_refuses_gold_without_labels(command):
    result = command("dynapro", "score", *[FIXTURES / "new_paragraphs.jsonl"] * 2)
    assert result.status == 1
    assert "give a labelled file" in result.err


def test_a_missing_file_is_one_line():
    result = run_script("dynapro", "score", "absent.tsv", PROCEDURES)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert "absent.tsv" in result.err
