import io
import json
import tarfile

import pytest
import safetensors.torch
import torch
from allennlp.common.plugins import import_plugins
from allennlp.data import DatasetReader
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from dynapro_allennlp import InputError, Tracker
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.formats.records import to_labelled_record
from dynapro_allennlp.predictors.procedure_predictor import ProcedurePredictor
from tests.helpers import FIXTURES, PROCEDURES, untrained


@pytest.fixture(autouse=True)
def registered():
    import_plugins()


def repacked(archive, path, changes):
    with tarfile.open(archive) as source, tarfile.open(path, "w:gz") as target:
        files = {member.name: source.extractfile(member).read() for member in source if member.isfile()}
        for name, content in (files | changes).items():
            if content is not None:
                member = tarfile.TarInfo(name)
                member.size = len(content)
                target.addfile(member, io.BytesIO(content))
    return path


def test_it_holds_a_version_plain_tensors_and_the_encoders_files(archive):
    with tarfile.open(archive) as tar:
        assert json.load(tar.extractfile("dynapro.json")) == {"format_version": 2}
        assert "embedder.encoder.embeddings.word_embeddings.weight" in safetensors.torch.load(
            tar.extractfile("weights.th").read()
        )
        assert {"encoder/config.json", "encoder/tokenizer.json"} < set(tar.getnames())


def test_a_saved_model_predicts_the_same_after_loading(tiny_run, predictor):
    reader, model = untrained(tiny_run.name)
    model.load_state_dict(torch.load(tiny_run / "best.th"))
    gold = read_procedures(PROCEDURES)
    expected = list(ProcedurePredictor(model, reader, precision="fp32").track(gold))
    assert list(predictor.track(gold)) == expected
    assert list(Predictor.from_path(tiny_run, precision="fp32").track(gold)) == expected


@pytest.mark.parametrize("name", ["v1-dynapro", "v1-dynapro_fast", "v2-dynapro_fast"])
def test_archives_of_every_release_predict_what_they_did(name):
    predictor = Predictor.from_path(FIXTURES / "archives" / f"{name}.tar.gz", precision="fp32")
    expected = read_procedures(FIXTURES / "archives" / f"{name}.jsonl")
    for ours, theirs in zip(predictor.track(expected), expected, strict=True):
        assert [timeline.values for timeline in ours.timelines] == [timeline.values for timeline in theirs.timelines]


def test_labels_in_the_first_releases_format_open_whole():
    path = FIXTURES / "archives" / "v1-labelled.jsonl"
    assert json.loads(json.dumps(to_labelled_record(*read_procedures(path)))) == json.loads(path.read_text())


def test_a_newer_archive_is_named_as_such(archive, tmp_path):
    with pytest.raises(InputError, match=r"format version 3.*upgrade"):
        load_archive(repacked(archive, tmp_path / "new.tar.gz", {"dynapro.json": b'{"format_version": 3}'}))


def test_pickled_weights_are_not_read(archive, tiny_run, tmp_path):
    with pytest.raises(InputError, match="weights"):
        load_archive(
            repacked(archive, tmp_path / "pickled.tar.gz", {"weights.th": (tiny_run / "best.th").read_bytes()})
        )


def test_damaged_and_foreign_files_are_named_as_such(archive, tmp_path):
    (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:5000])
    escaping = repacked(archive, tmp_path / "escaping.tar.gz", {"../outside": b""})
    flipped = bytearray(archive.read_bytes())
    flipped[flipped.index(b"data_offsets") + 50_000] ^= 1
    (tmp_path / "flipped.tar.gz").write_bytes(flipped)
    ours = dict.fromkeys(["dynapro.json", "encoder/config.json", "encoder/tokenizer.json"])
    stripped = repacked(archive, tmp_path / "stripped.tar.gz", ours)  # It would look outside itself for those.
    for path in (tmp_path / "cut.tar.gz", PROCEDURES, escaping, tmp_path / "flipped.tar.gz", stripped):
        with pytest.raises(InputError, match="not a whole model archive"):
            load_archive(path)


def reconfigured(archive, path, change):
    with tarfile.open(archive) as tar:
        config = json.load(tar.extractfile("config.json"))
    text = change(config)
    return repacked(archive, path, {"config.json": (text or json.dumps(config)).encode()})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda config: json.dumps(config)[:-1] + ', "home": std.extVar("PATH")}', "plain JSON"),
        (lambda config: config["model"].update(type="marker.Model"), "may import nothing"),
        (lambda config: config["model"].update(embedder={"type": "marker.Embedder"}), "may import nothing"),
        (lambda config: config["dataset_reader"].update(tokenizer="marker.Tokenizer"), "may import nothing"),
        (lambda config: config.update(evaluation={"type": "marker.Evaluator"}), "may import nothing"),
        (lambda config: config["model"]["embedder"].update(_pretrained={}), "has '_pretrained'"),
        (lambda config: config["dataset_reader"].update(tokenizer={"type": "spacy", "language": "marker"}), "'spacy'"),
        (lambda config: config["dataset_reader"].update(tokenizer={"language": "marker"}), "'spacy'"),
        (lambda config: config["dataset_reader"]["tokenizer"].update(serialization_dir="."), "'serialization_dir'"),
        (lambda config: config["validation_data_loader"].update(data_path=str(PROCEDURES)), "has 'data_path'"),
    ],
)
def test_a_config_is_never_code(archive, command, tmp_path, monkeypatch, change, words):
    (tmp_path / "marker.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "marker-1.dist-info").mkdir()  # spaCy imports only what is installed.
    (tmp_path / "marker-1.dist-info" / "METADATA").write_text("Name: marker\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    result = command("allennlp", "evaluate", reconfigured(archive, tmp_path / "odd.tar.gz", change), PROCEDURES)
    assert (result.status, words in result.err, (tmp_path / "ran").exists()) == (1, True, False)


def test_a_file_of_the_machine_that_trained_it_is_not_read(archive, command, tmp_path):
    path = reconfigured(archive, tmp_path / "a.tar.gz", lambda c: c["model"]["metrics"][0].update(dependencies="gone"))
    assert "derived_dependencies_f1" in command("allennlp", "evaluate", path, PROCEDURES).out


def test_the_tracker_builds_nothing_of_a_foreign_archive(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text('{"model": {"type": "basic_classifier"}, "dataset_reader": {"type": "babi"}}')
    with tarfile.open(tmp_path / "foreign.tar.gz", "w:gz") as tar:
        tar.add(tmp_path / "config.json", "config.json")
    monkeypatch.setattr(DatasetReader, "from_params", lambda *args, **kwargs: pytest.fail("built the reader"))
    with pytest.raises(InputError, match="does not track procedures"):
        Tracker.load(tmp_path / "foreign.tar.gz")


def test_the_encoders_settings_cannot_ask_for_other_code(archive, tmp_path):
    settings = {"attn_implementation": "someone/kernel", "auto_map": {"AutoModel": "marker.Model"}}
    path = reconfigured(archive, tmp_path / "odd.tar.gz", lambda c: c["model"]["embedder"].update(config=settings))
    assert not hasattr(load_archive(path).model.embedder.encoder.config, "auto_map")


def test_links_and_huge_archives_are_refused(archive, tmp_path, monkeypatch):
    with tarfile.open(tmp_path / "linked.tar.gz", "w:gz") as tar:
        link = tarfile.TarInfo("config.json")
        link.type, link.linkname = tarfile.SYMTYPE, "weights.th"
        tar.addfile(link)
    with pytest.raises(InputError, match="is a link"):
        load_archive(tmp_path / "linked.tar.gz")
    monkeypatch.setattr("dynapro_allennlp.framework.archive.MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacks to over"):
        load_archive(archive)
