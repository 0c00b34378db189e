"""Tracks on a Ray cluster. This process reads and writes as it does alone, so the workers need no shared disk."""

import argparse
import logging
import os
import pickle
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from more_itertools import chunked

from dynapro_allennlp.errors import InputError, quote, require_archive
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.tracker import Tracker
from dynapro_allennlp.tracking.startup import load_for_good
from dynapro_allennlp.views.output import Output, Rendered

_CHUNK, _CORES_EACH = 256, 2


class _Worker:
    """Loads the model once. A chunk travels as one pickled cell, so Ray can neither split nor reinterpret it."""

    def __init__(self, archive: Any, output: Output, args: argparse.Namespace, cores: int, columns: int) -> None:
        os.environ.update(OMP_NUM_THREADS=str(cores), COLUMNS=str(columns))
        self._archive, self._output, self._args = archive, output, args
        self._tracker: Tracker | None = None

    def _load(self) -> Tracker:
        import ray

        with tempfile.NamedTemporaryFile(suffix=".tar.gz") as file:
            if self._archive:
                Path(file.name).write_bytes(ray.get(self._archive))
            device = min(self._args.cuda_device, 0)  # Ray shows each worker its own GPU alone.
            try:
                return load_for_good(self._archive and file.name, self._args.precision, device)
            except InputError as error:
                raise InputError(str(error).replace(file.name, str(self._args.model))) from None

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        first_number, procedures = pickle.loads(row["chunk"])
        try:
            self._tracker = self._tracker or self._load()
            results = self._tracker.track_procedures(procedures, self._args.attributes)
            return {"chunk": pickle.dumps(list(self._output.render(results, first_number)))}
        except InputError as error:  # Of the job as a whole. Raised here, it would reach the user as a traceback.
            return {"chunk": pickle.dumps(error)}


@contextmanager
def on_ray(
    procedures: Iterable[Procedure | InputError], output: Output, args: argparse.Namespace
) -> Iterator[Iterator[Rendered]]:
    """Yields the rendered records in the order of the input. Ray runs a lost worker's chunk again."""
    if args.model:
        require_archive(args.model)
    ray = _connect(args.ray)
    try:
        import pyarrow

        chunks = (pickle.dumps((1 + _CHUNK * index, chunk)) for index, chunk in enumerate(chunked(procedures, _CHUNK)))
        blocks = [ray.put(pyarrow.table({"chunk": [chunk]})) for chunk in chunks]
        workers, resources = _share(ray.cluster_resources(), args.workers, args.cuda_device >= 0)
        archive = args.model and ray.put(Path(args.model).expanduser().read_bytes())
        done = ray.data.from_arrow_refs(blocks).map(
            _Worker,
            fn_constructor_args=(archive, output, args, resources["num_cpus"], shutil.get_terminal_size().columns),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(blocks))),
            **resources,
        )
        yield (record for row in done.iter_rows() for record in _records(row["chunk"]))
    finally:
        ray.shutdown()


def _connect(address: str) -> Any:
    # Ray reads these as it is imported. The last, despite its name, is what keeps a local Ray on the loopback address.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0" if address == "local" else "1")
    try:
        import ray.data
    except ImportError:
        raise InputError("--ray needs Ray; install it with `pip install 'ray[data]'`.") from None
    try:
        with _without_stderr():
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR, include_dashboard=False)
    except (ConnectionError, ValueError):
        raise InputError(f"no Ray cluster answers at {quote(address)}; check it, or give --ray no address.") from None
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    return ray


@contextmanager
def _without_stderr() -> Iterator[None]:
    """Ray's C++ core writes notices there as it starts, whatever the logging level."""
    saved = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _share(cluster: dict[str, float], workers: int | None, on_gpus: bool) -> tuple[int, dict[str, int]]:
    """How many workers, and what each reserves."""
    cores = int(cluster.get("CPU", 0))
    most = min(cores, int(cluster.get("GPU", 0))) if on_gpus else cores
    workers = workers or max(most if on_gpus else cores // _CORES_EACH, 1)
    if workers > most:
        raise InputError(f"the cluster has room for {most} workers and not {workers}; ask for fewer, or add nodes.")
    return workers, {"num_cpus": min(cores // workers, _CORES_EACH), "num_gpus": int(on_gpus)}


def _records(chunk: bytes) -> list[Rendered]:
    records = pickle.loads(chunk)
    if isinstance(records, InputError):
        raise records
    return records
