import json
import shutil

import pytest

from tests.helpers import CONFIGS, PROCEDURES, run_script, write_records

TINY = CONFIGS / "dynapro_tiny.jsonnet"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_tiny_config_learns_its_fixtures(tiny_run):
    assert json.loads((tiny_run / "metrics.json").read_text())["best_validation_document_f1"] > 0.9


def test_a_second_run_overwrites_nothing_and_says_what_to_do(tiny_run, command, monkeypatch):
    before = contents(tiny_run)
    monkeypatch.chdir(tiny_run.parent.parent)
    result = command("allennlp", "train", CONFIGS / f"{tiny_run.name}.jsonnet", "--include-package", "dynapro_allennlp")
    assert result.status == 1
    assert all(word in result.err for word in (f"runs/{tiny_run.name}", "--recover", "--force", "-s"))
    assert contents(tiny_run) == before


def test_force_spares_a_folder_that_is_no_run(command, tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    assert command("allennlp", "train", TINY, "-s", tmp_path, "--force").status == 1
    assert (tmp_path / "thesis.txt").exists()


def test_a_failed_start_does_not_block_the_corrected_command(command, tmp_path):
    def train(data):
        overrides = json.dumps({"train_data_path": str(data), "trainer.num_epochs": 1})
        return command("allennlp", "train", TINY, "-s", tmp_path / "run", "-o", overrides)

    assert "absent.jsonl: cannot be read" in train("absent.jsonl").err
    assert train(PROCEDURES).status == 0


@pytest.mark.parametrize(("text", "words"), [(None, "no such config"), ("{a: ", "correct the config")])
def test_a_bad_config_is_one_line(command, tmp_path, text, words):
    if text:
        (tmp_path / "bad.jsonnet").write_text(text)
    result = command("allennlp", "train", tmp_path / "bad.jsonnet", "-s", tmp_path / "run")
    assert result.status == 1
    assert words in result.err


def test_classes_come_from_every_file_of_a_list(command, tmp_path):
    timelines = ({"entity": "tin", "attribute": "colour", "states": ["?", name]} for name in ("red", "blue"))
    paths = [
        str(write_records(tmp_path / f"{index}.jsonl", {"steps": ["Paint the tin."], "timelines": [timeline]}))
        for index, timeline in enumerate(timelines)
    ]
    (tmp_path / "colours.jsonnet").write_text(f"""(import '{TINY}') + {{
      attributes:: [{{ name: 'colour', question: 'What colour is {{entity}}?', classes: 'from_training_data' }}],
      train_data_path: {paths},
      trainer+: {{ num_epochs: 1, validation_metric: '-loss' }},
    }}""")
    assert command("allennlp", "train", tmp_path / "colours.jsonnet", "-s", tmp_path / "run").status == 0
    config = json.loads((tmp_path / "run" / "config.json").read_text())
    assert config["model"]["attributes"][0]["classes"] == ["blue", "red"]


def test_recover_finishes_an_interrupted_run(command, tmp_path, monkeypatch):
    from allennlp.training import GradientDescentTrainer

    args = "allennlp", "train", TINY, "-s", tmp_path / "run", "-o", '{"trainer.num_epochs": 3}'
    train_epoch = GradientDescentTrainer._train_epoch

    def interrupted(trainer, epoch):
        if epoch == 2:
            raise KeyboardInterrupt
        return train_epoch(trainer, epoch)

    with monkeypatch.context() as patch:
        patch.setattr(GradientDescentTrainer, "_train_epoch", interrupted)
        assert command(*args).status == 130
    assert not (tmp_path / "run" / "metrics.json").exists()
    assert command(*args, "--recover").status == 0
    assert json.loads((tmp_path / "run" / "metrics.json").read_text())["epoch"] == 2


def test_an_archive_needs_nothing_that_trained_it(command, tmp_path):
    for name in ("training_configs", "fixtures"):
        shutil.copytree(CONFIGS.parent / name, tmp_path / "checkout" / name)
    config = tmp_path / "checkout" / "training_configs" / TINY.name
    assert command("allennlp", "train", config, "-s", tmp_path / "run", "-o", '{"trainer.num_epochs": 1}').status == 0
    shutil.move(tmp_path / "run" / "model.tar.gz", tmp_path)
    shutil.rmtree(tmp_path / "checkout")
    shutil.rmtree(tmp_path / "run")
    result = run_script("allennlp", "predict", "model.tar.gz", PROCEDURES, cwd=tmp_path)
    assert (result.status, len(result.out.splitlines())) == (0, 12), result.err
