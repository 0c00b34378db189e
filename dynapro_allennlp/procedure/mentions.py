"""Where a procedure speaks of an entity, and how surely."""

from rapidfuzz import process
from rapidfuzz.distance import Indel

from dynapro_allennlp.procedure.plurals import both_numbers
from dynapro_allennlp.procedure.procedure import Entity, Procedure
from dynapro_allennlp.procedure.words import Span, Words, phrase_stems

# A word is no mention (0), some word of the entity's name, the name's last word, or within the whole name.
PART, HEAD, WHOLE = 1, 2, 3
_FUNCTION_WORDS = {"a", "an", "and", "at", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
_SIMILAR_SPELLING = 0.75


def _names(entity: Entity) -> list[str]:
    return [name for alias in entity.aliases for name in both_numbers(alias)]


def same_entity(first: str, second: str) -> bool:
    """Whether two names share an alias, in any letter case or number."""
    ours, theirs = (set(map(phrase_stems, _names(Entity(name)))) for name in (first, second))
    return not ours.isdisjoint(theirs)


def whole_mentions(words: Words, entity: Entity) -> list[Span]:
    """Of any alias, in any letter case or number."""
    return [span for name in _names(entity) for span in words.find(name)]


def unmentioned(procedure: Procedure, words: Words | None = None) -> list[str]:
    """The entities of whose names the text has not even the last word. What a model says of them is a guess."""
    stems = (words or Words(procedure.steps)).positions
    return [
        entity.name
        for entity in procedure.entities
        if not any(stem in stems for name in _names(entity) for stem in phrase_stems(name)[-1:])
    ]


def mention_levels(words: Words, entity: Entity) -> dict[int, int]:
    """The level of each word that is a mention. With no word of the name in the text, a similar spelling counts."""
    names = list(map(phrase_stems, _names(entity)))
    parts = {stem for name in names for stem in name if stem not in _FUNCTION_WORDS and stem[0].isalnum()}
    heads = {name[-1] for name in names if name}
    levels = {word: HEAD if stem in heads else PART for stem in parts for word in words.positions.get(stem, ())}
    levels |= {word: WHOLE for first, last in whole_mentions(words, entity) for word in range(first, last + 1)}
    return levels or {
        word: PART
        for part in parts
        for stem, _, _ in process.extract_iter(
            part, list(words.positions), scorer=Indel.normalized_similarity, score_cutoff=_SIMILAR_SPELLING
        )
        for word in words.positions[stem]
    }
