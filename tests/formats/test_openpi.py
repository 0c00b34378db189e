from collections import Counter

import pytest

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.openpi import ANSWERS_FILE, QUESTIONS_FILE, read_openpi
from dynapro_allennlp.formats.reading import read_procedures
from tests.helpers import write_records

STEPS = {
    "Rinse the mugs.": [
        "moisture of mug was dry before and damp afterwards",
        "state of the mugs were dirty before and very clean afterwards",
        "temperature of tap was cold before and warm afterwards",
    ],
    "Wait.": ["weight of mug was light before and heavy afterwards", "mug got bored"],
    "Stand them on a wire rack.": [
        "location of mug was in the sink before and somewhere afterwards",
        "placement of mug was in hand before and now on top of the wire racks afterwards",
        "wetness of mug was wet before and less wet afterwards",
        "volume of mug was quiet before and loud afterwards",
    ],
}


@pytest.fixture
def folder(tmp_path):
    steps = [(f"mugs||{number}", *step) for number, step in enumerate(STEPS.items(), 1)][::-1]
    write_records(tmp_path / ANSWERS_FILE, *({"id": i, "answers": a} for i, _, a in [*steps, ("lost||1", "", [])]))
    questions = [{"id": identifier, "question_metadata": {"query": text}} for identifier, text, _ in steps]
    write_records(tmp_path / QUESTIONS_FILE, *questions, {"id": "lost||1", "question_metadata": {}})
    return tmp_path


def test_synonyms_are_merged_into_timelines(folder):
    [procedure] = read_procedures(folder)
    assert (procedure.steps, procedure.entities) == (tuple(STEPS), (("mug",),))
    assert {timeline.attribute: ",".join(timeline.values) for timeline in procedure.timelines} == {
        "location": "?,?,?,wire rack",
        "temperature": "?,?,?,?",
        "cleanness": "dirty,clean,clean,clean",
        "wetness": "dry,wet,wet,dry",
        "fullness": "?,?,?,?",
    }
    assert read_procedures(folder / ANSWERS_FILE) == [procedure]


def test_all_that_is_left_out_is_counted_and_said(folder, caplog):
    counts = Counter()
    list(read_openpi(str(folder / ANSWERS_FILE), str(folder / QUESTIONS_FILE), counts))
    assert sum(count for what, count in counts.items() if what.startswith("answers")) == 9
    assert (counts["answers kept"], counts["articles left out: no text"]) == (5, 1)
    assert "1 entities left out: not in the text" in caplog.text


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (ANSWERS_FILE, "mugs||2", "mugs-2", "line 2.*ARTICLE"),
        (ANSWERS_FILE, '"mug got bored"', "7", "line 2.*7.*a string"),
        (QUESTIONS_FILE, "mugs||3", "cups||1", "line 1.*step 3 of 'mugs' is not in"),
    ],
)
def test_faults_are_named(folder, file, old, new, words):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    with pytest.raises(InputError, match=words):
        read_procedures(folder)


def test_the_published_splits(propara):
    assert [len(read_procedures(f"openpi:{split}")) for split in ("train", "dev")] == [639, 54]
