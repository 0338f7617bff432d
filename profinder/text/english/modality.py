"""Whether a clause's event happened: it is asserted, or only possible, planned, averted or denied.

A word's own auxiliaries and adverbs decide, or else the word that governs it. The governors are the
implicative and intensional words of English (after Karttunen 1971), of no domain in particular.
"""

from profinder.text.english.kinds import is_animate
from profinder.text.english.lexicon import words
from profinder.text.english.negation import is_negated
from profinder.text.english.participants import is_passive, subjects
from profinder.text.english.predicates import LIGHT_VERBS, UNDERGOING_VERBS
from profinder.text.english.tree import SUBJECTS, Word

ASSERTED, POSSIBLE, PLANNED, AVERTED, DENIED = "asserted", "possible", "planned", "averted", "denied"


def _by_word(**groups: str) -> dict[str, str]:
    return {word: modality for modality, group in groups.items() for word in group.split()}


_GOVERNORS = _by_word(
    averted="fail failure refuse refusal forget neglect omit unable inability prevent prevention avoid"
    " avert foil thwart forestall cancel call_off abort",
    planned="plan intend intention aim want wish hope seek try attempt effort bid decide decision agree"
    " promise vow pledge threaten offer propose proposal prepare schedule plot conspire ask urge order"
    " request demand call recommend advise instruct need require about ready due set poised willing"
    " supposed consider",
    possible="expect expectation predict prediction forecast anticipate anticipation project fear worry"
    " concern risk threat danger chance possibility prospect potential likelihood likely unlikely possible"
    " probable suspect speculate speculation doubt wonder bet warn rumor rumour imagine hypothesis",
    denied="deny denial refute dispute disprove",
)
_GOVERNORS_OF_TO = _by_word(averted="decline", planned="tell mean look move go expected")
_PREVENTING = words(
    "stop keep block bar ban prohibit deter discourage save protect refrain restrain dissuade"
)
_ENTAILING = words("manage able succeed bother remember dare get happen")
_NO_CUE_FOR_OBJECT = words(
    "forget neglect refuse offer ask order call set consider try prepare agree project dispute warn worry"
    " concern fail"
)
_CUE_ONLY_WITH_FOR = words("failure concern worry order demand attempt call")
_ADVERBS = _by_word(
    averted="nearly almost", possible="possibly probably perhaps maybe likely potentially presumably"
)
_ADJECTIVES = _by_word(
    averted="attempted failed foiled aborted thwarted near botched",
    planned="planned proposed scheduled upcoming forthcoming intended impending",
    possible="possible potential probable likely expected anticipated suspected feared projected future"
    " any further",
)
_MODALS = words("could may might can would should must 'd ca ought")
_CONDITIONS = words("if unless whether lest")


def modality(word: Word) -> str:
    """The modality of a clause's head, from the first word at or above it that decides."""
    while not (found := _marked_modality(word)):
        governor, link = _governor(word)
        if governor is None:
            return ASSERTED
        if cue := _cue(word, governor, link):
            if cue != AVERTED or not is_negated(governor):
                return POSSIBLE if cue == DENIED and is_negated(governor) else cue
        elif governor.lemma in _ENTAILING and link in ("xcomp", "in") and is_negated(governor):
            return AVERTED
        elif _is_purpose(word, governor, link):
            return PLANNED
        elif not _inherits(word, governor, link):
            return ASSERTED
        word = governor
    return found


def is_ahead(word: Word) -> bool:
    """Whether a clause's event is yet to come. It isn't in "may have failed", or "tried to open it"."""
    if modality(word) not in (PLANNED, POSSIBLE) or word.tag == "VBD":
        return False
    is_perfect = any(helper.lemma == "have" for helper in word.kids("aux"))
    was_purpose = word.dep == "advcl" and word.head.tag == "VBD"
    return not (is_perfect or was_purpose or word.head.lemma in ("try", "attempt"))


def _marked_modality(word: Word) -> str | None:
    """The modality that a word's auxiliaries, adverbs or adjectives give it, if any."""
    if word.pos == "NOUN":
        return next(
            (_ADJECTIVES[child.lower] for child in word.kids("amod", "det") if child.lower in _ADJECTIVES),
            None,
        )
    helpers = word.kids("aux", "auxpass")
    for adverb in word.kids("advmod"):
        is_amount = word.lemma in ("double", "triple", "halve") or word.pos != "VERB"
        if adverb.lower in _ADVERBS and not (is_amount and _ADVERBS[adverb.lower] == AVERTED):
            return _ADVERBS[adverb.lower]
    if any(marker.lower in _CONDITIONS for marker in word.kids("mark")) or (
        word.is_root and any(child.text == "?" for child in word.children)
    ):
        return POSSIBLE
    for helper in helpers:
        if helper.lemma in ("will", "shall") or helper.lower in ("'ll", "wo"):
            return PLANNED if is_passive(word) or any(map(is_animate, subjects(word))) else POSSIBLE
        if helper.lower in _MODALS:
            was_unable = (
                helper.lower == "could"
                and is_negated(word)
                and all(helper.lemma != "have" for helper in helpers)
            )
            return ASSERTED if was_unable else POSSIBLE
    return None


def _governor(word: Word) -> tuple[Word | None, str]:
    """The word above it, past any preposition, and the label or the preposition between them."""
    if word.is_root:
        return None, ""
    if word.dep in ("pcomp", "pobj") and not word.head.is_root:
        return word.head.head, word.head.lower
    return word.head, word.dep


def _is_infinitive(word: Word) -> bool:
    return any(helper.lower == "to" for helper in word.kids("aux"))


def _cue(word: Word, governor: Word, link: str) -> str | None:
    """The modality that a governor such as "fail" or "plan" gives the word, if any."""
    lemma = "_".join([governor.lemma, *(particle.lemma for particle in governor.kids("prt"))])
    cue = _GOVERNORS.get(lemma) or _GOVERNORS.get(governor.lower)
    if link == "from":
        return AVERTED if governor.lemma in _PREVENTING or cue == AVERTED else None
    if link in ("xcomp", "advcl", "acl", "relcl", "ccomp") and _is_infinitive(word):
        is_motion = lemma == "go" and (governor.tag != "VBG" or governor.has("prep"))
        return cue or (None if is_motion else _GOVERNORS_OF_TO.get(lemma))
    if link in ("xcomp", "ccomp", "acl"):
        is_finite = word.tag != "VBG" and not (word.tag == "VB" and not word.has("aux"))
        if link == "acl" and not word.has(*SUBJECTS):
            return None
        if cue in (PLANNED, AVERTED) and is_finite:
            return POSSIBLE if lemma in ("hope", "wish") else None
        return None if lemma in ("forget", "try") else cue
    if link in ("dobj", "nsubjpass"):
        return None if lemma in _NO_CUE_FOR_OBJECT else cue
    if link in ("of", "for", "on", "at") and (governor.pos != "VERB" or link != "at"):
        return None if lemma in _CUE_ONLY_WITH_FOR and link != "for" else cue
    return None


def _is_purpose(word: Word, governor: Word, link: str) -> bool:
    """Whether it says what was meant and not what was done: "climbed up to fix it", "a way to pay"."""
    if link not in ("advcl", "acl", "relcl") or not _is_infinitive(word):
        return False
    is_result = any(
        near.lower in ("only", "first", "last") for near in (*word.children, *governor.children, governor)
    )
    return not is_result


def _inherits(word: Word, governor: Word, link: str) -> bool:
    """Whether it has its governor's modality.

    What is said or known stays asserted, and so does a thing that "the" takes for granted.
    """
    if link == "conj":
        return word.pos != "VERB" or not (word.has(*SUBJECTS) or word.tag in ("VBD", "VBZ"))
    if link in ("xcomp", "acomp", "oprd", "advmod", "prt", "amod"):
        return True
    if word.pos == "NOUN":
        is_given = word.has("poss") or any(
            article.lower not in ("a", "an", "any") for article in word.kids("det")
        )
        is_light = governor.lemma in LIGHT_VERBS or governor.lemma in UNDERGOING_VERBS
        return (link == "dobj" and is_light) or (link in ("dobj", "attr", "of", "to", "for") and not is_given)
    return word.tag in ("VBG", "VB") and not word.has("aux") and link != "acl"
