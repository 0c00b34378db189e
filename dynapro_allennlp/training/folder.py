"""The folder that `dynapro train` fills."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from dynapro_allennlp.atomic import replacing
from dynapro_allennlp.errors import InputError


class OutputFolder:
    """`run` is AllenNLP's own folder, which is there only while a training is unfinished."""

    def __init__(self, path: str, force: bool, inputs: Iterable[str]) -> None:
        self.path, self._force = Path(path), force
        self.config, self.train, self.dev, self.model, self.scores, self.run = (
            self.path / name
            for name in ("config.json", "train.jsonl", "dev.jsonl", "model.tar.gz", "scores.json", "run")
        )
        if self.path.exists() and (not self.path.is_dir() or (any(self.path.iterdir()) and not self._is_ours())):
            raise InputError(f"--out is {path!r}, which holds other files; name a new or empty folder.")
        for source in inputs:
            if Path(source).resolve().is_relative_to(self.path.resolve()):
                raise InputError(f"--out is {path!r}, which holds the input {source!r}; name another folder.")
        if self.model.exists() and not (self.run.exists() or force):
            raise InputError(f"{path} holds a trained model; name another folder, or add --force to replace it.")

    def _is_ours(self) -> bool:
        return self.config.is_file() and '"type": "progress"' in self.config.read_text(errors="replace")

    def begin(self, files: dict[Path, str]) -> bool:
        """Writes the files, and says whether an unfinished training on the very same ones can be resumed."""
        resumable = any(self.run.glob("model_state_*.th")) and not self._force
        if resumable and not all(path.is_file() and path.read_bytes() == text.encode() for path, text in files.items()):
            raise InputError(
                f"{self.path} holds an unfinished training with other data or options; "
                "repeat its command to resume it, name another folder, or add --force to start anew."
            )
        if not resumable:
            self.path.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(self.run, ignore_errors=True)
            for path, text in files.items():
                with replacing(path) as scratch:
                    scratch.write_bytes(text.encode())
        return resumable

    def finish(self, scores: str) -> None:
        """An earlier model stays until this moment."""
        (self.run / self.model.name).replace(self.model)
        self.scores.write_text(scores)
        shutil.rmtree(self.run)
