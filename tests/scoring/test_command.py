import json

from tests.helpers import FIXTURES, PROCEDURES, run_script


def test_score_prints_a_table(command):
    result = command("dynapro", "score", PROCEDURES, PROCEDURES)
    assert result.out.splitlines()[-1].split() == ["overall", "100.0", "100.0", "100.0"]


def test_score_compares_two_files(command, tmp_path):
    def compared(first, second):
        return json.loads(command("dynapro", "score", first, PROCEDURES, "--against", second, "--json").out)

    worse = tmp_path / "worse.jsonl"
    worse.write_text(PROCEDURES.read_text().replace('"-"', '"?"', 12))
    scores = compared(worse, PROCEDURES)
    f1, resampled = scores["document"]["f1"], scores["bootstrap"]
    assert resampled["f1_interval"][0] < f1 < resampled["f1_interval"][1]
    assert resampled["gain_interval"][0] < resampled["gain"] == round(f1 - 1, 5) < resampled["gain_interval"][1] <= 0
    assert compared(worse, worse)["bootstrap"]["gain_interval"] == [0, 0]  # Both files get the same resamples.
    assert "100.0 to 100.0" in command("dynapro", "score", PROCEDURES, PROCEDURES, "--interval").out


def test_score_refuses_gold_without_labels(command):
    result = command("dynapro", "score", *[FIXTURES / "new_paragraphs.jsonl"] * 2)
    assert result.status == 1
    assert "give a labelled file" in result.err


def test_a_missing_file_is_one_line():
    result = run_script("dynapro", "score", "absent.tsv", PROCEDURES)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert "absent.tsv" in result.err
