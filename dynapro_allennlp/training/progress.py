"""Shows training's progress in a line for each epoch, with a bar on a terminal."""

import sys
from typing import Any, Dict

from allennlp.training.callbacks import TrainerCallback
from overrides import overrides
from tqdm import tqdm


@TrainerCallback.register("progress")
class Progress(TrainerCallback):
    @overrides(check_signature=False)
    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        self._batches, self._epochs = len(trainer.data_loader), trainer._num_epochs
        self._bar = tqdm(total=self._batches * self._epochs, unit="batch", leave=False, disable=not sys.stderr.isatty())

    @overrides(check_signature=False)
    def on_batch(self, trainer: Any, *args: Any, is_training: bool, **kwargs: Any) -> None:
        if is_training:
            self._bar.update(trainer._total_batches_completed - self._bar.n)

    @overrides(check_signature=False)
    def on_epoch(self, trainer: Any, metrics: Dict[str, Any], epoch: int, is_primary: bool = True) -> None:
        line = f"Epoch {epoch + 1} of {self._epochs}"
        if "training_loss" in metrics:  # Not when a run resumes after its epoch's last batch.
            line += f": loss {metrics['training_loss']:.3f}"
        if (f1 := metrics.get("validation_mean_change_f1")) is not None:
            line += f", held-out change F1 {100 * f1:.1f}"
        self._bar.write(line, file=sys.stderr)

    @overrides(check_signature=False)
    def on_end(self, trainer: Any, **kwargs: Any) -> None:
        self._bar.close()
