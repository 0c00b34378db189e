"""The English plurals that a stemmer does not join to their singulars."""

_IRREGULAR = """
calf calves, elf elves, half halves, hoof hooves, knife knives, leaf leaves, life lives, loaf loaves, scarf scarves,
sheaf sheaves, shelf shelves, thief thieves, wife wives, wolf wolves, child children, foot feet, goose geese,
louse lice, man men, mouse mice, ox oxen, person people, tooth teeth, woman women, alveolus alveoli,
bacillus bacilli, bacterium bacteria, bus buses, cactus cacti, cilium cilia, fungus fungi, gas gases, lens lenses,
matrix matrices, medium media, mitochondrion mitochondria, nucleus nuclei, ovum ova, stoma stomata, stratum strata,
virus viruses
"""
_PLURALS = dict(pair.split() for pair in _IRREGULAR.split(","))
_OTHER = _PLURALS | {plural: singular for singular, plural in _PLURALS.items()}


def both_numbers(phrase: str) -> list[str]:
    """The phrase and, if its last word has an irregular plural, the phrase in the other number."""
    *rest, last = phrase.lower().split()
    return [phrase, " ".join([*rest, _OTHER[last]])] if last in _OTHER else [phrase]
