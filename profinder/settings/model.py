"""The settings that decide a model. A saved model keeps them."""

import re
from dataclasses import field
from operator import attrgetter
from typing import Any, Literal

from profinder.errors import ProFinderError
from profinder.settings.engine import LearningSettings, ModelSettings, setting
from profinder.settings.section import Name, NameOrFolder, PathName, Section, section

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SPAN_READER = "deepset/tinyroberta-squad2"


@section
class ClauseSettings(Section):
    prefix = "clauses."

    pipeline: NameOrFolder = setting("en_core_web_md", "The spaCy pipeline that parses, by name or folder")
    reach: Literal["broad", "narrow"] = setting(
        "broad", "narrow reads only verbs, plain event nouns and their direct arguments"
    )
    min_count: int = setting(2, "A word or caseframe that is seen less often is unknown", ge=1)
    pronouns: bool = setting(False, "Keep the pronouns that stand for nobody known too")
    times: bool = setting(True, "Let the model see times. Extractions report them either way")
    pool_names: bool = setting(True, "Let all people's names share one symbol")
    caseframes: bool = setting(True, "Emit an argument's relation with its event's head, and not alone")
    linked_mentions: bool = setting(False, "Also count appositions, partitives and modifying organisations")


@section
class CleaningSettings(Section):
    prefix = "cleaning."

    duplicates: bool = setting(True, "Count exact and near duplicates once in learning")
    repeated_sentences: bool = setting(True, "Don't learn from footers and stock answers")
    other_languages: bool = setting(True, "Don't learn from texts that aren't in English")


@section
class EmissionSettings(Section):
    """A weight for each multinomial and a concentration for each vector. 0 leaves an emission out."""

    prefix = "emissions."

    event_head: float = setting(1.2, "The weight of a clause's lemma", gt=0)
    event_form: float = setting(3.0, "The weight of its tense and negation", ge=0)
    event_vector: float = setting(17.0, "The concentration of its lemma's vector", ge=0)
    lightness: float = setting(3.0, "The weight of whether it is a light or reporting verb", ge=0)
    position: float = setting(3.0, "The concentration of its place in the document", ge=0)
    kind: float = setting(5.0, "The weight of its document's kind, which ties it to that frame", ge=0)
    argument_head: float = setting(0.8, "The weight of an argument's lemma", gt=0)
    caseframe: float = setting(0.5, "The weight of its relation to its clause's lemma", gt=0)
    entity_type: float = setting(0.7, "The weight of its type", ge=0)
    determiner: float = setting(0.8, "The weight of its determiner and number", ge=0)
    modifiers: float = setting(0.8, "The weight of its adjectives", ge=0)
    other_caseframes: float = setting(0.4, "The weight of its lemma's other caseframes", ge=0)
    entity_caseframes: float = setting(0.3, "The weight of its entity's other caseframes", ge=0)
    first_mention: float = setting(1.0, "The weight of how early it is first mentioned", ge=0)
    argument_vector: float = setting(3.0, "The concentration of its lemma's vector", ge=0)
    event_smoothing: float = setting(0.6, "What is added to each count of an event's symbols", gt=0)
    slot_smoothing: float = setting(0.25, "What is added to each count of a slot's symbols", gt=0)
    vector_size: int = setting(60, "The dimensions of a lemma's vector", ge=1, le=1000)


@section
class EncoderSettings(Section):
    prefix = "encoder."

    name: NameOrFolder | None = setting(
        MINILM, "A Hugging Face encoder with a fast tokenizer, by name or folder"
    )
    revision: Name | None = setting(None, "Its branch, tag or commit on the hub. A model keeps the commit")
    layer: int = setting(4, "The layer whose states are the heads' vectors", ge=1)
    size: int = setting(48, "The number of principal components kept", ge=1)
    sample: int | None = setting(200, "The most documents that those are fitted on", ge=1)
    events: float = setting(45.0, "The concentration of an event head's vector; 0 leaves it out", ge=0)
    arguments: float = setting(8.0, "The concentration of an argument's vector; 0 leaves it out", ge=0)

    def __post_init__(self) -> None:
        if self.name and not (self.events or self.arguments):
            raise ProFinderError("encoder.events and encoder.arguments are both 0. Set encoder.name=null.")


@section
class ReaderSettings(Section):
    prefix = "reader."

    name: NameOrFolder | None = setting(
        SPAN_READER, "A Hugging Face model that answers with a span, or follows instructions; null is none"
    )
    yes_no: NameOrFolder = setting("google/flan-t5-base", "A sequence-to-sequence one that answers yes or no")
    url: Name | None = setting(
        None, "A server of OpenAI's chat protocol, to send texts to. Name its model too"
    )
    max_texts: int = setting(200, "The most texts that a model which follows instructions reads", ge=1)

    def __post_init__(self) -> None:
        if self.url:
            check_url(self.url)
            if self.name in (None, SPAN_READER):
                raise ProFinderError("Name the server's model too, as in: reader.name=llama3.2")


def check_url(url: str) -> None:
    """The address is logged and saved with the run's settings, so it may not hold a key."""
    if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url):
        raise ProFinderError(
            "reader.url must look like http://localhost:11434/v1, with no password or query."
            " Put a key in the environment, as OPENAI_API_KEY."
        )


NO_READER = ReaderSettings(name=None)


@section
class VerbClassSettings(Section):
    prefix = "verb_classes."

    path: PathName | None = setting(None, "SemFrame's classes.json, as a prior on event heads")
    strength: float = setting(2.0, "A word's extra sightings, among the events of its classmates", ge=0)


@section
class Settings(Section):
    clauses: ClauseSettings = field(default_factory=ClauseSettings)
    cleaning: CleaningSettings = field(default_factory=CleaningSettings)
    emissions: EmissionSettings = field(default_factory=EmissionSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    learning: LearningSettings = field(default_factory=LearningSettings)
    verb_classes: VerbClassSettings = field(default_factory=VerbClassSettings)

    def dotted(self) -> dict[str, Any]:
        """Every setting that decides the model, by dotted key. It is the inverse of `from_dotted`."""
        return {key: attrgetter(key)(self) for key in Settings.declarations()}
