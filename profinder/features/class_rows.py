"""Ties classes of verbs to a corpus's vocabulary of event heads."""

from collections.abc import Collection, Mapping, Sequence

from profinder.features.verb_classes import VerbClasses
from profinder.model.class_prior import ClassCategorical
from profinder.model.emissions import Categorical

CLASS = "<class> "
"""The start of a symbol that stands for a class's unknown verbs."""


def class_symbols(classes: VerbClasses, vocabulary: Collection[str]) -> dict[str, list[str]]:
    """Each verb's classes, likeliest first. Classes with no word in the vocabulary are left out."""
    useful = {verb_class.id for word in vocabulary for verb_class in classes.of(word)}
    verbs = sorted({verb for verb_class in classes if verb_class.id in useful for verb in verb_class.verbs})
    return {
        verb: [CLASS + verb_class.id for verb_class in classes.of(verb) if verb_class.id in useful]
        for verb in verbs
    }


def with_classes(
    plain: Categorical, ids: Mapping[str, int], classes_of: Mapping[str, Sequence[str]], strength: float
) -> ClassCategorical:
    """The emission with a prior over classes. A verb's nth class is 1/n as likely as its first."""
    members = tuple(
        (ids[verb], ids[symbol], 1 / rank / sum(1 / n for n in range(1, len(symbols) + 1)))
        for verb, symbols in classes_of.items()
        if verb in ids
        for rank, symbol in enumerate(symbols, start=1)
    )
    n_words = sum(not symbol.startswith(CLASS) for symbol in ids)
    return ClassCategorical(**vars(plain), n_words=n_words, strength=strength, members=members)
