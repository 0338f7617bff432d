"""Reads text that is parsed already: CoNLL-U, and spaCy's DocBin."""

import re
from pathlib import Path

from spacy.lang.en import English
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from profinder.errors import ProFinderError
from profinder.readers.decoding import read_text
from profinder.readers.document import Document
from profinder.readers.errors import refusing_damage
from profinder.readers.table import plain

Sentence = list[list[str]]
"""The ten fields of each word."""


def from_doc(doc: Doc, doc_id: str = "") -> Document:
    """The `Doc` as a document. Without tags and dependencies only its text is kept, to be parsed."""
    metadata = {key: plain(value) for key, value in doc.user_data.items() if isinstance(key, str)}
    given_id = metadata.pop("id", None)
    parsed = all(doc.has_annotation(layer) for layer in ("DEP", "POS"))
    if parsed:
        check_lemmas(doc)
    return Document(
        doc_id if given_id is None else str(given_id), doc.text, metadata, doc if parsed else None
    )


def check_lemmas(doc: Doc) -> None:
    if len(doc) and not doc.has_annotation("LEMMA"):
        raise ProFinderError(
            "A parsed text has no lemmas. Parse it with a lemmatizer too, or give the plain text."
        )


def read_docbin(path: Path) -> list[Document]:
    with refusing_damage(path, ValueError, LookupError, TypeError, AttributeError):
        docs = list(DocBin(store_user_data=True).from_disk(path).get_docs(English().vocab))
    return [from_doc(doc) for doc in docs]


def read_conllu(path: Path) -> list[Document]:
    """A document for each `# newdoc`, or one for the file. Its text is rebuilt from its tokens."""
    documents: list[tuple[str, dict[str, object], list[Sentence]]] = [("", {}, [[]])]
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), start=1):
        _, metadata, sentences = documents[-1]
        if opening := re.match(r"#\s*newdoc\b(?:\s+id\s*=(.*))?", line):
            documents.append(((opening[1] or "").strip(), {}, [[]]))
        elif meta := re.match(r"#\s*meta::(\S+)\s*=(.*)", line):
            metadata[meta[1]] = meta[2].strip()
        elif not line.strip():
            sentences.append([])
        elif not line.startswith("#"):
            fields = line.split("\t")
            if len(fields) != 10 or not re.fullmatch(r"\d+([-.]\d+)?", fields[0]) or not fields[1]:
                raise ProFinderError(
                    f"{path}, line {number}: a word needs CoNLL-U's ten fields, with tabs between."
                )
            sentences[-1].append(fields)
    if not any(documents[0][2]):
        del documents[0]
    vocab, found = English().vocab, []
    for doc_id, metadata, sentences in documents:
        doc = _build_doc(sentences, vocab, path)
        doc.user_data.update(metadata)
        found.append(from_doc(doc, doc_id))
    return found


def _build_doc(sentences: list[Sentence], vocab: Vocab, path: Path) -> Doc:
    words: Sentence = []
    heads: list[int] = []
    spaces: list[bool] = []
    for sentence in sentences:
        tokens = [fields for fields in sentence if fields[0].isdigit()]
        gaps = ["SpaceAfter=No" not in fields[9] for fields in tokens]
        for fields in sentence:
            if "-" in fields[0]:  # A multiword token, such as "don't", has no space inside.
                first, last = map(int, fields[0].split("-"))
                gaps[first - 1 : last] = [*[False] * (last - first), "SpaceAfter=No" not in fields[9]]
        parents = [int(fields[6]) if fields[6].isdigit() else 0 for fields in tokens]
        if len(gaps) != len(tokens) or not _is_forest(parents):
            opening = " ".join(fields[1] for fields in tokens[:8])
            raise ProFinderError(f"{path}: the words of the sentence {opening!r} don't form a tree.")
        heads += [len(words) + (parent - 1 if parent else i) for i, parent in enumerate(parents)]
        words += tokens
        spaces += gaps
    parsed = any(fields[7] != "_" for fields in words)
    return Doc(
        vocab,
        words=[fields[1] for fields in words],
        spaces=spaces,
        lemmas=[fields[1] if fields[2] == "_" else fields[2] for fields in words],
        pos=[fields[3] if fields[3] in PARTS_OF_SPEECH else "" for fields in words],
        tags=[fields[4] for fields in words],
        heads=heads if parsed else None,
        deps=[fields[7] for fields in words] if parsed else None,
    )


def _is_forest(parents: list[int]) -> bool:
    """Whether every word leads up to 0, the root."""
    for word in parents:
        for _ in parents:
            if not 0 < word <= len(parents):
                break
            word = parents[word - 1]
        if word:
            return False
    return True
