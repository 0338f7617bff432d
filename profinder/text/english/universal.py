"""Turns a tree of Universal Dependencies into one of spaCy's English labels."""

from profinder.text.english.tree import Tree, Word

_LABELS = {
    "obj": "dobj", "iobj": "dative", "nsubj:pass": "nsubjpass", "aux:pass": "auxpass", "acl:relcl": "relcl",
    "compound:prt": "prt", "nmod:poss": "poss", "obl:tmod": "npadvmod", "obl:npmod": "npadvmod",
    "obl:unmarked": "npadvmod", "nmod:tmod": "npadvmod", "nmod:unmarked": "npadvmod", "nmod:desc": "compound",
    "cc:preconj": "preconj", "flat": "compound", "root": "ROOT",
}  # fmt: skip
_OF_THE_CLAUSE = ("nsubj", "csubj", "expl", "aux", "mark", "neg", "advcl", "cc", "parataxis")


def convert(tree: Tree) -> None:
    if not any(word.dep == "root" for word in tree.tokens):
        return
    for word in tree.tokens:
        if word.dep == "cc" and word.head.dep == "conj":
            word.attach(word.head.head, "cc")
        elif word.dep == "flat" and word.head.i < word.i:  # A name's last word is its head.
            first = word.head
            first.attach(word, "compound")
            for child in [child for child in first.children if child.dep != "compound"]:
                child.attach(word, child.dep)
    for word in tree.tokens:
        word.dep = _LABELS.get(word.dep, word.dep.partition(":")[0])
        if word.dep == "advmod" and word.lemma in ("not", "never"):
            word.dep = "neg"
        elif word.dep == "mark" and word.lower == "to":
            word.dep = "aux"
    for word in tree.tokens:
        if word.dep == "cop":
            _raise_copula(word)
    for word in tree.tokens:
        is_gerund = word.dep == "mark" and word.head.tag == "VBG" and not word.head.has("nsubj", "aux")
        if is_gerund or (word.dep == "case" and word.tag != "POS" and word.head.dep not in ("poss", "pobj")):
            governed = word.head
            governed.attach(word, "pcomp" if is_gerund else "pobj")
            word.dep = "prep" if not word.is_root and word.dep != "conj" else word.dep


def _raise_copula(copula: Word) -> None:
    predicate = copula.head
    predicate.attach(copula, "acomp" if predicate.pos == "ADJ" else "attr")
    for child in list(predicate.children):
        if child.dep in _OF_THE_CLAUSE or (child.dep == "conj" and child.pos == "VERB"):
            child.attach(copula, child.dep)
