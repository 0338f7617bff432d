"""Whether a clause is negated."""

import re
from bisect import bisect_left

from profinder.text.english.lexicon import words
from profinder.text.english.predicates import LIGHT_VERBS, UNDERGOING_VERBS
from profinder.text.english.tree import SUBJECTS, Tree, Word

_NEGATIONS = words("not n't nt never no neither nor")
_NOBODY = words("nobody none nothing neither noone")
_ONLY = words("only just merely simply")
_EVIDENCE = words("sign evidence report indication trace history case")
# "The W/O" is something else, such as a work order.
_WITHOUT = re.compile(
    r"(?<!\bthe )(?<!\ba )(?<![\w/])(?:without|w/ ?o(?:ut)?|w\.o\.|sans|instead of|in lieu of) ",
    re.IGNORECASE,
)


def after_without(tree: Tree) -> set[Word]:
    """The words that "w/o" and its kin negate. The parser seldom takes those for prepositions."""
    negated = set()
    for match in _WITHOUT.finditer(tree.text):
        at = bisect_left(tree.tokens, match.end(), key=lambda token: token.core[0])
        for word in tree.tokens[at : at + 5]:
            is_gerund = (
                word.lower.endswith("ing") and word.pos != "ADJ" and word.lower not in ("being", "having")
            )
            is_modifier = word.pos in ("DET", "ADJ", "ADV", "AUX") or word.dep in ("amod", "compound", "poss")
            if is_gerund or not is_modifier:
                negated |= {word, *(other for other in word.kids("conj") if other.tag == word.tag)}
                break
    return negated


def is_negated(word: Word) -> bool:
    while not _says_no(word):
        if not (above := _scope(word)):
            return False
        word = above
    return True


def _says_no(word: Word) -> bool:
    markers = word.kids("neg", "advmod", "det", "preconj", "intj")
    markers += [conjunction for conjunction in word.kids("cc") if conjunction.i < word.i]
    markers += [negation for child in word.kids("aux", "auxpass", "advmod") for negation in child.kids("neg")]
    for marker in markers:
        is_emphatic = any(
            near.lower in _ONLY and 0 < near.i - marker.i <= 1 for near in (*word.children, marker.head)
        )
        if (
            marker.lower in _NEGATIONS
            and not is_emphatic
            and not any(child.lower in _ONLY for child in marker.children)
        ):
            return True
    if word.dep in ("pcomp", "pobj") and word.head.lower in ("without", "than"):
        return word.head.lower == "without" or any(child.lower == "rather" for child in word.head.children)
    return word.pos != "NOUN" and any(map(_is_nobody, word.kids(*SUBJECTS, "dobj", "attr")))


def _is_nobody(noun: Word) -> bool:
    return noun.lower in _NOBODY or any(
        child.lower in ("no", "neither", "none") for child in noun.kids("det", "preconj", "part")
    )


def _scope(word: Word) -> Word | None:
    """The word whose negation covers it too."""
    above = word.head
    if word.is_root:
        return None
    if word.dep == "conj":
        # "Did not lock it or wear gloves" denies both, and "did not stop and hit a cyclist" only the first.
        if word.has(*SUBJECTS, "aux", "auxpass", "det"):
            return above if any(conjunction.lower == "nor" for conjunction in above.kids("cc")) else None
        last = word
        while not last.head.has("cc") and last.has("conj"):
            last = last.kids("conj")[0]
        joins = [conjunction.lower for conjunction in last.head.kids("cc")]
        is_nobody = any(map(_is_nobody, above.kids(*SUBJECTS))) and "but" not in joins
        return above if is_nobody or "or" in joins or "nor" in joins else None
    if word.dep in ("acomp", "attr") or (word.dep in ("advmod", "prt") and above.lemma == "be"):
        return above if word.pos != "NOUN" or above.has("expl") else None
    if word.dep == "dobj" and word.pos == "NOUN":
        return above if above.lemma in LIGHT_VERBS or above.lemma in UNDERGOING_VERBS else None
    if word.dep == "pobj" and above.lower == "of" and above.head.lemma in _EVIDENCE:
        return above.head
    if word.dep == "xcomp" and above.lemma in ("begin", "start", "seem", "appear", "go"):
        return above
    return None
