import json
from pathlib import Path

import pytest

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.reading import one_split, read_procedures
from dynapro_allennlp.formats.records import from_record

RECIPE = {
    "id": "toast",
    "split": "train",
    "ingredient_list": ["rye_bread", "butter"],
    "text": {"2": ["serve", "."], "0": ["grill", "bread", "-LRB-", "thin", "-rrb-"], "1": ["plate", "with", "butter"]},
    "ingredients": {"1": [0, 1], "0": [0]},
    "events": {"1": {"location": ["plate"]}, "0": {"location": ["grill"], "colour": ["brown"]}},
}


def rows(procedure, attribute):
    return {timeline.entity: ",".join(timeline.values) for timeline in procedure.timelines_of(attribute)}


def test_an_event_applies_to_the_ingredients_of_its_step():
    recipe = from_record(RECIPE)
    assert recipe.steps == ("grill bread ( thin )", "plate with butter", "serve .")
    assert rows(recipe, "location") == {"rye bread": "?,grill,plate,plate", "butter": "?,?,plate,plate"}
    assert rows(recipe, "colour") == {"rye bread": "?,brown,brown,brown", "butter": "?,?,?,?"}
    assert set(rows(recipe, "shape").values()) == {"?,?,?,?"}


def test_the_real_record(propara):
    [recipe] = read_procedures(Path(propara, "npn-cooking"))
    assert rows(recipe, "location")["carrot"] == "?,?,?,?,board,bowl,bowl"
    assert rows(recipe, "shape")["carrot"] == "?,?,deformed,deformed,molded,molded,molded"


def test_a_folder_and_a_list_give_the_same_splits(tmp_path):
    recipes = [RECIPE | {"id": str(index), "split": split} for index, split in enumerate(["train", "dev", "train"])]
    (tmp_path / "corpus").mkdir()
    for recipe in recipes:
        (tmp_path / "corpus" / f"{recipe['id']}.json").write_text(json.dumps(recipe, indent=int(recipe["id"]) or None))
    (tmp_path / "list.json").write_text(json.dumps(recipes))
    for source in (tmp_path / "corpus", tmp_path / "list.json"):
        assert [recipe.id for recipe in one_split(f"{source}:train")] == ["0", "2"]
        with pytest.raises(InputError, match=r"mixes the splits.*:train"):
            list(one_split(source))
        with pytest.raises(InputError, match=r"'test'; use one of \['dev', 'train'\]"):
            read_procedures(f"{source}:test")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"text": {"0": ["a"], "2": ["b"]}}, 'no step "1"'),
        ({"text": "Grill it."}, "a key for each step"),
        ({"ingredients": {"0": [2]}}, "ingredient 2"),
        ({"events": {"3": {}}}, "the step '3'"),
        ({"events": {"0": {"location": "pan"}}}, "'pan'; make it a list"),
    ],
)
def test_faults_are_named(change, words):
    with pytest.raises(InputError, match=words):
        from_record(RECIPE | change)
