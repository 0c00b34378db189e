"""AllenNLP's trainer, mended so that a stop at any moment loses no best epoch and no worker's data is left out."""

import os
from typing import Any, Dict

import torch
from allennlp.data import TensorDict
from allennlp.training import GradientDescentTrainer, Trainer
from overrides import overrides

from dynapro_allennlp.framework.checkpointer import save_atomically
from dynapro_allennlp.framework.data_loader import Filler


@Trainer.register("dependable", constructor="from_partial_objects")
class DependableTrainer(GradientDescentTrainer):
    _serialization_dir: str

    @overrides
    def batch_outputs(self, batch: TensorDict, for_training: bool) -> Dict[str, torch.Tensor]:
        if not for_training and self._distributed:
            # Past the wrapper, whose forward pass would wait for that of every other worker.
            return {} if isinstance(batch, Filler) else self.model(**batch)
        outputs = super().batch_outputs(batch, for_training)
        return outputs | {"loss": 0 * outputs["loss"]} if isinstance(batch, Filler) else outputs

    @overrides
    def _save_model_state(self, path: str) -> None:
        model: Any = self._ddp_wrapped_model or self.model
        save_atomically(model.state_dict(), path)

    @overrides
    def _maybe_restore_checkpoint(self) -> None:
        """An epoch's checkpoint is written before best.th, so a run may have stopped between the two."""
        super()._maybe_restore_checkpoint()
        tracker, best = self._metric_tracker, os.path.join(self._serialization_dir, "best.th")
        if tracker.best_epoch is None:
            return
        self._best_model_filename = best
        stopped_at = self._start_after_epochs_completed, self._start_after_batches_in_epoch_completed
        if self._primary and (stopped_at == (tracker.best_epoch + 1, 0) or not os.path.exists(best)):
            if self._moving_average:
                self._moving_average.assign_average_value()
            self._save_model_state(best)
            if self._moving_average:
                self._moving_average.restore()


Trainer.default_implementation = "dependable"
