"""Scores two baselines on OpenPI, and writes benchmarks/results/openpi_baselines.json.

One predicts no change. In the other, a keyword sets its value for every entity that its step mentions.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks import provenance
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.procedure import LOCATION, UNKNOWN, Entity, Procedure, Timeline
from dynapro_allennlp.procedure.timeline import held_values
from dynapro_allennlp.procedure.words import ARTICLES, Words
from dynapro_allennlp.scoring.scores import score

KEYWORDS = {
    "temperature": {
        "hot": "bake boil broil cook fry grill heat melt microwave preheat roast simmer steam toast",
        "warm": "thaw warm",
        "cool": "cool",
        "cold": "chill freeze freezer fridge refrigerate refrigerator",
    },
    "cleanness": {"clean": "clean dust rinse scrub sweep vacuum wash wipe", "dirty": "smear soil spill stain"},
    "wetness": {"wet": "dampen dip moisten rinse soak spray submerge wash wet", "dry": "blot drain dry wring"},
    "fullness": {"full": "fill load pack pour stuff", "empty": "drain dump empty"},
}
MOVING = "add apply attach drop insert lay move place pour put set spread store transfer"
PREPOSITIONS = "in inside into on onto over to"

Events = Callable[[Words, Entity, str], Iterator[tuple[int, str]]]


def _keyword_events(words: Words, entity: Entity, attribute: str) -> Iterator[tuple[int, str]]:
    def positions(keywords: str, step: int) -> list[int]:
        return sorted(first for word in keywords.split() for first, _ in words.find(word) if words.step[first] == step)

    for mention in words.find(entity.name):
        step = words.step[mention.first]
        if attribute != LOCATION:
            yield from ((step, value) for value, keywords in KEYWORDS[attribute].items() if positions(keywords, step))
        elif positions(MOVING, step):
            # The place is the word after the next preposition and any article.
            following = [word + 1 for word in positions(PREPOSITIONS, step) if word > mention.last]
            rest = (word for word in range(following[0], len(words)) if words.step[word] == step) if following else ()
            for place in (words.steps[step][words.start[word] : words.end[word]] for word in rest):
                if place.lower() not in {*ARTICLES, "your"}:
                    yield step, place
                    break


def predict(gold: Procedure, events: Events) -> Procedure:
    words, timelines = Words(gold.steps), []
    for timeline in gold.timelines:
        changes = dict(events(words, Entity(timeline.entity), timeline.attribute))
        values = held_values(UNKNOWN, changes, len(gold.steps))
        timelines.append(Timeline.from_values(timeline.entity, timeline.attribute, values))
    return replace(gold, timelines=tuple(timelines))


BASELINES: dict[str, Events] = {"No change": lambda *_: iter(()), "Verb keywords": _keyword_events}


def main() -> None:
    golds = {split: read_procedures(f"openpi:{split}") for split in ("dev", "test")}
    results = {
        name: {split: score([(predict(p, events), p) for p in gold])["attributes"] for split, gold in golds.items()}
        for name, events in BASELINES.items()
    }
    provenance.write("openpi_baselines", "python -m benchmarks.openpi_baselines", {"baselines": results})


if __name__ == "__main__":
    main()
