from dynapro_allennlp.procedure.words import Span, Words


def test_phrases_are_found_by_stem_within_a_step():
    words = Words(["Water enters the Plant Roots and a plant", "root."])
    assert [words.state(span, 1.0)[:4] for span in words.find("the plant root")] == [("Plant Roots", 1, 17, 28)]
    assert words.find("") == words.find("leaf") == []


def test_spans_hold_whole_words_of_one_step():
    words = Words(["Cafe\u0301, open.", "Go"])
    found = {words.state(span, 1.0).value for span in map(Span._make, words.spans(3))}
    assert found == {"Cafe\u0301", "Cafe\u0301, open", "open", "Go"}
