"""Links a document's mentions by rules, the surest first (after Lee and others 2013)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from profinder.text.clause import ANIMATE
from profinder.text.english import phrases, pronouns
from profinder.text.english.kinds import kind
from profinder.text.english.lexicon import words
from profinder.text.english.mentions import Chains, is_plural, mentions, name_key
from profinder.text.english.negation import is_negated
from profinder.text.english.participants import is_passive, subjects
from profinder.text.english.tree import Sentence, Word

_INDEFINITE = words("a an another other some any no each every several such")
_NAMING = words("identify name call know")
_GENERIC_NOUNS = {"person": words("man woman boy girl teenager teen"), "organisation": words("company firm")}
_LOOK_BACK = 20


def link(sentences: list[Sentence], clusters: Iterable[Sequence[Word]] | None) -> Chains:
    """The document's entities. A pipeline's `clusters` replace every rule but the grammatical ones."""
    chains, found = Chains(), list(mentions(sentences))
    nouns = [word for word in found if word.pos != "PRON" and not word.value]
    for word in nouns:
        _by_grammar(chains, word)
    if clusters is not None:
        for first, *rest in clusters:
            for word in rest:
                chains.join(first, word)
        return chains
    _by_name(chains, [word for word in nouns if word.pos == "PROPN"])
    _by_description(chains, nouns)
    pronouns.resolve(chains, found, sentences)
    return chains


def _by_grammar(chains: Chains, word: Word) -> None:
    """Link the mentions in "the victim, Dana Orlick", "Orlick is a roofer" and "identified as Orlick"."""
    above, others = word.head, []
    if word.dep == "appos" and not word.has("conj") and len(above.kids("appos")) < 3:
        is_misplaced = word.ent == "PERSON" and above.dep == "pobj" and kind(above) != "person"
        others = [above.head.head if is_misplaced else above]  # "The founder of Google, Sergey Brin".
    elif word.dep == "attr" and above.lemma in ("be", "become") and not is_negated(above):
        others = [subject for subject in subjects(above) if "PROPN" in (subject.pos, word.pos)]
    elif word.pos == "PROPN" and word.dep in ("oprd", "pobj"):
        verb = above.head if above.lower == "as" else above
        others = (subjects(verb) if is_passive(verb) else verb.kids("dobj")) if verb.lemma in _NAMING else []
    for other in others:
        kinds = {kind(noun) for noun in (word, other)} - {"unknown"}
        is_described = (word.ent == "PERSON") != (other.ent == "PERSON") or word.pos != other.pos
        is_described = is_described and "time" not in kinds
        agrees = len(kinds) < 2 or (is_described and (kinds <= ANIMATE or "person" not in kinds))
        agrees = agrees and is_plural(word) == is_plural(other) and chains.can_join(word, other)
        is_noun = other.pos in ("NOUN", "PROPN") and not other.value
        if is_noun and agrees and (is_described or word.pos == "NOUN" or word.text.isupper()):
            chains.join(word, other)


def _short_forms(key: tuple[str, ...], entity_type: str) -> set[tuple[str, ...]]:
    if entity_type == "person":
        return {(key[0], key[-1]), key[-1:], key[:1]} - {key}
    initials = ("".join(part[0] for part in key),)
    return {initials, key[:1]} if entity_type == "organisation" else {initials}


def _by_name(chains: Chains, names: list[Word]) -> None:
    """Link a name to its repeats and short forms: a surname, a first name, a first word, or initials."""
    full: dict[tuple[str, ...], Word] = {}
    short: dict[tuple[str, ...], list[Word]] = defaultdict(list)
    for word in names:
        if (key := name_key(word)) and full.setdefault(key, word) is word and key[1:]:
            for form in _short_forms(key, kind(word)):
                short[form].append(word)
    for word in names:
        if not (key := name_key(word)):
            continue
        key = ("".join(key[0].split(".")),) if word.text.isupper() and not key[1:] else key
        longer = [name for name in short.get(key, ()) if word.ent != "GPE" or name.ent in ("GPE", "PERSON")]
        before = [name for name in longer if name.i < word.i]
        other = before[-1] if before else longer[0] if len(longer) == 1 else full[name_key(word)]
        if chains.can_join(word, other):
            chains.join(word, other)


def _by_description(chains: Chains, nouns: list[Word]) -> None:
    """Link "the ladder" to a recent, much mentioned ladder that its words fit. "A ladder" is a new one."""
    seen: dict[str, list[Word]] = defaultdict(list)
    animate: list[Word] = []
    for word in nouns:
        earlier = seen[word.lemma][: -_LOOK_BACK - 1 : -1]
        if word.label:
            earlier = [noun for noun in seen[word.lemma] if noun.label == word.label]
        elif word.pos == "PROPN" or _is_new(word):
            earlier = []
        else:
            earlier = [noun for noun in earlier if _fits(word, noun, chains)] or _described(
                word, animate, chains
            )
            earlier.sort(
                key=lambda noun: word.sentence - noun.sentence - 2 * min(len(chains.of(noun).mentions), 3)
            )
        if earlier and chains.can_join(word, earlier[0]):
            chains.join(word, earlier[0])
        seen[word.lemma].append(word)
        if chains.of(word).kind in ANIMATE and word.dep != "compound":
            animate.append(word)
        del animate[:-_LOOK_BACK]


def _is_new(word: Word) -> bool:
    markers = {child.lower for child in word.kids("det", "amod")}
    return bool(markers & _INDEFINITE) or (word.has("nummod") and not word.has("det", "poss"))


def _fits(word: Word, earlier: Word, chains: Chains) -> bool:
    if word.is_plural != earlier.is_plural or (word.dep == "compound") != (earlier.dep == "compound"):
        return False
    if any(above is earlier for above in word.ancestors()):
        return False
    counts = [[count.value for count in noun.kids("nummod")] for noun in (word, earlier)]
    owners = [
        {owner.lemma for owner in noun.kids("poss")}
        | {owner.lemma for of, owner in noun.prepositional() if of.lower == "of"}
        for noun in (word, earlier)
    ]
    if (counts[0] and counts[0] != counts[1]) or (owners[0] and owners[1] and owners[0] != owners[1]):
        return False
    said = set(phrases.modifiers(word))
    return not said or said <= {
        modifier
        for mention in chains.of(earlier).mentions[:_LOOK_BACK]
        for modifier in phrases.modifiers(mention)
    }


def _described(word: Word, earlier: list[Word], chains: Chains) -> list[Word]:
    """The antecedent of "the man" or "the company", if only one has just been mentioned."""
    wanted = kind(word)
    if (
        word.lemma not in _GENERIC_NOUNS.get(wanted, ())
        or word.is_plural
        or [child.lower for child in word.children if child.dep in ("det", "amod", "compound")] != ["the"]
    ):
        return []
    near = {
        chains.of(noun): noun
        for noun in earlier
        if 0 < word.sentence - noun.sentence <= 2
        and chains.of(noun).kind == wanted
        and not is_plural(noun)
        and (wanted == "person" or noun.pos == "PROPN")
        and chains.can_join(word, noun)
    }
    return list(near.values()) if len(near) == 1 else []
