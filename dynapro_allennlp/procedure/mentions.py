"""Where a procedure speaks of an entity, and how surely."""

from rapidfuzz import process
from rapidfuzz.distance import Indel

from dynapro_allennlp.procedure.procedure import Entity
from dynapro_allennlp.procedure.words import Words, phrase_stems

# A word is no mention (0), some word of the entity's name, the name's last word, or within the whole name.
PART, HEAD, WHOLE = 1, 2, 3
_FUNCTION_WORDS = {"a", "an", "and", "at", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
_SIMILAR_SPELLING = 0.75


def mention_levels(words: Words, entity: Entity) -> dict[int, int]:
    """The level of each word that is a mention. With no word of the name in the text, a similar spelling counts."""
    names = [phrase_stems(alias) for alias in entity.aliases]
    parts = {stem for name in names for stem in name if stem not in _FUNCTION_WORDS and stem[0].isalnum()}
    heads = {name[-1] for name in names if name}
    levels = {word: HEAD if stem in heads else PART for stem in parts for word in words.positions.get(stem, ())}
    levels |= {word: WHOLE for first, last in words.mentions(entity) for word in range(first, last + 1)}
    return levels or {
        word: PART
        for part in parts
        for stem, _, _ in process.extract_iter(
            part, list(words.positions), scorer=Indel.normalized_similarity, score_cutoff=_SIMILAR_SPELLING
        )
        for word in words.positions[stem]
    }
