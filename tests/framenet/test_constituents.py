import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from experiments.framenet.constituents import element_rows
from profinder.framenet.release import Annotation, Element


def parsed(text):
    """Words as word/POS/tag/label/head."""
    words, pos, tags, deps, heads = zip(*(word.split("/") for word in text.split()), strict=True)
    return Doc(
        Vocab(),
        words=list(words),
        pos=list(pos),
        tags=list(tags),
        deps=list(deps),
        heads=list(map(int, heads)),
    )


PASSIVE = "The/DET/DT/det/1 mayor/NOUN/NN/nsubjpass/3 was/AUX/VBD/auxpass/3 shot/VERB/VBN/ROOT/3 by/ADP/IN/agent/3 rebels/NOUN/NNS/pobj/4 to/PART/TO/aux/7 stop/VERB/VB/advcl/3 him/PRON/PRP/dobj/7"
NOUN = (
    "Her/PRON/PRP$/poss/1 claim/NOUN/NN/ROOT/1 that/SCONJ/IN/mark/4 we/PRON/PRP/nsubj/4 lied/VERB/VBD/acl/1"
)


@pytest.mark.parametrize(
    ("parse", "target", "element", "expected"),
    [
        (PASSIVE, "shot", "The mayor", "NP Ext before passive mayor mayor >nsubjpass"),
        (PASSIVE, "shot", "by rebels", "PP  after passive by rebels >agent"),
        (PASSIVE, "shot", "to stop him", "VPto  after passive stop stop >advcl"),
        (PASSIVE, "stop", "him", "NP Obj after active him him >dobj"),
        (PASSIVE, "stop", "rebels", "NP Obj before active rebels rebels <advcl>agent>pobj"),
        (PASSIVE, "shot", "rebels to stop him", "VPto  after passive stop stop >advcl"),  # No one subtree.
        (NOUN, "claim", "Her", "Poss  before active her her >poss"),
        (NOUN, "claim", "that we lied", "Sfin  after active lied lied >acl"),
        (NOUN, "claim", "claim", "NP  around active claim claim "),
    ],
)
def test_an_elements_syntax(parse, target, element, expected):
    doc = parsed(parse)
    target, element = (
        (doc.text.index(words), doc.text.index(words) + len(words)) for words in (target, element)
    )
    annotation = Annotation("x.v", "Frame", (target,), (Element(*element, "Role", "QUO", "Dep"),))
    [row] = element_rows(doc, [(token.idx, token.idx + len(token)) for token in doc], annotation)
    assert (
        " ".join(
            row[name] for name in ("parsed_pt", "parsed_gf", "position", "voice", "head", "content", "path")
        )
        == expected
    )
    assert (row["annotated_pt"], row["annotated_gf"]) == ("QUO", "Dep")
