"""Finds the files of public data sets: under DYNAPRO_DATA, or else downloaded once from a pinned commit."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from dynapro_allennlp.errors import DataUnavailableError, InputError, Origin

SPLITS = ("train", "dev", "test")
URL = "https://raw.githubusercontent.com/allenai/"


@dataclass(frozen=True)
class Repository:
    """`checksums` holds the SHA-256 of each file that we read."""

    title: str
    name: str
    commit: str
    checksums: dict[str, str]

    def fetch(self, file: str) -> str:
        """The local path of a file of the repository, checked against its checksum."""
        import pooch  # Only these few files need it, so other input does not pay for the import.

        clone = f"a folder that holds a clone of github.com/allenai/{self.name}"
        if folder := os.environ.get("DYNAPRO_DATA"):
            path = Path(folder, self.name, file)
            if not path.is_file():
                raise DataUnavailableError(
                    f"DYNAPRO_DATA is {folder!r}, which has no {self.name}/{file}; point it at {clone}, "
                    "unset it to download the file, or train dynapro_tiny.jsonnet."
                )
            if pooch.file_hash(str(path)) != self.checksums[file]:
                raise InputError(
                    "this differs from the published file; restore it, or give its path to use it as it is.",
                    Origin(str(path)),
                )
            return str(path)
        cached, url = pooch.os_cache("dynapro") / self.name / file, f"{URL}{self.name}/{self.commit}/{file}"
        if not cached.exists():
            print(f"Downloading {self.title}'s {cached.name} to {cached.parent}", file=sys.stderr)
        pooch.get_logger().setLevel("WARNING")
        try:
            return pooch.retrieve(url, f"sha256:{self.checksums[file]}", cached.name, cached.parent)
        except (OSError, ValueError) as error:
            reason = "its checksum is wrong" if isinstance(error, ValueError) else type(error).__name__
            raise DataUnavailableError(
                f"{self.title} could not be downloaded from {url} ({reason}); set DYNAPRO_DATA to {clone}, "
                "or train training_configs/dynapro_tiny.jsonnet, which needs none."
            ) from None


GRIDS = "data/emnlp18/grids.v1.{}.tsv"
ANNOTATIONS = "tests/fixtures/eval/all-moves.full-grid.tsv"
SCORED_NAMES = "tests/fixtures/eval/gold_labels.test.tsv"
PROPARA = Repository(
    "ProPara",
    "propara",
    "51a3cccbedcbe5f92276f9925e0ce1e6ec4247bb",
    {
        GRIDS.format("train"): "7ed2c5e1fbb153888d20548f3f319b336b7bafe8d9fb828c8ccec230864c2f59",
        GRIDS.format("dev"): "af82a57198201053a08021a3a6f98e82064da9e41bbde116e0a2c2c046547147",
        GRIDS.format("test"): "253ddf4757f0392a4f623f113e6116fb50469a67fd7575ade6cc50b1c7765917",
        ANNOTATIONS: "e63756780089b447d19c852592fd765e4c653d5e87888b5c356531f4b59391c6",
        SCORED_NAMES: "147f59123caad94f19f84f1eb97af1cc5c5cc7b11a19bd6c9fb149ebfcc595a1",
    },
)

ANSWERS, QUESTIONS = "data/gold/{}/id_answers.jsonl", "data/gold/{}/id_question_metadata.jsonl"
OPENPI = Repository(
    "OpenPI",
    "openpi-dataset",
    "90acda8957e232decad40c41d86af79800bdd68e",
    {
        ANSWERS.format("train"): "8174e1c01b6428b1c941e2f9ae5bd7e0cbe870abfecf95ae58156279ba4689ca",
        ANSWERS.format("dev"): "5df1a3b7af256916a544b6d6aead51532f5e59023497cf4a0dafd05350c5990a",
        ANSWERS.format("test"): "f9e777b4df28f27b01e7f26af81945d2f35ac67799193760c1c45e053b69e14c",
        QUESTIONS.format("train"): "ee2134850a77bb0f2b55b1703970542b7e9af4016028015a48d248d9b91caa19",
        QUESTIONS.format("dev"): "5638d8f0e4b2d00a06e1101c09141dc46d994584755a13fdc89f585163ea0f2f",
        QUESTIONS.format("test"): "20e5dc3ffe925b222a8b5abe04641a62280877720f896fc571cb776f10951c0b",
    },
)
