"""Tiny, model-written stand-ins for FrameNet, WordNet and a dictionary, in their real file formats."""

import itertools
import json
import re
from xml.sax.saxutils import escape

XMLNS = 'xmlns="http://framenet.icsi.berkeley.edu"'
FRAMES = {
    "Rescuing": (2, ["Agent", "Patient", "Source"], ["rescue.v", "save.v", "free.v"]),
    "Storing": (3, ["Agent", "Theme", "Location"], ["save.v", "store (up).v", "keep.v", "hoard.v"]),
    "Verdict": (5, ["Judge", "Defendant", "Charges"], ["convict.v", "acquit.v"]),
}
PEOPLE = ["the firefighters", "the police", "the crew", "two neighbours", "the guards"]
OTHERS = ["the residents", "a child", "the driver", "three workers"]
GOODS = ["the money", "the files", "the water", "some grain"]


def annotated_sentences():
    """(unit, frame, marked text), in which [words|role|phrase type|function] is an element and *word* the target."""
    for who, (unit, verb) in itertools.product(PEOPLE, [("rescue.v", "rescued"), ("save.v", "saved")]):
        for whom, where in itertools.product(OTHERS, ["the house", "a flat"]):
            yield (
                unit,
                "Rescuing",
                f"[{who}|Agent|NP|Ext] *{verb}* [{whom}|Patient|NP|Obj] [from {where}|Source|PP|Dep] .",
            )
            yield (
                unit,
                "Rescuing",
                f"[{whom}|Patient|NP|Ext] had been *{verb}* [by {who}|Agent|PP|Dep] , near {where} .",
            )
    for who, what, where in itertools.product(PEOPLE, GOODS, ["a bank", "the cellar"]):
        yield (
            "save.v",
            "Storing",
            f"[{who}|Agent|NP|Ext] *saved* [{what}|Theme|NP|Obj] [in {where}|Location|PP|Dep] .",
        )
    for who, whom in itertools.product(["the jury", "the court", "a judge"], OTHERS):
        yield (
            "convict.v",
            "Verdict",
            f"[{who}|Judge|NP|Ext] *convicted* [{whom}|Defendant|NP|Obj] [of fraud|Charges|PP|Dep] .",
        )
        yield (
            "convict.v",
            "Verdict",
            f"[{who}|Judge|NP|Ext] *convicted* [{whom}|Defendant|NP|Obj] despite the weather .",
        )


def sentence_xml(marked, sentence="", annotation=""):
    text, layers = "", {"Target": "", "FE": '<label itype="INI" name="Agent"/>', "PT": "", "GF": ""}
    for piece in re.split(r"(\[.*?\]|\*.*?\*)", marked):
        words, *labels = piece.strip("[]*").split("|")
        span = f'start="{len(text)}" end="{len(text) + len(words) - 1}"'
        for layer, name in (
            [("Target", "Target")] if piece[:1] == "*" else zip(["FE", "PT", "GF"], labels, strict=False)
        ):
            layers[layer] += f'<label {span} name="{name}"/>'
        text += words
    content = "".join(f'<layer rank="1" name="{name}">{labels}</layer>' for name, labels in layers.items())
    return f'<sentence {sentence}><text>{escape(text)}</text><annotationSet status="UNANN"/><annotationSet status="MANUAL" {annotation}>{content}</annotationSet></sentence>'


DOCUMENTS = {
    1: [("rescue.v", "Rescuing", "[Divers|Agent|NP|Ext] *rescued* [a sailor|Patient|NP|Obj] .")],
    23012: [
        ("save.v", "Storing", "[The farmers|Agent|NP|Ext] *saved* [the grain|Theme|NP|Obj] ."),
        ("save.v", "Rescuing", "[The farmers|Agent|NP|Ext] *saved* [a child|Patient|NP|Obj] [from the river|Source|PP|Dep] ."),
    ],
    23019: [
        ("convict.v", "Verdict", "[The jury|Judge|NP|Ext] *convicted* [the driver|Defendant|NP|Obj] [of fraud|Charges|PP|Dep] ."),
        ("save.v", "Storing", "[The crew|Agent|NP|Ext] *saved* [the money|Theme|NP|Obj] [abroad|Location|AVP|Dep] ."),
    ],
}  # fmt: skip


def write_framenet(folder):
    for part in ("frame", "lu", "fulltext"):
        (folder / part).mkdir(parents=True)
    for name, (number, roles, units) in FRAMES.items():
        content = "".join(
            [*(f'<FE name="{role}"/>' for role in roles), *(f'<lexUnit name="{unit}"/>' for unit in units)]
        )
        (folder / "frame" / f"{name}.xml").write_text(
            f'<frame {XMLNS} name="{name}" ID="{number}">{content}</frame>'
        )
    for (unit, frame), entries in itertools.groupby(sorted(annotated_sentences()), lambda entry: entry[:2]):
        content = "".join(sentence_xml(marked) for *_, marked in entries)
        (folder / "lu" / f"{unit}{frame}.xml").write_text(
            f'<lexUnit {XMLNS} name="{unit}" frame="{frame}"><subCorpus>{content}</subCorpus></lexUnit>'
        )
    for number, entries in DOCUMENTS.items():
        content = "".join(
            sentence_xml(marked, f'docID="{number}"', f'luName="{unit}" frameName="{frame}"')
            for unit, frame, marked in entries
        )
        (folder / "fulltext" / f"{number}.xml").write_text(
            f"<fullTextAnnotation {XMLNS}>{content}</fullTextAnnotation>"
        )
    return folder


# name: words, gloss, and pointers as "symbol name".
VERBS = {
    "help": ("help aid", "give assistance", ["~ rescue"]),
    "rescue": ("rescue save free", 'take out of danger or harm; "they saved the sailor"', ["@ help", "~ ransom", "+ deliverance", "! endanger"]),
    "ransom": ("ransom", "buy a captive out of prison", ["@ rescue", "* pay"]),
    "endanger": ("endanger", "expose to peril", ["! rescue"]),
    "pay": ("pay", "hand over coins", []),
    "store": ("store save hoard keep", "lay goods aside for future use", ["+ storage"]),
    "convict": ("convict", "find guilty at a trial", ["! acquit"]),
    "acquit": ("acquit", "find innocent at a trial", ["! convict"]),
}  # fmt: skip
NOUNS = {
    "abstraction": ("abstraction", "a general concept", ["~ act"]),
    "act": ("act", "something that people do", ["@ abstraction"]),
    "deliverance": ("deliverance rescue", "recovery from danger", ["@ act", "+ rescue"]),
    "storage": ("storage", "the keeping of goods", ["@ act", "+ store"]),
    "goods": ("goods", "articles of trade", []),
}
DICTIONARY = [
    {"verb": "save", "definition": "To take out of danger; to rescue"},
    {"verb": "save", "definition": "To lay aside for future use; to hoard", "examples": ["to save goods"]},
    {"verb": "rescue", "definition": "To take out of harm or danger"},
    {"verb": "free", "definition": "To release from harm"},
    {"verb": "help", "definition": "To give assistance"},
    {"verb": "ransom", "definition": "To release a captive by payment"},
    {"verb": "store", "definition": "To lay goods aside"},
    {"verb": "restore", "definition": "To bring back"},
    {"verb": "hoard", "definition": "To gather goods in secret", "references": ["save"]},
    {"verb": "convict", "definition": "To prove guilty", "fields": ["law"]},
    {"verb": "acquit", "definition": "To declare innocent", "fields": ["Law"]},
    {"verb": "endanger", "definition": "To expose to peril"},
    {"verb": "pay", "definition": "To hand over coins"},
]


def write_wordnet(folder, verbs=VERBS, nouns=NOUNS, shift=0):
    """`shift` moves every offset, as another copy of WordNet does."""
    folder.mkdir(parents=True)
    places = {
        name: (f"{at + shift:08}", "v" if name in verbs else "n") for at, name in enumerate([*verbs, *nouns])
    }
    index, ranks = [], {}
    for file, synsets, code in (("data.verb", verbs, "2:30"), ("data.noun", nouns, "1:03")):
        lines = ["  1 A licence stands here."]
        for name, (words, gloss, pointers) in synsets.items():
            offset, category = places[name]
            for word in words.split():
                rank = ranks[word, category] = ranks.get((word, category), 0) + 1
                index.append(f"{word}%{code}:{rank:02}:: {offset} {rank} 0")
            members = " ".join(f"{word} 0" for word in words.split())
            links = " ".join(
                f"{symbol} {' '.join(places[other])} 0000" for symbol, other in map(str.split, pointers)
            )
            lines.append(
                f"{offset} {code[2:]} {category} {len(words.split()):02x} {members} {len(pointers):03} {links} | {gloss}  "
            )
        (folder / file).write_text("\n".join(lines) + "\n")
    (folder / "index.sense").write_text("\n".join(sorted(index)) + "\n")
    return folder


def write_dictionary(file):
    file.write_text("".join(json.dumps(sense) + "\n" for sense in DICTIONARY))
    return file


def write_verb_lists(folder):
    (folder / "levin_verbs.txt").write_text(
        ' 01.1     An Alternation\n           save pay\n\n 15.2     "keep" verbs\n           hoard save\n           store\n\n 33.1     negative judgement verbs\n           convict rescue free\n'
    )
    (folder / "verbnet3").mkdir()
    (folder / "verbnet3" / "keep-15.2.xml").write_text(
        '<VNCLASS ID="keep-15.2"><MEMBERS><MEMBER name="store"/><MEMBER name="save"/></MEMBERS><SUBCLASSES><VNSUBCLASS><MEMBERS><MEMBER name="hoard"/><MEMBER name="lay_by"/></MEMBERS></VNSUBCLASS></SUBCLASSES></VNCLASS>'
    )
    (folder / "catvar").mkdir()
    (folder / "catvar" / "catvar21.signed").write_text("store_V%1#storage_N%1\nrescue_V%1#rescuer_N%1\n")
