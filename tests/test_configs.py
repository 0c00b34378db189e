import pytest

from dynapro_allennlp.formats.reading import read_procedures
from tests.helpers import CONFIGS, FIXTURES, PROCEDURES, tensors, untrained


@pytest.mark.parametrize("config", sorted(path.stem for path in CONFIGS.glob("*.jsonnet")))
def test_every_config_builds_and_steps_with_the_tiny_encoder(config):
    reader = "dataset_reader" if "fast" in config else "validation_dataset_reader"
    names = [f"{reader}.tokenizer.model_name", "model.embedder.model_name"]
    reader, model = untrained(
        config, **dict.fromkeys(names, str(FIXTURES / "tiny_encoder")), **{"model.embedder.weights": "random"}
    )
    loss = model(**tensors(reader, read_procedures(PROCEDURES)[:1]))["loss"]
    loss.backward()
    assert loss > 0
