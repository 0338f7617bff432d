"""When a category has no label for a text: the text is about something else, or no label's name fits it.

A softmax can't tell, since it compares the labels only with each other.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from jaxtyping import Bool, Float
from torch import Tensor

from profinder.columns.label_signals import LABEL_SIGNALS
from profinder.text.english.questions import is_catch_all

# A logistic regression of whether a text is from the column's own sheet, or from another. Its inputs are the
# best label's cosine with the text, the reader's probability of an answer, that times the best label's cosine
# with the answer, and the question's cosine with the text.
_ON_TOPIC, _ON_TOPIC_BIAS = (4.5, -1.2, 2.6, 14.4), -4.2
_LEAST_ON_TOPIC, _LEAST_FIT, _NO_FLOOR = -1.2, 0.32, -100.0
_PLAIN_FIT = 0.45  # A label that fits so well shows the topic, however vague the question is.
_SHARED_WORDS, _ANSWERED = 0.3, 0.1  # What each adds to a cosine.
_BEST_WORD, _USUAL_WORD = 0.4, 0.15  # What that signal adds, from this level.
_FURTHER_LABEL = 0.1  # A list's second label must fit better than its first.
_RARE, _MARGINS = 0.03, (0.5, 0.02)
_OTHER = 0.6  # The probability of "other", where nothing else fits.


class Support(NamedTuple):
    """For each document, the log-odds that it bears on the question, and how well each label's name fits."""

    on_topic: Float[Tensor, " document"]
    fits: Float[Tensor, "document label"]

    @classmethod
    def of(
        cls,
        signals: Float[Tensor, "document label signal"],
        answered: Float[Tensor, " document"],
        asked: Float[Tensor, " document"],
    ) -> Self:
        """`signals` are the classifier's, and `asked` is the cosine of the question with each text."""
        of_text, of_answer, words = signals[..., 0], signals[..., 1], signals[..., 2:4].amax(2)
        inputs = torch.stack([of_text.amax(1), answered, answered * of_answer.amax(1), asked], 1)
        fits = torch.maximum(of_text, of_answer * (2 * answered[:, None]).clamp(max=1))
        fits = fits + _SHARED_WORDS * words + _ANSWERED * answered[:, None]
        fits = fits + _BEST_WORD * (signals[..., LABEL_SIGNALS.index("best word")] - _USUAL_WORD)
        return cls(inputs @ torch.tensor(_ON_TOPIC) + _ON_TOPIC_BIAS, fits)


class Floors(NamedTuple):
    """The least `Support` with which a label is given."""

    on_topic: float
    fit: float

    @classmethod
    def of(cls, support: Support, is_typed: Bool[Tensor, "row label"], *, has_question: bool) -> Self:
        """The floors, lowered to let the typed labels pass. Those may be codes, which fit no text."""
        rows = len(is_typed)
        typed = support.on_topic[:rows][is_typed.any(1)], support.fits[:rows][is_typed]
        least = (
            float(of.quantile(_RARE)) - margin if len(of) else torch.inf
            for of, margin in zip(typed, _MARGINS, strict=True)
        )
        return cls(*map(min, (_LEAST_ON_TOPIC if has_question else _NO_FLOOR, _LEAST_FIT), least))

    def passed(
        self,
        chances: Sequence[tuple[str, float]],
        labels: Sequence[str],
        on_topic: float,
        fits: Sequence[float],
    ) -> list[tuple[str, float]]:
        """The labels that a text supports, with their probabilities. With none, "other" if there is one."""
        if (on_topic < self.on_topic and max(fits) < _PLAIN_FIT) or not chances:
            return []
        kept = [
            (label, chance)
            for rank, (label, chance) in enumerate(chances)
            if (
                fits[labels.index(label)] >= self.fit + _FURTHER_LABEL * (rank > 0) * (self.fit == _LEAST_FIT)
            )
            or (is_catch_all(label) and not rank)
        ]
        return kept or [(label, _OTHER) for label in labels if is_catch_all(label)][:1]
