import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynapro_allennlp.formats.text import split_steps

STEPS = ["Pour approx. 1.5 ml. of water into a tube.", "Heat it to 95 °C for 5 min.", "Put the tube on ice."]
BARE = ["Boil the water", "Add the pasta", "Drain it"]


def listed(marker, steps=STEPS, separator="\n"):
    return separator.join(marker.format(n=n, a="abc"[n - 1]) + step for n, step in enumerate(steps, 1))


def plain(text):
    return [" ".join(step.split()) for step in split_steps(text).steps]


@pytest.mark.parametrize(
    "marker",
    [
        *("", "{n}. ", "{n}.", "{n}) ", "({n}) ", "1. ", "Step {n}: ", "**Step {n}.** ", "### Step {n} - ", "2.{n} "),
        *("{a}) ", "- ", "* ", "• ", "- [ ] ", "    {n}. ", "> ", "Step {n}\n"),
    ],
)
@pytest.mark.parametrize("separator", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("steps", [STEPS, BARE])
def test_each_kind_of_list_gives_its_items(marker, separator, steps):
    assert plain(listed(marker, steps, separator)) == steps


@pytest.mark.parametrize("text", [" ".join(STEPS), listed("{n}. ", separator=" ")])
def test_one_line_is_cut(text):
    assert plain(text) == STEPS


@pytest.mark.parametrize("width", range(40, 90, 3))
def test_wrapping_makes_no_difference(width):
    steps = [*STEPS, "Dr. Lee then takes it to the Central Lab in Leeds and warms it to 37.", "It melts."]
    assert plain(textwrap.fill(" ".join(steps), width)) == steps
    items = (textwrap.fill(f"{n}. {step}", width, subsequent_indent="   ") for n, step in enumerate(STEPS, 1))
    assert plain("\n".join(items)) == STEPS


def test_a_long_paragraph_is_cut_as_a_short_one_is():
    assert plain(" ".join(STEPS * 200)) == STEPS * 200


def test_long_lines_with_no_full_stops_are_steps():
    steps = ["Put the flour, the sugar and the butter in a large bowl", "Rub them together with your fingers"]
    assert plain("\n".join(steps)) == steps


def test_lower_case_lines_are_steps():
    assert plain("\n".join(BARE).lower()) == [step.lower() for step in BARE]


def test_lower_case_sentences_are_steps():
    steps = ["add 2 tbsp. salt to approx. half of the water.", "boil it.", "drain it."]
    assert plain(" ".join(steps)) == steps


def test_an_item_of_two_sentences_is_one_step():
    assert plain("1. Boil it. Stir it.\n2. Drain it.") == ["Boil it. Stir it.", "Drain it."]


@pytest.mark.parametrize(
    "head",
    [
        "# Tubes\n\n## Ingredients\n\n- 2 eggs\n- 1 tube\n\n## Method\n\n",
        "Tubes\n=====\n\n**Ingredients**\n* 2 eggs\n* 1 tube\n\n**Method**\n",
        "Tubes\n\nIngredients:\n2 eggs\n1 tube\n\nMethod:\n",
    ],
)
def test_headings_and_supplies_are_set_aside_and_reported(head):
    found = split_steps(head + listed("{n}. "))
    assert list(found.steps) == STEPS
    assert [line.strip("*:") for line in found.others] == ["Tubes", "Ingredients", "2 eggs", "1 tube", "Method"]


def test_a_lone_heading_and_an_order_with_a_colon_are_steps():
    assert plain("# Boil the water") == ["Boil the water"]
    assert plain("Mix the following:\n- salt\n- sand") == ["Mix the following:", "salt", "sand"]


@given(st.lists(st.sampled_from([*" \n\r\t#-*.:>é", "1. ", "2) ", "Step 2", "Tools:", "Heat it", "\n\n", "\u2028"])))
def test_steps_are_slices_in_order_and_no_word_is_lost(parts):
    text = "".join(parts)
    steps, offsets, others = split_steps(text)
    assert all(step.strip() and text.startswith(step, at) for step, at in zip(steps, offsets, strict=True))
    assert list(offsets) == sorted(set(offsets))
    assert "|".join(steps + others).count("Heat") == text.count("Heat")
