import pytest

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.records import from_record
from dynapro_allennlp.procedure import Attribute
from dynapro_allennlp.training.attributes import infer_attributes


def labelled(attribute, values, named=True):
    return [
        from_record(
            {
                "steps": [f"It is {value}." if named else "Wait."],
                "timelines": [{"entity": "it", "attribute": attribute, "states": ["?", value]}],
            }
        )
        for value in values
    ]


@pytest.mark.parametrize(
    ("name", "values", "named", "classes"),
    [
        ("colour", ["Red", "red", "blue", "blue"], True, ("Red", "blue")),
        ("colour", [f"c{i}" for i in range(20)] * 2, True, tuple(sorted(f"c{i}" for i in range(20)))),
        ("colour", [f"c{i}" for i in range(21)] * 2, True, ()),
        ("owner", ["Ann", "Bo", "Cy"], True, ()),
        ("mood", ["glad", "sad"], False, ("glad", "sad")),
        ("location", ["pan", "pot"] * 3, True, ()),
        ("location", ["indoors", "outdoors"] * 3, False, ("indoors", "outdoors")),
    ],
)
def test_few_recurring_values_are_classes(name, values, named, classes):
    [attribute] = infer_attributes(labelled(name, values, named), [], [], [])
    assert (attribute.name, attribute.classes) == (name, classes)


def test_flags_override_and_must_name_an_attribute():
    data = labelled("colour", ["red"] * 3) + labelled("owner", ["Ann", "Bo"])
    assert [found.classes for found in infer_attributes(data, [], ["owner"], ["colour"])] == [(), ("Ann", "Bo")]
    with pytest.raises(InputError, match=r"'color'.*'colour'"):
        infer_attributes(data, [], ["color"], [])


def test_a_known_attribute_keeps_its_question_and_its_classes():
    known = Attribute("colour", "What colour is {entity}?", ("red", "green"))
    [attribute] = infer_attributes(labelled("colour", ["RED", "blue"]), [known], [], [])
    assert attribute == Attribute("colour", known.question, ("red", "green", "blue"))
