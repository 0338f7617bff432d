"""Reads the settings that earlier releases stored in models and checkpoints."""

import hashlib
from collections.abc import Mapping
from typing import Any

# Format 1 lacks these settings, and behaves as if they had these values.
IMPLIED_BY_FORMAT_1: dict[str, Any] = {
    "clauses.reach": "narrow",
    "cleaning.duplicates": False,
    "cleaning.repeated_sentences": False,
    "cleaning.other_languages": False,
    "emissions.lightness": 0.0,
    "emissions.position": 0.0,
    "emissions.kind": 0.0,
    "emissions.entity_caseframes": 0.0,
    "encoder.revision": None,
    "encoder.sample": None,
    "model.n_kinds": None,
    "model.max_events": 256,
    "learning.grow": False,
    "learning.event_similarity": 0.3,
    "learning.min_event_count": 8,
    "learning.slot_similarity": 0.5,
    "learning.min_slot_share": 0.05,
    "learning.grow_iterations": 3,
    "learning.instrument_role": True,
}
# These are now constants, and a stored value is ignored.
_RETIRED = (
    "model.structure_smoothing",
    "learning.minibatches",
    "learning.step_decay",
    "learning.min_event_count",
    "learning.min_slot_share",
    "learning.merge_iterations",
)
# The groups that decide a model, in the order in which a fingerprint lists them.
_MODEL_GROUPS = ("clauses", "cleaning", "emissions", "encoder", "model", "learning", "verb_classes")


def upgrade(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A stored model's dotted settings, with what its format implies and without the retired ones."""
    implied = {} if "clauses.reach" in settings else IMPLIED_BY_FORMAT_1
    return {key: value for key, value in {**implied, **settings}.items() if key not in _RETIRED}


def upgrade_config(config: Mapping[str, Any]) -> dict[str, Any]:
    """A checkpoint's nested config, with its model's settings upgraded."""
    upgraded = {name: value for name, value in config.items() if name not in _MODEL_GROUPS}
    for key, value in upgrade(IMPLIED_BY_FORMAT_1 | _model_settings(config)).items():
        group, _, name = key.partition(".")
        upgraded.setdefault(group, {})[name] = value
    return upgraded


def fingerprint(config: Mapping[str, Any], guidance: object, verb_classes: object, digests: bytes) -> str:
    """A hash of all that a resumed run must share with its checkpoint.

    Args:
        config: The job's nested config as the checkpoint stores it. It is not upgraded, so the hash stays
            the same when a later release adds or retires a setting.
        guidance, verb_classes: The contents of those files, whose paths a resumed run spells another way.
        digests: Those of the corpus's documents.
    """
    settings = _model_settings(config)
    del settings["model.backend"]
    if settings.get("verb_classes.path"):
        settings["verb_classes.path"] = verb_classes
    else:
        settings = {key: value for key, value in settings.items() if not key.startswith("verb_classes.")}
    settings = {key: value for key, value in settings.items() if IMPLIED_BY_FORMAT_1.get(key, ...) != value}
    n_frames = settings.pop("model.n_frames")
    parameters = {"n_frames": n_frames, "seed": config["seed"], "guidance": guidance, "settings": settings}
    return hashlib.sha256(repr(parameters).encode() + digests).hexdigest()


def _model_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    return {
        f"{group}.{name}": value for group in _MODEL_GROUPS for name, value in config.get(group, {}).items()
    }
