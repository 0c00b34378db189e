"""Tables of the bundled model's scores."""

from benchmarks.tables.figures import percent, read, table

_FIGURES = ("precision", "recall", "f1")


def _scores(paths: dict[str, tuple[str, ...]]) -> str:
    runs = read("dynapro_bundled")["runs"]
    rows = [
        [label, percent(runs, "dev", *path, "f1"), *(percent(runs, "test", *path, name) for name in _FIGURES)]
        for label, path in paths.items()
    ]
    return table(["", "Dev F1", "Test P", "Test R", "Test F1"], rows)


def bundled_given() -> str:
    return _scores(
        {
            "In-house: creations, moves and destructions": ("in_house", "events", "location"),
            "In-house: changes of the other four attributes": ("in_house", "events", "other"),
            "ProPara: document level": ("propara", "document"),
            "OpenPI: moves": ("openpi", "events", "location"),
            "OpenPI: changes of the other four attributes": ("openpi", "events", "other"),
        }
    )


def bundled_raw() -> str:
    corpora = {"in_house": "In-house, location", "in_house_all": "In-house, all attributes", "propara": "ProPara"}
    return _scores(
        {
            f"{label}: {kind}": ("raw_text", key, kind)
            for key, label in corpora.items()
            for kind in ("entities", "events")
        }
    )
