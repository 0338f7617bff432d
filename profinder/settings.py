"""All the settings that decide a model, under the names that the command line gives them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from profinder.features.settings import ClauseSettings, EmissionSettings, EncoderSettings, VerbClassSettings
from profinder.learning.settings import LearningSettings, ModelSettings
from profinder.errors import check_keys


@dataclass(frozen=True)
class Settings:
    clauses: ClauseSettings = field(default_factory=ClauseSettings)
    emissions: EmissionSettings = field(default_factory=EmissionSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    learning: LearningSettings = field(default_factory=LearningSettings)
    verb_classes: VerbClassSettings = field(default_factory=VerbClassSettings)

    @classmethod
    def from_dotted(cls, values: Mapping[str, Any]) -> "Settings":
        """From keys such as `model.stickiness`. The rest keep their defaults."""
        sections: dict[str, Any] = {section.name: section.type for section in fields(cls)}
        check_keys(values, [f"{name}.{key.name}" for name, kind in sections.items() for key in fields(kind)])
        grouped: dict[str, dict[str, Any]] = {name: {} for name in sections}
        for key, value in values.items():
            section, _, name = key.partition(".")
            grouped[section][name] = value
        return cls(**{name: kind(**grouped[name]) for name, kind in sections.items()})
