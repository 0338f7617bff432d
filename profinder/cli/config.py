"""Gives Hydra the settings' defaults and descriptions. The files in `conf/` hold only what differs."""

import json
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


def _describe(config: type[Section]) -> str:
    """A line for each setting, with its default and its description."""
    lines = []
    for key, field in config.declarations().items():
        default = field.default if isinstance(field.default, str) else json.dumps(field.default)
        lines.append(f"  {f'{key}={default}':<36} {field.metadata['description']}")
    return "\n".join(lines)


def _register() -> None:
    wandb_mode = os.environ.get("WANDB_MODE", "").lower()
    for command, config in CONFIGS.items():
        defaults = asdict(config())
        if "wandb" in defaults and wandb_mode in ("offline", "online"):
            defaults["wandb"]["mode"] = wandb_mode
        defaults["hydra"] = {
            "job": {"name": command},
            "run": {"dir": "outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}"},
            "callbacks": {"summary": {"_target_": "profinder.cli.sweep.Summary"}},
            "output_subdir": PENDING_HYDRA,
            "help": {"footer": f"Settings and their defaults, changed as KEY=VALUE:\n\n{_describe(config)}"},
        }
        ConfigStore.instance().store(f"{command}_settings", defaults)


_register()
