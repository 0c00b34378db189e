from types import SimpleNamespace

import pytest
from allennlp.training.trainer import TrainerCheckpoint

from dynapro_allennlp.framework.checkpointer import AtomicCheckpointer


def trainer_at(batch):
    state = TrainerCheckpoint({"batch": batch}, {"epochs_completed": 0, "batches_in_epoch_completed": batch})
    return SimpleNamespace(get_checkpoint_state=lambda: state)


def test_the_last_good_checkpoint_survives_clean_up_and_a_failed_write(tmp_path, monkeypatch):
    checkpointer = AtomicCheckpointer(tmp_path, keep_most_recent_by_count=1)
    checkpointer.save_checkpoint(trainer_at(10))
    checkpointer.save_checkpoint(trainer_at(100))

    def fill_the_disk(state, file):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr("torch.save", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        checkpointer.save_checkpoint(trainer_at(200))
    assert checkpointer.load_checkpoint().model_state == {"batch": 100}
    assert len(list(tmp_path.iterdir())) == 2
