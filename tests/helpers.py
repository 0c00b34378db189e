import json
import os
import resource
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from allennlp.common import Params, Tqdm
from allennlp.common.plugins import import_plugins
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model
from hypothesis import strategies as st
from tqdm import tqdm

from dynapro_allennlp.procedure import LOCATION, Entity, Procedure, Timeline

ROOT = Path(__file__).parent.parent
CONFIGS, FIXTURES = ROOT / "training_configs", ROOT / "fixtures"
PROCEDURES = FIXTURES / "procedures.jsonl"
ATTRIBUTES = [
    {"name": "location", "question": "Where is {entity}?"},
    {"name": "temperature", "question": "How hot is {entity}?", "classes": ["hot", "cold"]},
    {"name": "owner", "question": "Who has {entity}?"},
]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run_script(program, *args, cwd=None, **environment):
    """Runs an installed script, with the model hub out of reach."""
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": os.devnull} | environment
    script = Path(sys.executable).with_name(program)
    done = subprocess.run([script, *args], cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)
    return Result(done.returncode, done.stdout, done.stderr)


def run_allennlp(args, err, file_size=None):
    """The body of a forked process. A limit on the size of its files stands for a full disk."""
    os.dup2(os.open(err, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
    os.environ.update(ALLENNLP_LOG_LEVEL="ERROR")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    Tqdm.tqdm = partial(tqdm, disable=True)
    if file_size:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
    sys.argv = ["allennlp", *map(str, args)]
    import_module("allennlp.__main__").run()


def write_records(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def grid(rows, steps=None, identifier="1"):
    """A procedure from `{"water": "-,cup,?"}`."""
    timelines = tuple(Timeline.from_values(entity, LOCATION, row.split(",")) for entity, row in rows.items())
    steps = steps or [f"Step {k}." for k in range(1, len(timelines[0].states))]
    return Procedure(identifier, tuple(steps), tuple(map(Entity, rows)), timelines)


def values(procedure):
    return {timeline.entity: ",".join(timeline.values) for timeline in procedure.timelines}


def assert_same_tracking(first, second):
    """Equal, but for the last digit of a confidence."""

    def parts(procedure):
        items = [item for timeline in procedure.timelines for item in timeline.states + timeline.transitions]
        return [item._replace(confidence=None) for item in items], [item.confidence for item in items]

    assert replace(first, timelines=()) == replace(second, timelines=())
    assert parts(first)[0] == parts(second)[0]
    assert all(abs(a - b) < 0.0011 for a, b in zip(parts(first)[1], parts(second)[1], strict=True))


def untrained(config="dynapro_tiny", **overrides):
    """The validation reader and a freshly initialised model of a config."""
    import_plugins()
    params = Params.from_file(CONFIGS / f"{config}.jsonnet", overrides)
    reader = DatasetReader.from_params(params.get("validation_dataset_reader") or params["dataset_reader"])
    return reader, Model.from_params(params["model"], vocab=Vocabulary.empty())


def tracking(attributes, reader="dataset_reader"):
    """The overrides that declare these attributes."""
    return {"model.attributes": attributes, f"{reader}.attributes": attributes}


def tensors(reader, procedures):
    return Batch([reader.text_to_instance(procedure) for procedure in procedures]).as_tensor_dict()


@st.composite
def grids(draw, identifier="1"):
    length = draw(st.integers(1, 6))
    names = draw(st.lists(st.sampled_from(["water", "ice; frost", "Salt", "CO2 gas", "é"]), min_size=1, unique=True))
    row = st.lists(
        st.sampled_from(["-", "?", "cup", "the sea", "roots", "a, b"]), min_size=length + 1, max_size=length + 1
    )
    timelines = tuple(Timeline.from_values(name, LOCATION, draw(row)) for name in names)
    return Procedure(identifier, tuple(f"Step {k}." for k in range(length)), tuple(map(Entity, names)), timelines)
