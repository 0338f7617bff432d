"""Gives Hydra the settings' defaults and descriptions. The files in `conf/` hold only what differs."""

import os
from dataclasses import asdict

from hydra.core.config_store import ConfigStore

from profinder.settings.companions import FrameNetConfig, SemFrameConfig
from profinder.settings.jobs import EvaluateConfig, ExtractConfig, FillConfig, TrainConfig
from profinder.settings.section import Section
from profinder.store.run_folder import PENDING_HYDRA

CONFIGS: dict[str, type[Section]] = {
    "train": TrainConfig,
    "extract": ExtractConfig,
    "fill": FillConfig,
    "evaluate": EvaluateConfig,
    "framenet": FrameNetConfig,
    "semframe": SemFrameConfig,
}
# The sections that are config groups, each with the name of its default option. `model` can't be one, as it
# would clash with `extract model=FOLDER`.
_GROUPS = {
    "data": "files", "clauses": "default", "emissions": "default", "encoder": "minilm", "learning": "default",
    "evaluation": "default", "baseline": "none", "wandb": "default",
}  # fmt: skip
_WANDB_MODES = {
    "disabled": "disabled",
    "online": "online",
}  # Any other value of WANDB_MODE leaves it offline.


def _listing(kind: type[Section]) -> str:
    def spelled(value: object) -> str:
        return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    lines = (
        f"  {f'{own.key}={spelled(own.default)}':<36} {own.rules.description}" for own in kind.settings()
    )
    return "\n".join(lines)


def _register() -> None:
    store = ConfigStore.instance()
    for group, option in _GROUPS.items():
        defaults = asdict(TrainConfig.sections()[group]())
        if group == "wandb":
            defaults["mode"] = _WANDB_MODES.get(os.environ.get("WANDB_MODE", "").lower(), defaults["mode"])
        store.store(option, defaults, group=group)
    for command, kind in CONFIGS.items():
        hydra = {
            "job": {"name": command},
            "run": {"dir": "outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}"},
            "callbacks": {"summary": {"_target_": "profinder.cli.sweep.Summary"}},
            "output_subdir": PENDING_HYDRA,
            "help": {"footer": f"Settings and their defaults, changed as KEY=VALUE:\n\n{_listing(kind)}"},
        }
        own = {key: value for key, value in asdict(kind()).items() if key not in _GROUPS}
        store.store(f"{command}_settings", own | {"hydra": hydra})


_register()
