"""What English grammar says of an argument's part in its clause, as expressions over the tables."""

import re

import polars as pl

from profinder.store.tables import CLAUSE, Partition
from profinder.text.english.kinds import PERSONAL
from profinder.text.english.lexicon import entry, stem
from profinder.text.english.light import LIGHT
from profinder.text.english.stop_words import STOP_WORDS
from profinder.text.english.values.numerals import CARDINALS

NO_NOUNS = sorted({*PERSONAL, *CARDINALS})
_NOUNS_OF_SEX = re.compile(
    r"\b(?:(?P<male>male|man|boy|(?<=old )m|(?<=yo )m)|(?P<female>female|woman|girl|(?<=old )f|(?<=yo )f))\b",
    re.I,
)
_PRONOUNS_OF_SEX = re.compile(r"\b(?:(?P<male>he|him|his)|(?P<female>she|her))\b", re.I)
_BOUNDS = {
    "time": re.compile(r"(?<!shortly )(?<!just )\b(before|after|by|until|till|through)\s+$", re.I),
    "amount": re.compile(r"\b(over|under|above|below|than|exceed\w*|excess of|threshold of)\s+$", re.I),
}
DAY_OR_MONTH = pl.col("date").str.replace(r"^-", "XXXX").str.extract(r"^(\d{4}-\d\d|\w{4}-\d\d-\d\d)$")
"""A value's date, if it is fit for a cell. An unknown year is XXXX, as in ISO 8601-2."""
IS_SINGULAR = pl.col("determiner").str.contains(r"NNP?$") | pl.col("lemma").is_in(["he", "him", "she", "her"])
IS_HUMAN = pl.col("lemma").is_in(["he", "him", "she", "her", "people"])
"""Whether an argument is surely a person, though the narrow rules give it another type."""
IS_NOUN = pl.col("form").str.starts_with("NN")
"""Whether a clause's head is a noun."""
IS_STATE = pl.col("form").str.starts_with("JJ")
_BEFORE_HEAD = pl.col("sentence_text").str.head(pl.col("start") - pl.col("sentence_start"))
IS_ONGOING = (
    pl.col("label").str.ends_with("ing")
    & ~IS_NOUN
    & _BEFORE_HEAD.str.contains(r"(?i)(^|\b(was|were|while|whilst|when|process of)\s+)$")
)
"""Whether a clause tells what was going on, as in "while lifting" and "he was walking"."""
IS_ATTRIBUTIVE = pl.col("label").str.ends_with("ed") & _BEFORE_HEAD.str.contains(r"(?i)\b(an?|the|by)\s+$")
"""Whether a participle only describes a noun, as in "a trained spotter"."""
IS_RELATIVE = _BEFORE_HEAD.str.contains(
    r"(?i)(\bwhich|\bwho|^(\w+ ){2,4}that) ((was|were|had|been|\w+ly) )*$"
)
"""Whether a clause only describes a noun, as in "a mine that was closed"."""
IS_PARTICIPLE = _BEFORE_HEAD.str.contains(r"(?i)\b(was|were|been|be|has|have|had)\s+$")
_AFTER_HEAD = pl.col("sentence_text").str.slice(pl.col("end") - pl.col("sentence_start"))
IS_FATAL = _BEFORE_HEAD.str.contains(r"(?i)\bfatally\s+$") | _AFTER_HEAD.str.contains(
    r"(?i)^\s+(dead|(\w+\s+){0,3}to\s+death)\b"
)
"""Whether a clause's verb is said to kill, as in "fatally shot", "shot dead" and "beat him to death"."""
LOSES_LIFE = (pl.col("lemma") == "lose") & _AFTER_HEAD.str.contains(r"(?i)^\s+(his|her|their)\s+li(fe|ves)\b")
IS_FURTHER = pl.col("text").str.contains(r"(?i)\b(others?|another|additional|more(\s+[^t]|$)|a second)\b")
TURNS_TO_ANOTHER = pl.col("sentence_text").str.contains(
    r"(?i)^\W*(separately|elsewhere|in (a separate|an unrelated|another|a second)\b)"
)
IS_NAME = pl.col("is_name") | (
    pl.col("relation").str.contains(r"prep_\w+$") & pl.col("text").str.contains(r"^(\p{Lu}\p{Ll}+ ?)+$")
) & (pl.col("type") != "time")
"""Whether an argument is a name. The tagger takes some for plurals, as it does "Leeds"."""
IS_PRONOUN = pl.col("determiner").str.contains("PRP")
HAS_ARTICLE = pl.col("determiner").str.starts_with("the ")
IS_SUBJECT = pl.col("relation") == "nsubj"
IS_WHERE = pl.col("relation").str.contains(r"prep_(in|near|outside)$")
IS_LOCATIVE = pl.col("relation").str.contains(r"prep_\w+$") & ~pl.col("relation").str.contains(
    r"prep_(against|by|for|with)$"
)
_OF_NOUN = {"prep_of": "dobj", "prep_by": "nsubj", "poss": "nsubj"}
_IS_INSIDE_OBJECT = pl.col("relation").str.contains(r"^dobj\.(prep_of|prep_in|poss)$") & pl.col("is_name")
CORE_RELATION = (
    pl.when(IS_NOUN)
    .then(pl.col("relation").replace(_OF_NOUN))
    .when(_IS_INSIDE_OBJECT & ~IS_PRONOUN & (pl.col("type") != "place"))
    .then(pl.lit("dobj"))
    .otherwise("relation")
)
"""An argument's relation as a verb would have it. "The purchase of Telmark" and "bought a stake in Telmark"
both have Telmark as their object."""
IS_LIGHT = pl.col("verb").is_in([*LIGHT, "according_to"])
UNDERGOING = ("get", "have", "receive", "suffer", "sustain")


def transitive(verbs: pl.Series) -> list[str]:
    return [verb for verb in verbs.unique() if "transitive" in entry(verb)[0]]


_ERGATIVE = ["choke", "drown", "starve", "suffocate"]  # With no object, they befall their subject.


def is_patient(arguments: pl.DataFrame) -> pl.Expr:
    """Whether something befalls an argument: it is an object, or the subject of a verb that takes none."""
    relation = pl.col("relation")
    return (
        (relation == "dobj")
        | (IS_NOUN & relation.is_in(["nsubj", "poss", "prep_of", "prep_to"]))
        | ((relation == "nsubj") & ~pl.col("verb").is_in(transitive(arguments["verb"])))
        | ((relation == "nsubj") & pl.col("verb").is_in(_ERGATIVE) & ~(relation == "dobj").any().over(CLAUSE))
    )


def is_proper(named: pl.DataFrame) -> pl.Expr:
    """Whether what the tagger took for a name is one: it has a capital, and is more than one common word."""
    name = pl.col("name")

    common = [word for word in named["name"].unique() if entry(word.lower())[0]]
    return name.str.contains(r"^\p{Lu}") & (~name.is_in(common) | (name.str.contains(r"\p{Ll}") & IS_WHERE))


def are_bounds(partition: Partition) -> pl.Series:
    """Whether each value is only a limit, as in "before midnight" and "over $50,000"."""
    texts = dict(partition.documents["document", "text"].iter_rows())
    found = (
        _BOUNDS.get(kind, _BOUNDS["amount"]).search(texts[at], max(start - 30, 0), start)
        for at, start, kind in partition.values["document", "start", "kind"].iter_rows()
    )
    return pl.Series(list(map(bool, found)), dtype=pl.Boolean)


def noun_before_value(before: pl.Series) -> pl.Expr:
    """The noun that says what a value is, from the lower-case text `before` it: "the mileage was about"."""
    words = before.str.extract(
        r"(\p{L}{3,})(?: was| is| were| of| ?[:=])(?: about| approximately| around)? ?$"
    )
    nouns = [word for word in words.drop_nulls().unique() if stem(word, "noun") and word not in STOP_WORDS]
    return pl.when(pl.lit(words).is_in(nouns)).then(pl.lit(words))


def is_full_name(name: pl.Expr) -> pl.Expr:
    """Whether it has two to four capitalised words, as a person's name does."""
    return name.str.contains(r"^(\p{Lu}[\p{L}.'-]+ ){1,3}\p{Lu}[\p{L}'-]*\p{Ll}$")


def names_a_thing(named: pl.DataFrame) -> pl.Expr:
    """Whether a name ends in an acronym or in a noun such as "Bureau", which a person's doesn't."""
    nouns = [word for word in named["lemma"].unique() if entry(word)[1] in ("group", "artifact")]
    return pl.col("lemma").is_in(nouns) | pl.col("name").str.contains(r"\p{Ll}.* \p{Lu}{3,}$")


def bare_name(phrase: pl.Expr) -> pl.Expr:
    """A name without its article or its possessive ending."""
    return phrase.str.replace(r"(?i)^(the|an?) ", "").str.replace(r"(?i)['\u2019]s?$", "")


def sex(text: str) -> tuple[str, int, int] | None:
    """The one sex that a text's nouns, or else its pronouns, give its people, and the first word's span."""
    found = list(_NOUNS_OF_SEX.finditer(text)) or list(_PRONOUNS_OF_SEX.finditer(text))
    return (
        (str(found[0].lastgroup), *found[0].span()) if len({word.lastgroup for word in found}) == 1 else None
    )
