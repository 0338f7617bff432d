"""ProFinder: probabilistic frame induction.

The public names are those in `__all__`. Everything in the sub-packages is internal.
"""

from typing import TYPE_CHECKING

from profinder.errors import ProFinderError, ProFinderWarning

if TYPE_CHECKING:
    from profinder.estimator import ProFinder
    from profinder.features.verb_classes import VerbClasses

__all__ = ["ProFinder", "ProFinderError", "ProFinderWarning", "VerbClasses", "sample_texts"]
__version__ = "0.3.0"


def sample_texts() -> list[str]:
    """175 short, model-written news items about five scenarios, for trying ProFinder out."""
    from profinder.readers.files import SAMPLE, read_corpus

    return [document.text for document in read_corpus(SAMPLE)]


def __getattr__(name: str) -> object:
    # Imported on demand, so that `profinder.model` runs where spaCy is not installed.
    if name == "ProFinder":
        from profinder.estimator import ProFinder

        return ProFinder
    if name == "VerbClasses":
        from profinder.features.verb_classes import VerbClasses

        return VerbClasses
    raise AttributeError(f"module 'profinder' has no attribute {name!r}")
