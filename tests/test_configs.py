import json

import pytest
import torch
from allennlp.common import Params

from dynapro_allennlp.formats.reading import read_procedures
from tests.helpers import CONFIGS, FIXTURES, PROCEDURES, tensors, untrained

NAMES = sorted(str(path.relative_to(CONFIGS).with_suffix("")) for path in CONFIGS.rglob("*.jsonnet"))
ABLATIONS = [name for name in NAMES if name.startswith("ablations")]


def settings(config):
    return Params.from_file(CONFIGS / f"{config}.jsonnet").as_dict(quiet=True)


# The cooking config needs its corpus, and tests/models/test_attributes.py trains it.
@pytest.mark.parametrize("config", [name for name in NAMES if name != "dynapro_cooking"])
def test_every_config_builds_steps_and_predicts_with_the_tiny_encoder(config):
    reader = "validation_dataset_reader" if "validation_dataset_reader" in settings(config) else "dataset_reader"
    names = [f"{reader}.tokenizer.model_name", "model.embedder.model_name"]
    reader, model = untrained(
        config, **dict.fromkeys(names, str(FIXTURES / "tiny_encoder")), **{"model.embedder.weights": "random"}
    )
    batch = tensors(reader, read_procedures(PROCEDURES)[:1])
    before = model.eval()(**batch)["loss"]
    before.backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.requires_grad)
    torch.optim.SGD(model.parameters(), 1e-4).step()
    output = model(**batch)
    assert output["loss"] < before
    assert len(output["procedures"][0].locations) == 2


def test_table_3_has_seven_ablations_that_all_differ():
    assert len({json.dumps(settings(name)) for name in [*ABLATIONS, "dynapro_propara"]}) == len(ABLATIONS) + 1 == 8


def test_with_the_full_input_each_step_sees_all_the_text_and_has_its_own_question():
    overrides = {"validation_dataset_reader.context": {"type": "whole"}}
    batch = tensors(untrained(**overrides)[0], read_procedures(PROCEDURES)[:1])
    assert len(set((batch["token_classes"] == 2).sum(1).tolist())) == 1
    assert len(batch["token_ids"].unique(dim=0)) == len(batch["token_ids"])
