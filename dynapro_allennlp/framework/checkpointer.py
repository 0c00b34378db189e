"""Checkpoints that a killed run cannot leave half written."""

from pathlib import Path

import torch
from allennlp.training import Checkpointer, Trainer
from overrides import overrides

from dynapro_allennlp.atomic import replacing


def save_atomically(state: object, path: str) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:  # torch hides a full disk or Ctrl-C behind its failure to finish the file.
            raise error.__context__ or error from None


@Checkpointer.register("atomic")
class AtomicCheckpointer(Checkpointer):
    @overrides
    def save_checkpoint(self, trainer: Trainer) -> None:
        if state := trainer.get_checkpoint_state():
            moment = state.trainer_state["epochs_completed"], state.trainer_state["batches_in_epoch_completed"]
            # A checkpoint is found by its model file, so that comes last.
            save_atomically(state.trainer_state, self._training_state_path(*moment))
            save_atomically(state.model_state, self._model_state_path(*moment))
        super().save_checkpoint(trainer)  # Finds both files written, and removes old ones.

    @overrides
    def _remove_checkpoint(self, epochs_completed: int, batches_in_epoch_completed: int) -> None:
        """By exact name: AllenNLP's pattern for batch 10 also removes batch 100."""
        for path_of in (self._model_state_path, self._training_state_path):
            Path(path_of(epochs_completed, batches_in_epoch_completed)).unlink(missing_ok=True)
