"""Finds ProPara's files: under DYNAPRO_DATA, or else downloaded once from a pinned commit."""

import os
import sys
from pathlib import Path

from dynapro_allennlp.errors import DataUnavailableError, InputError, Origin, quote

PREFIX = "propara:"
URL = "https://raw.githubusercontent.com/allenai/propara/51a3cccbedcbe5f92276f9925e0ce1e6ec4247bb/"
SPLITS = {split: f"data/emnlp18/grids.v1.{split}.tsv" for split in ("train", "dev", "test")}
ANNOTATIONS = "tests/fixtures/eval/all-moves.full-grid.tsv"
SCORED_NAMES = "tests/fixtures/eval/gold_labels.test.tsv"
SHA256 = {
    SPLITS["train"]: "7ed2c5e1fbb153888d20548f3f319b336b7bafe8d9fb828c8ccec230864c2f59",
    SPLITS["dev"]: "af82a57198201053a08021a3a6f98e82064da9e41bbde116e0a2c2c046547147",
    SPLITS["test"]: "253ddf4757f0392a4f623f113e6116fb50469a67fd7575ade6cc50b1c7765917",
    ANNOTATIONS: "e63756780089b447d19c852592fd765e4c653d5e87888b5c356531f4b59391c6",
    SCORED_NAMES: "147f59123caad94f19f84f1eb97af1cc5c5cc7b11a19bd6c9fb149ebfcc595a1",
}


def split_path(name: str) -> str:
    """The grids that a name such as `propara:dev` stands for."""
    split = name.removeprefix(PREFIX)
    if split not in SPLITS:
        raise InputError(f"ProPara has no split {quote(split)}; use propara:train, propara:dev or propara:test.")
    return fetch(SPLITS[split])


def fetch(name: str) -> str:
    """The local path of a file of the ProPara repository, checked against its checksum."""
    import pooch  # Only these few files need it, so other input does not pay for the import.

    if folder := os.environ.get("DYNAPRO_DATA"):
        path = Path(folder, "propara", name)
        if not path.is_file():
            raise DataUnavailableError(
                f"DYNAPRO_DATA is {folder!r}, which has no propara/{name}; point it at a folder that holds a clone "
                "of github.com/allenai/propara, unset it to download the file, or train dynapro_tiny.jsonnet."
            )
        if pooch.file_hash(str(path)) != SHA256[name]:
            raise InputError(
                "this differs from the published file; restore it, or give its path to use it as it is.",
                Origin(str(path)),
            )
        return str(path)
    cache = pooch.os_cache("dynapro") / "propara"
    if not (cache / Path(name).name).exists():
        print(f"Downloading ProPara's {Path(name).name} to {cache}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    try:
        return pooch.retrieve(URL + name, f"sha256:{SHA256[name]}", Path(name).name, cache)
    except (OSError, ValueError) as error:
        reason = "its checksum is wrong" if isinstance(error, ValueError) else type(error).__name__
        raise DataUnavailableError(
            f"ProPara could not be downloaded from {URL}{name} ({reason}); set DYNAPRO_DATA to a folder that holds "
            "a clone of github.com/allenai/propara, or train training_configs/dynapro_tiny.jsonnet, which needs none."
        ) from None
