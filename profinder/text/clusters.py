"""Reads the coreference that a spaCy component has left on a `Doc`."""

from spacy.tokens import Doc


def clusters(doc: Doc) -> list[list[int]] | None:
    """The token numbers of the heads of each entity's mentions, or None if nothing was resolved."""
    groups = [group for key, group in doc.spans.items() if key.startswith("coref")]  # spacy-experimental's.
    found = [[span.root.i for span in group] for group in groups]
    if Doc.has_extension("coref_clusters") and doc._.coref_clusters:  # fastcoref's, by characters.
        spans = (
            [doc.char_span(a, b, alignment_mode="expand") for a, b in group] for group in doc._.coref_clusters
        )
        found += [[span.root.i for span in group if span] for group in spans]
    if Doc.has_extension("coref_chains") and doc._.coref_chains:  # Coreferee's.
        found += [[mention.root_index for mention in chain] for chain in doc._.coref_chains]
    return [heads for heads in found if heads] or None
