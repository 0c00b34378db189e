import json
from collections import Counter

import pytest

from dynapro_allennlp.formats.reading import read_procedures
from tests.helpers import CONFIGS, PROCEDURES, run_script, write_records

# Notes how many contexts or procedures each batch had, if it moved any weight.
SPY = """
from allennlp.training.callbacks import TrainerCallback

@TrainerCallback.register("spy")
class Spy(TrainerCallback):
    def on_batch(self, trainer, inputs, outputs, *args, is_training, **kwargs):
        if is_training and outputs[0]["loss"] > 0:
            seen = [reading.procedure.id for reading in inputs[0].get("readings", [])]
            seen += ["row"] * len(inputs[0].get("token_ids", []))
            with open(self.serialization_dir + "/seen", "a") as file:
                file.write(" ".join(seen) + " ")

    def on_end(self, trainer, **kwargs):
        with open(self.serialization_dir + "/sums", "a") as file:
            file.write(f"{sum(weight.double().sum().item() for weight in trainer.model.parameters())} ")
"""


@pytest.mark.parametrize("config", ["dynapro_tiny", "dynapro_tiny_fast"])
def test_two_workers_see_everything_once_and_score_as_one_does(config, command, tmp_path):
    odd = write_records(tmp_path / "odd.jsonl", *map(json.loads, PROCEDURES.read_text().splitlines()[:7]))
    (tmp_path / "spy.py").write_text(SPY)
    (tmp_path / "two.jsonnet").write_text(f"""(import '{CONFIGS / config}.jsonnet') + {{
      distributed: {{ cuda_devices: [-1, -1] }},
      train_data_path: '{odd}',
      data_loader+: {{ batch_sampler+: {{ batch_size: 3 }} }},
      validation_data_loader: {{ batch_size: 3 }},
      trainer+: {{ num_epochs: 6, callbacks: [{{ type: 'spy' }}], validation_metric: '-loss' }},
    }}""")
    result = run_script("allennlp", "train", "two.jsonnet", "--include-package", "spy", cwd=tmp_path)
    assert result.status == 0, result.err[-3000:]
    run, gold = tmp_path / "runs" / "two", read_procedures(odd)
    rows = {"row": 6 * sum(len(procedure.entities) * len(procedure.steps) for procedure in gold)}
    assert Counter((run / "seen").read_text().split()) in (rows, {procedure.id: 6 for procedure in gold})
    first, second = (run / "sums").read_text().split()
    assert first == second
    together = json.loads((run / "metrics.json").read_text())
    alone = json.loads(command("allennlp", "evaluate", run / "model.tar.gz", odd).out)
    del alone["loss"]  # A mean over batches, which differ.
    assert alone == {name: together[f"best_validation_{name}"] for name in alone}
