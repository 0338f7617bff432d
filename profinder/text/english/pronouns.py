"""Resolves each pronoun to the most salient earlier entity that agrees with it."""

import math
from collections.abc import Iterator

from profinder.text.clause import ANIMATE
from profinder.text.english.kinds import kind
from profinder.text.english.lexicon import words
from profinder.text.english.mentions import Chain, Chains, is_plural
from profinder.text.english.participants import subjects
from profinder.text.english.tree import SUBJECTS, Sentence, Word

_FORMS = {
    "male": "he him his himself", "female": "she her hers herself", "neuter": "it its itself",
    "plural": "they them their themselves", "I": "i me my myself", "we": "we us our ourselves",
}  # fmt: skip
_CLASSES = {form: name for name, forms in _FORMS.items() for form in forms.split()}
_SAYING = words("say tell add explain write ask state recall reply")
_ANYONE = words("someone anyone everyone one somebody anybody nobody")
_IMPERSONAL_VERBS = words("seem appear rain snow take turn")
_SENTENCES_BACK, _MENTIONS_BACK = 3, 60
# "It" and "they" are left alone unless the best candidate has this score, and this lead.
_MIN_SCORE, _MIN_LEAD = 0.3, 0.7
# Users are shown the pronoun itself unless it has these.
_SURE_SCORE, _SURE_LEAD = 0.0, 2.0
_SALIENCE = {
    "nsubj": 2.0, "nsubjpass": 2.0, "dobj": 1.0, "poss": 0.8, "dative": 0.8, "attr": 0.5, "compound": -2.5,
    "nmod": -2.5,
}  # fmt: skip


def resolve(chains: Chains, mentions: list[Word], sentences: list[Sentence]) -> None:
    narrators: dict[str, Word] = {}
    quoted, first_persons = set(_quoted(sentences)), []
    for at, word in enumerate(mentions):
        form = _CLASSES.get(word.lower) if word.pos == "PRON" else None
        if form in ("I", "we"):
            first_persons.append((word, form))
        elif form and not _is_empty(word):
            earlier = mentions[max(at - _MENTIONS_BACK, 0) : at]
            if found := _antecedent(word, form, earlier, chains):
                chains.join(found[0], word)
                chains.antecedents[word] = found
            if form in ("male", "female"):
                chains.of(word).gender = form
    for word, form in first_persons:
        if word not in quoted:
            chains.join(narrators.setdefault(form, word), word)
        elif form == "I" and (speaker := _speaker(sentences[word.sentence], quoted)):
            chains.join(speaker, word)


def is_gendered(pronoun: Word) -> bool:
    return _CLASSES.get(pronoun.lower) in ("male", "female")


def _quoted(sentences: list[Sentence]) -> Iterator[Word]:
    is_open = False
    for sentence in sentences:
        for word in sentence:
            if word.text in ('"', "\u201c", "\u201d"):
                is_open = word.tag == "``"
            elif is_open:
                yield word


def _speaker(sentence: Sentence, quoted: set[Word]) -> Word | None:
    verbs = (verb for verb in sentence if verb.lemma in _SAYING and verb not in quoted)
    return next((subject for verb in verbs for subject in verb.kids("nsubj")), None)


def _is_empty(word: Word) -> bool:
    """Whether it is an "it" that refers to nothing: "it is clear that", "it seems"."""
    verb = word.head
    if word.lower != "it" or word.dep not in SUBJECTS:
        return False
    if verb.lemma in _IMPERSONAL_VERBS or (word.dep == "nsubjpass" and verb.has("ccomp")):
        return True
    said = verb.kids("acomp", "attr")
    if verb.lemma == "be" and any(kind(complement) == "time" for complement in said):
        return True
    is_copular = verb.lemma in ("be", "become") or verb.pos == "ADJ"
    return is_copular and (
        any(part.has("xcomp", "ccomp", "advcl", "relcl") for part in (verb, *said)) or verb.has("attr")
    )


def _antecedent(word: Word, form: str, earlier: list[Word], chains: Chains) -> tuple[Word, bool] | None:
    """The best of the earlier mentions, if any will do, and whether it is clearly the best."""
    verb = next((above for above in word.ancestors() if above.pos in ("VERB", "AUX")), None)
    local = subjects(verb) if verb else []
    if word.lower.endswith(("self", "selves")):
        return next(((subject, True) for subject in local if subject is not word), None)
    if form == "plural" and any(
        subject.conjuncts()[1:] or subject.lower in _ANYONE
        for top in word.ancestors()
        for subject in top.kids(*SUBJECTS)
    ):
        return None
    # "The foreman pushed him" is about two people.
    is_coargument = word.dep in ("dobj", "dative") or (word.dep == "pobj" and word.head.head is verb)
    barred = {chains.of(subject) for subject in local} if is_coargument else set()
    above = set(word.ancestors())
    owned = set(word.head.ancestors() if word.head.dep != "conj" else word.head.head.ancestors())
    scores: dict[Chain, tuple[float, Word]] = {}
    for candidate in earlier:
        gap, chain = word.sentence - candidate.sentence, chains.of(candidate)
        if (
            gap > _SENTENCES_BACK
            or chain in barred
            or candidate.value
            or (candidate in owned and word.dep == "poss")
        ):
            continue
        if (fit := _agreement(form, candidate, chain)) is None:
            continue
        score = (
            fit
            + _prominence(candidate)
            - 1.2 * gap
            + 0.4 * math.log(len(chain.mentions))
            - 0.01 * (word.i - candidate.i)
        )
        score -= 1.5 * (form == "neuter" and is_coargument and chain.kind == "organisation")
        score += 2.0 * (word.dep == "poss" and candidate in local) + 0.5 * (
            candidate.dep == word.dep == "dobj"
        )
        score += 1.0 * (word.dep == "poss" and gap == 0)
        score -= 1.0 * (word.dep in SUBJECTS and form == "plural" and chain.kind not in ANIMATE)
        score += 1.0 * (
            gap == 0 and word.dep in SUBJECTS and candidate.dep in SUBJECTS and candidate.head in above
        )
        if chain not in scores or score > scores[chain][0]:
            scores[chain] = score, candidate
    *others, (score, best) = [(-9.0, None), *sorted(scores.values(), key=lambda scored: scored[0])]
    least, margin = (-3.0, 0.0) if form in ("male", "female") else (_MIN_SCORE, _MIN_LEAD)
    lead = score - others[-1][0] if others else 0.0
    if best is None or score < least or lead < margin:
        return None
    # "Police and medics said they" has no single mention to stand for.
    is_conjoined = best.dep == "conj" or len(best.conjuncts()) > 1
    if form == "plural" and is_conjoined:
        return None
    return best, score >= _SURE_SCORE and lead >= _SURE_LEAD and (word.dep == "poss" or not is_conjoined)


def _prominence(word: Word) -> float:
    head = word.head if word.dep == "appos" else word
    if head.dep == "poss" and head.head.dep in SUBJECTS:
        return 1.4
    return _SALIENCE.get(head.dep, 0.0) + 0.4 * (head.dep in SUBJECTS and head.head.is_root)


def _agreement(form: str, word: Word, chain: Chain) -> float | None:
    """How well a mention fits a class of pronouns, or None if it can't be their antecedent."""
    if word.pos == "PRON":
        is_unresolved_it = form == "neuter" and len(chain.mentions) == 1
        return 0.5 if _CLASSES.get(word.lower) == form and not is_unresolved_it else None
    entity_type = chain.kind
    if form in ("male", "female"):
        if is_plural(word) or chain.gender not in ("", form):
            return None
        if entity_type == "person" and word.ent != "NORP":
            return 1.0 * bool(chain.gender) + 0.7 * (chain.best.pos == "PROPN")
        if (
            entity_type == "unknown"
            and word.pos == "NOUN"
            and word.lower.endswith(("er", "or", "ist", "man"))
        ):
            return -0.5
        is_speaker = word.pos == "PROPN" and word.dep == "nsubj" and entity_type != "place"
        is_unknown_name = word.pos == "PROPN" and entity_type == "unknown"
        return -2.0 if is_speaker or is_unknown_name or word.noun_class == "animal" else None
    if entity_type == "time":
        return None
    if form == "plural":
        if is_plural(word):
            return 0.8 * (entity_type in ("person", "organisation"))
        return -0.3 - 0.7 * (word.pos == "PROPN") if entity_type == "organisation" else None
    return (
        None
        if is_plural(word) or entity_type == "person"
        else 0.5 * (entity_type in ("organisation", "object"))
    )
