"""The attributes of each gold element, from FrameNet's labels and from a dependency parse."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Token

from profinder.framenet.examples import Row
from profinder.framenet.release import Annotation, Sentence
from profinder.text.clause import Span
from profinder.text.english.narrow.entity_types import entity_type, lemma, noun_classes
from profinder.text.english.narrow.rules import is_passive
from profinder.text.english.narrow.syntax import NOMINAL, children, label
from profinder.text.normalise import CleanText

_VERBAL = ("VERB", "AUX")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_LONGEST_PATH = 5


def exemplar_rows(sentence: Sentence, clean: CleanText, doc: Doc) -> Iterator[Row]:
    """The sentence's rows of the table "elements". The paper uses exemplars only, and no documents."""
    if sentence.genre == "exemplar" and len(doc):
        offsets = [clean.original_span(token.idx, token.idx + len(token)) for token in doc]
        for at, annotation in enumerate(sentence.annotations):
            yield from (("elements", at, row) for row in element_rows(doc, offsets, annotation))


def element_rows(doc: Doc, offsets: Sequence[Span], annotation: Annotation) -> Iterator[dict[str, str]]:
    """A row of attributes for each element. `offsets` are the tokens' spans in the annotated text.

    An attribute that differs between the two conditions comes twice, as `annotated_pt` and `parsed_pt`.
    """

    def covering(start: int, end: int) -> list[Token]:
        inside = [token for token, (a, b) in zip(doc, offsets, strict=True) if a < end and b > start]
        return inside or [doc[-1]]  # A few spans hold only white space, or lie beyond the text.

    target = head_of([token for span in annotation.target for token in covering(*span)])
    shared = {
        "target": annotation.unit,
        "frame": annotation.frame,
        "voice": "passive" if target.tag_ == "VBN" and is_passive(target) else "active",
        "target_tag": target.tag_,
        "target_link": label(target),
    }
    for element in annotation.elements:
        words = covering(element.start, element.end)
        head = head_of(words)
        kind, content = phrase_type(head, words), _content(head, words)
        position = "before" if words[-1].i < target.i else "after" if words[0].i > target.i else "around"
        gap = max(target.i - words[-1].i, words[0].i - target.i, 0)
        yield shared | {
            "role": element.role,
            "annotated_pt": element.phrase_type,
            "annotated_gf": element.function,
            "parsed_pt": kind,
            "parsed_gf": grammatical_function(head) if kind == "NP" else "",
            "position": position,
            "head": lemma(head),
            "marker": words[0].lower_ if kind.startswith(("PP", "S", "VP")) else "",
            "first": words[0].lower_,
            "last": words[-1].lower_,
            "content": lemma(content),
            "content_tag": content.tag_,
            "content_type": entity_type(content) if content.pos_ in NOMINAL else content.pos_,
            "content_class": noun_classes().get(lemma(content), "") if content.pos_ == "NOUN" else "",
            "content_ending": content.lower_[-3:],
            "link": label(head),
            "path": path(target, head),
            "length": str(len(words).bit_length()),
            "gap": position + str(gap.bit_length()),
            "preceding": doc[words[0].i - 1].lower_ if words[0].i else "",
        }


def head_of(words: Sequence[Token]) -> Token:
    """The words' syntactic head. If they are not one subtree, it is the head of the largest."""
    inside = {word.i for word in words}
    roots = [word for word in words if word.head.i not in inside or word.head == word]
    return max(roots, key=lambda root: (not root.is_punct, sum(w.i in inside for w in root.subtree)))


def phrase_type(head: Token, words: Sequence[Token]) -> str:
    """The category of the phrase, under FrameNet's names for them."""
    if head.pos_ in ("ADP", "SCONJ") or label(head) in ("prep", "agent"):
        return "PPing" if any(word.tag_ == "VBG" for word in children(head, "pcomp")) else "PP"
    if head.pos_ in _VERBAL:
        dependents = [child for child in head.children if child in words]
        if words[0].tag_ in ("WDT", "WP", "WRB") or words[0].lower_ in ("if", "whether"):
            return "Sinterrog"
        if any(label(child) in _SUBJECTS for child in dependents):
            return "Sfin"
        if any(child.tag_ == "TO" for child in dependents):
            return "VPto"
        return {"VBG": "VPing", "VBN": "VPed", "VB": "VPbrst"}.get(head.tag_, "VPfin")
    if head.pos_ in (*NOMINAL, "DET"):
        return {"poss": "Poss", "compound": "N"}.get(label(head), "NP")
    return {"ADJ": "AJP", "ADV": "AVP"}.get(head.pos_, head.pos_)


def grammatical_function(head: Token) -> str:
    """Gildea and Jurafsky's rule, on dependencies: a noun phrase is a subject if it reaches the nearest
    verb above it as one, and otherwise an object."""
    for below, above in zip((head, *head.ancestors), head.ancestors, strict=False):
        if above.pos_ in _VERBAL:
            return "Ext" if label(below) in _SUBJECTS else "Obj"
    return ""


def path(source: Token, goal: Token) -> str:
    """The labels on the way up from `source`, and then down to `goal`."""
    up, down = [source, *source.ancestors], [goal, *goal.ancestors]
    while up and down and up[-1] == down[-1]:
        up.pop()
        down.pop()
    steps = [f"<{label(word)}" for word in up] + [f">{label(word)}" for word in reversed(down)]
    return "".join(steps) if len(steps) <= _LONGEST_PATH else "far"


def _content(head: Token, words: Sequence[Token]) -> Token:
    """The word that says what the phrase is about: a preposition's object, and not the preposition."""
    while objects := [child for child in children(head, "pobj", "pcomp", "prep") if child in words]:
        if head.pos_ not in ("ADP", "SCONJ", "ADV") and label(head) not in ("prep", "agent"):
            break
        head = objects[0]
    return head
