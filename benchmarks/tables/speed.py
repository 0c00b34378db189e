"""Tables of time and memory."""

from benchmarks.tables.figures import FAST, MODELS, PAPER, document_f1, percent, read, table


def headline() -> str:
    seconds = read("prediction_speed")
    test_set = seconds["test_set"]
    times = {FAST: test_set[f"fast_{seconds['default_precision']}"], PAPER: test_set["paper_fp32"]}
    rows = [
        [
            MODELS[name],
            *(document_f1(name, split) for split in ("dev", "test")),
            f"{test_set['paragraphs'] / times[name]:.3g}",
        ]
        for name in times
    ]
    return table(["Model", "Dev F1", "Test F1", "Paragraphs a second"], [*rows, ["The paper reports", 71.9, 65.5, ""]])


def prediction() -> str:
    result, runs = read("prediction_speed"), read(FAST)["runs"]
    seconds = result["test_set"]

    def row(label: str, key: str, *rest: str) -> list[str]:
        speedup = seconds["paper_fp32"] / seconds[key]
        return [label, f"{seconds['paragraphs'] / seconds[key]:.3g}", f"{speedup:.3g}", *rest]

    rows = [row("RoBERTa-large for each entity and step, fp32", "large_per_entity_and_step_fp32", "", "")]
    rows.append(row("`dynapro`, fp32", "paper_fp32", "", document_f1(PAPER, "dev")))
    for name in ("fp32", "bf16", "int8"):
        if f"fast_{name}" in seconds:
            label = f"`dynapro_fast`, {name}" + (" (the default here)" if name == result["default_precision"] else "")
            f1 = percent(runs, "dev", "document", "f1") if name == "fp32" else percent(runs, f"dev_f1_{name}")
            rows.append(row(label, f"fast_{name}", f"{seconds[f'fast_{name}'] / seconds[f'bare_{name}']:.2f}", f1))
    return table(["", "Paragraphs a second", "Times `dynapro`", "Time over the bare encoder's", "Dev F1"], rows)


def training() -> str:
    result = read("training_speed")
    rows = [
        [
            f"{MODELS[config]}, {name}",
            f"{case['epoch_seconds']:,.0f}",
            f"{result[PAPER]['fp32']['epoch_seconds'] / case['epoch_seconds']:.1f}",
            f"{result[PAPER][name]['epoch_seconds'] / case['epoch_seconds']:.1f}",
            case["peak_gb"],
            case["paragraphs"],
        ]
        for config in (PAPER, FAST)
        for name, case in result[config].items()
    ]
    return table(["", "Seconds an epoch", "Times `dynapro` in fp32", "At equal precision", "Peak GB", "Sample"], rows)


def shapes() -> str:
    result = read("prediction_speed")
    found = {name: "yes" if ok else "no" for name, ok in result["last_event_found"].items()}
    rows = [
        [name, f"{1000 * seconds:,.0f}", result["files"].get(name, {}).get("peak_gb", ""), found.get(name, "")]
        for name, seconds in result["shapes"].items()
    ]
    return table(["One procedure", "Milliseconds", "Peak GB", "Finds an event in the last step"], rows)


def commands() -> str:
    result = read("prediction_speed")
    rows = []
    for name, case in result["files"].items():
        if name not in result["shapes"]:
            label = "`dynapro score`, the test set" if name == "dynapro score" else f"`allennlp predict`, {name}"
            rows.append([label, f"{case['seconds']:.1f}", case["peak_gb"]])
        if "python_seconds" in case:
            rows.append([f"The loaded Python predictor, {name}", f"{case['python_seconds']:.1f}", ""])
    return table(["", "Seconds", "Peak GB"], rows)


def hardware() -> str:
    return f"Hardware: {read('prediction_speed')['hardware']}.\n"


def readers() -> str:
    rows = [
        [name, f"{case['procedures']:,}", f"{case['usual']:.2f}", f"{case['tenfold']:.2f}"]
        for name, case in read("scale")["readers"].items()
    ]
    return table(["Reader", "Procedures", "Seconds", "Seconds for ten times as many"], rows)


def attributes() -> str:
    seconds = read("scale")["attributes"]
    return f"Five attributes take {seconds['five'] / seconds['one']:.2f} times as long as one.\n"


def own_data() -> str:
    rows = [
        [
            size,
            f"{run['seconds']:.0f}",
            run["peak_gb"],
            percent([run], "state_accuracy"),
            percent([run], "change", "f1"),
        ]
        for size, run in read("own_data")["runs"].items()
    ]
    return table(["Procedures", "Seconds", "Peak GB", "States right", "Change F1"], rows)


def tracking() -> str:
    result = read("tracking_speed")
    cold, loaded = result["first_result"], result["loaded"]
    rows = [
        ["A script that imports AllenNLP and loads the encoder", f"{cold['bare']:.1f}", "1.00"],
        [
            "`dynapro track` on two sentences, from a cold shell",
            f"{cold['track']:.1f}",
            f"{cold['track'] / cold['bare']:.2f}",
        ],
        ["`dynapro track --help`", f"{cold['help']:.2f}", ""],
    ]
    labels = {
        "predictor": "`dynapro_propara_fast`'s predictor",
        "records": "`Tracker.track_many`, the same records",
        "texts": "`Tracker.track_many`, their raw text with no entities",
    }
    rows += [
        [
            f"{label}, {loaded['paragraphs']} paragraphs",
            f"{loaded[key]:.1f}",
            f"{loaded[key] / loaded['predictor']:.2f}",
        ]
        for key, label in labels.items()
    ]
    return table(["", "Seconds", "Ratio"], rows)


def bulk() -> str:
    result = read("bulk_speed")
    cases = [("`dynapro track`", result["plain"]), ("`dynapro track --ray --workers 1`", result["ray"])]
    cases += [("`dynapro track`, a tiny model on two-step records", case) for case in result["streams"]]
    rows = [
        [name, f"{case['paragraphs']:,}", f"{case['seconds']:.0f}", "" if case is result["ray"] else case["peak_gb"]]
        for name, case in cases
    ]
    hours = result["ray"]["seconds"] / result["ray"]["paragraphs"] * 1e6 / 3600
    return table(["", "Records", "Seconds", "Peak GB"], rows) + (
        f"\nAt Ray's rate above, a million paragraphs take {hours:.0f} hours on one such worker, "
        f"which is {2 * hours:.0f} core-hours.\n"
    )
