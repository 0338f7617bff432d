"""Repairs the parses of headlines.

They leave out articles and auxiliaries, so the parser reads verbs as nouns, and passives as actives.
"""

from profinder.text.english.kinds import is_animate, is_number
from profinder.text.english.lexicon import entry, stem
from profinder.text.english.tree import NOMINAL, SUBJECTS, Sentence, Tree, Word

_MAX_WORDS = 20
_IN_A_PHRASE = frozenset({*NOMINAL, "ADJ", "DET"})


def repair(tree: Tree) -> None:
    for sentence in tree.sentences():
        if 2 <= len(sentence) <= _MAX_WORDS:
            is_open = sentence[-1].text[-1].isalnum()
            if is_open or not any(word.pos in ("DET", "AUX") for word in sentence):
                _find_verbs(sentence, is_open)
            _find_passives(sentence, is_open)


def _find_verbs(sentence: Sentence, is_open: bool) -> None:
    """Retag the verbs that were taken for nouns: "Police arrest driver", "Storm kills 3, floods homes"."""
    main = next((w for w in sentence if w.pos in ("VERB", "AUX") and w.dep in ("ROOT", "acl")), None)
    second = None  # The parser may see only the verb after the comma.
    opening = _noun_run(sentence, 0)
    after = sentence[len(opening) :]
    if is_open and after[1:2] == [main] and after[0].text == ",":
        main, second = None, main
    if main is None:
        if is_open and is_number(sentence[0]) and sentence[1].pos == "ADJ" and not _noun_run(sentence, 2):
            _as_state(sentence)
            return
        if not (fits := [at for at in range(1, len(opening)) if _agrees(sentence, at)]):
            return
        at = max(fits, key=lambda at: ("verbal" in entry(stem(sentence[at].lower, "verb") or "")[0], -at))
        main = sentence[at]
        for root in [word for word in sentence if word.is_root and word is not main]:
            root.attach(main, "conj" if root is second else "dep")
        _as_phrase(opening[:at], main, "nsubj")
        _as_clause(sentence, at)
        main.dep = "ROOT" if main.is_root else main.dep
    if is_open and main.tag in ("VBZ", "VBP"):
        _find_parallel_verbs(sentence, main)


def _find_parallel_verbs(sentence: Sentence, main: Word) -> None:
    for at, word in enumerate(sentence[2:-1], 2):
        follows_comma = word.i > main.i and sentence[at - 1].text == ","
        agrees = word.pos != "VERB" and word.lower.endswith("s") == (main.tag == "VBZ")
        if follows_comma and agrees and stem(word.lower, "verb") and _noun_run(sentence, at + 1):
            word.attach(main, "conj")
            _as_clause(sentence, at)


def _as_state(sentence: Sentence) -> None:
    """Make a clause of "Two dead"."""
    count, state = sentence[:2]
    for word in sentence:
        if word is not state and (word.is_root or word.head is count):
            word.attach(state, "prep" if word.pos == "ADP" else "dep")
    count.attach(state, "nsubj")
    state.dep = "ROOT"


def _noun_run(sentence: Sentence, start: int) -> list[Word]:
    """The words from `start` on that could make one noun phrase."""
    end = start
    while end < len(sentence) and sentence[end].pos in _IN_A_PHRASE:
        end += 1
    return sentence[start:end]


def _agrees(sentence: Sentence, at: int) -> bool:
    """Whether that word can be a verb whose subject is the word before."""
    subject, word = sentence[at - 1], sentence[at]
    lemma = stem(word.lower, "verb")
    if not lemma or subject.pos not in NOMINAL or word.value or word.text[0].isupper():
        return False
    marks, has_object = entry(lemma)[0], bool(_noun_run(sentence, at + 1))
    is_plural = subject.is_plural or subject.noun_class == "group"
    if word.lower.endswith("ed") and word.lower != lemma:
        return True
    if word.lower == lemma:
        return is_plural and "verbal" in marks and (has_object or "transitive" not in marks)
    if not word.lower.endswith("s") or subject.is_plural or is_number(subject):
        return False
    return has_object or ("verbal" in marks and "transitive" not in marks and at + 1 < len(sentence))


def _as_clause(sentence: Sentence, at: int) -> None:
    verb, after = sentence[at], _noun_run(sentence, at + 1)
    tag = "VBD" if verb.lower.endswith("ed") else "VBZ" if verb.lower.endswith("s") else "VBP"
    verb.retag("VERB", tag, stem(verb.lower, "verb"))
    verb.kind = verb.ent = ""
    _as_phrase(after, verb, "dobj")
    for preposition in [
        child for word in after for child in word.kids("prep", "agent") if child.lower != "of"
    ]:
        preposition.attach(verb, "prep")


def _as_phrase(run: list[Word], verb: Word, dep: str) -> None:
    if run:
        run[-1].attach(verb, dep)
        for word in run[:-1]:
            word.attach(run[-1], {"ADJ": "amod", "DET": "det", "NUM": "nummod"}.get(word.pos, "compound"))


def _find_passives(sentence: Sentence, is_open: bool) -> None:
    """Make "Driver charged with fraud" a passive. Headlines put what someone did in the present tense."""
    for verb in sentence:
        if verb.pos != "VERB" or verb.tag not in ("VBD", "VBN") or verb.dep != "ROOT":
            continue
        if verb.has("aux", "auxpass", "dobj", "ccomp", "xcomp") or not (subjects := verb.kids(*SUBJECTS)):
            continue
        if any(
            conjunct.i == verb.i + 2 and conjunct.has("dobj") for conjunct in verb.kids("conj")
        ):  # A shared object.
            continue
        subject = subjects[0]
        is_bare = subject.tag == "NN" and not subject.has("det", "poss") and not subject.label
        is_clipped = is_open and not subject.has("det") and subject.pos != "PRON"
        is_clipped = is_clipped or (is_bare and is_animate(subject))
        has_doer = any(
            preposition.lower == "by" and not noun.value for preposition, noun in verb.prepositional()
        )
        if is_clipped and ("transitive" in verb.marks or has_doer):
            subject.dep, verb.tag = "nsubjpass", "VBN"
