from dynapro_allennlp.decoding.updates import while_existing
from dynapro_allennlp.procedure import Timeline


def test_an_attribute_has_a_value_only_while_the_entity_exists():
    location = Timeline.from_values("e", "location", ["-", "-", "pan", "pan", "-"])
    temperature = Timeline.from_values("e", "temperature", ["?", "cold", "cold", "hot", "hot"])
    assert while_existing(temperature, location) == Timeline.from_values(
        "e", "temperature", ["-", "-", "cold", "hot", "-"]
    )
