import io
import json
import tarfile

import pytest
import safetensors.torch
import torch
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.predictors.procedure_predictor import ProcedurePredictor
from tests.helpers import FIXTURES, PROCEDURES, untrained, values


def repacked(archive, path, changes):
    with tarfile.open(archive) as source, tarfile.open(path, "w:gz") as target:
        files = {member.name: source.extractfile(member).read() for member in source if member.isfile()}
        for name, content in (files | changes).items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            target.addfile(member, io.BytesIO(content))
    return path


def test_it_holds_a_version_plain_tensors_and_the_encoders_files(archive):
    with tarfile.open(archive) as tar:
        assert json.load(tar.extractfile("dynapro.json")) == {"format_version": 1}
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


@pytest.mark.parametrize("name", ["v1-dynapro", "v1-dynapro_fast"])
def test_archives_of_every_release_predict_what_they_did(name):
    predictor = Predictor.from_path(FIXTURES / "archives" / f"{name}.tar.gz", precision="fp32")
    expected = read_procedures(FIXTURES / "archives" / f"{name}.jsonl")
    assert list(map(values, predictor.track(expected))) == list(map(values, expected))


def test_a_newer_archive_is_named_as_such(archive, tmp_path):
    with pytest.raises(InputError, match=r"format version 2.*upgrade"):
        load_archive(repacked(archive, tmp_path / "new.tar.gz", {"dynapro.json": b'{"format_version": 2}'}))


def test_pickled_weights_are_not_read(archive, tiny_run, tmp_path):
    with pytest.raises(InputError, match="weights"):
        load_archive(
            repacked(archive, tmp_path / "pickled.tar.gz", {"weights.th": (tiny_run / "best.th").read_bytes()})
        )


def test_damaged_and_foreign_files_are_named_as_such(archive, tmp_path):
    (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:5000])
    escaping = repacked(archive, tmp_path / "escaping.tar.gz", {"../outside": b""})
    for path in (tmp_path / "cut.tar.gz", PROCEDURES, escaping):
        with pytest.raises(InputError, match="not a whole model archive"):
            load_archive(path)
