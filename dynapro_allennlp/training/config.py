"""Fits the fast model's shipped config to a user's attributes and to the size of their data."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from allennlp.common import Params

from dynapro_allennlp.errors import InputError, Origin
from dynapro_allennlp.framework.archive import read_config
from dynapro_allennlp.framework.archive_config import Config
from dynapro_allennlp.procedure import Attribute

_PACKAGE = Path(__file__).parent.parent
# A wheel has the configs inside the package, and a checkout beside it.
_CONFIGS = (
    _PACKAGE / "training_configs" if (_PACKAGE / "training_configs").is_dir() else _PACKAGE.parent / "training_configs"
)
_UPDATES, _MOST_EPOCHS = 200, 50  # Little data needs more epochs than the shipped config has.


def base_config(encoder: str | None, archive: str | None) -> Config:
    """The shipped config, with another encoder, or with an archive's model and weights."""
    config = Params.from_file(_CONFIGS / "dynapro_fast.libsonnet").as_dict(quiet=True)
    if archive:
        trained = read_config(archive)
        if trained["model"].get("type") != "dynapro_fast":
            raise InputError("this is not a dynapro_fast model; start from one that is.", Origin(archive))
        encoder = str(Path(archive).resolve())
        config["model"] = trained["model"] | {"start_from": encoder}
        config["model"]["embedder"]["weights"] = "archived"
        config["dataset_reader"] |= {key: trained["dataset_reader"][key] for key in ("tokenizer", "window")}
    else:
        config["model"] |= {"attributes": [], "entity_finder": {"dropout": config["model"]["word_encoder"]["dropout"]}}
    if encoder:
        config["model"]["embedder"]["model_name"] = config["dataset_reader"]["tokenizer"]["model_name"] = encoder
    return config


def set_attributes(config: Config, labelled: Sequence[Attribute]) -> None:
    """The model's other attributes stay exactly as they are: all that they depend on is frozen."""
    model, trainer = config["model"], config["trainer"]
    earlier = {attribute["name"]: attribute for attribute in model["attributes"]}
    new = {attribute.name: asdict(attribute) for attribute in labelled}
    model["attributes"] = config["dataset_reader"]["attributes"] = list((earlier | new).values())
    groups = ([name for name in group if name not in new] for group in model.get("branches", [list(earlier)]))
    kept = [group for group in groups if group]
    model["branches"] = [*kept, list(new)]
    if kept:
        heads = (rf"^heads\.{index}\." for index, name in enumerate(earlier) if name not in new)
        branches = (rf"^branches\.{index}\." for index in range(len(kept)))
        trainer["no_grad"] = ["^embedder", "^word_encoder", "^entity_finder", *branches, *heads]
        del trainer["optimizer"]["parameter_groups"]


def set_schedule(config: Config, procedures: int, epochs: int | None, seed: int) -> None:
    trainer = config["trainer"]
    batches = math.ceil(procedures / config["data_loader"]["batch_sampler"]["batch_size"])
    epochs = epochs or min(max(math.ceil(_UPDATES / batches), trainer["num_epochs"]), _MOST_EPOCHS)
    scheduler = trainer["learning_rate_scheduler"]
    scheduler["warmup_steps"] = min(scheduler["warmup_steps"], batches * epochs // 8)
    trainer["checkpointer"] |= {"save_completed_epochs": False, "save_every_num_seconds": 60}
    trainer |= {
        "num_epochs": epochs,
        "validation_metric": ["+mean_change_f1", "+mean_state_accuracy"],
        "enable_default_callbacks": False,
        # A small dev set can be perfect by luck early on, and would then keep a half-trained model.
        "callbacks": [{"type": "should_validate_callback", "validation_start": 2 * epochs // 3}, {"type": "progress"}],
    }
    config |= dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
