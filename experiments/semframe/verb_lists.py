"""The lexicons that SemFrame is scored with: Levin's classes, VerbNet's, and CatVar's word families."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from profinder.store.datasets import NLTK_DATA, Source

_GITHUB = "https://raw.githubusercontent.com"
LEVIN = Source(
    "levin_verbs.txt",
    f"{_GITHUB}/MichiganNLP/Scalable-VLM-Probing/8f0e9eedfc9e3a2672981e3feca0056e38bef2cf/data/levin_verbs.txt",
    "a1507f757127a460b000480569073d8e8c30ee69a4c2270bee3421983b5d7350",
)
VERBNET = Source(
    "verbnet3",
    f"{NLTK_DATA}/verbnet3.zip",
    "fa0136a7699c52f0bd532dc5adc0914745aa4369a52ae1465cb11841060ec1de",
    alias="verbnet3.3",
)
CATVAR = Source(
    "catvar/catvar21.signed",
    f"{_GITHUB}/nizarhabash1/catvar/849925e11458ee59c77175759a21d023698d2255/catvar21.signed",
    "1408eb72ab1b57a6a11dde1bcfdef167e9735886ebe1fecfef65dae4d857caa9",
)
_FIRST_SEMANTIC_SECTION = 9  # Those before it list the verbs that take an alternation.


class VerbList(NamedTuple):
    name: str
    verbs: frozenset[str]


def read_levin(file: Path) -> list[VerbList]:
    """A class is named by its title's own words, as in "spray/load"."""
    sections = re.findall(r"^ ?(\d+)[\d.]* +(.*)\n((?: {4,}.*\n?)+)", file.read_text(encoding="utf-8"), re.M)
    return [
        VerbList(re.sub(r'"|FUT:| verbs?.*', "", title), frozenset(members.lower().split()))
        for section, title, members in sections
        if int(section) >= _FIRST_SEMANTIC_SECTION
    ]


def read_verbnet(folder: Path) -> list[VerbList]:
    """The top classes, each with its subclasses' members."""
    roots = (ElementTree.parse(file).getroot() for file in sorted(folder.glob("*.xml")))
    return [
        VerbList(
            root.attrib["ID"].partition("-")[0],
            frozenset(member.attrib["name"].lower().replace("_", " ") for member in root.iter("MEMBER")),
        )
        for root in roots
    ]


def read_catvar(file: Path) -> dict[str, set[str]]:
    """Each word's variants in every part of speech, itself included."""
    variants: dict[str, set[str]] = defaultdict(set)
    for line in file.read_text(encoding="latin-1").splitlines():
        family = {entry.rpartition("_")[0].lower() for entry in line.split("#")}
        for word in family:
            variants[word] |= family
    return dict(variants)
