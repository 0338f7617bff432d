import os
import subprocess
import sys
from pathlib import Path

import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser

from profinder import ProFinderError
from profinder.cli.config import CONFIGS
from profinder.cli.launch import CONF, _prepared, launch
from profinder.settings.companions import FrameNetConfig, SemFrameConfig
from profinder.settings.jobs import TrainConfig
from profinder.settings.migration import fingerprint, upgrade, upgrade_config
from profinder.settings.model import Settings
from profinder.teaching.guidance import Guidance

from samples import command, compose, job


@pytest.mark.parametrize(
    "file",
    [file for file in sorted(CONF.glob("*/*.yaml")) if file.stem not in ("framenet", "semframe")],
    ids=lambda file: f"{file.parent.name}/{file.stem}",
)
def test_every_group_and_experiment_composes(file):
    group = file.parent.name
    override = f"{'+' * (group in ('experiment', 'sweep'))}{group}={file.stem}"
    config = TrainConfig.from_tree(compose(override, *["+experiment=muc4"] * (group != "experiment")))
    assert config.data.benchmark in ("muc4", "casie", "tac")


@pytest.mark.parametrize("name", CONFIGS)
def test_the_librarys_defaults_are_the_commands(name):
    assert CONFIGS[name].from_tree(compose(name=name)) == CONFIGS[name]()


@pytest.mark.parametrize("experiment", ["muc4", "casie"])
def test_the_benchmarks_run_on_the_defaults(experiment):
    found = TrainConfig.from_tree(compose(f"+experiment={experiment}")).dotted()
    assert found == Settings().dotted()


def test_a_retired_setting_is_ignored_where_it_was_stored_and_refused_where_it_is_given():
    retired = {"learning.step_decay": 0.9}
    assert Settings.from_dotted(upgrade(Settings().dotted() | retired)) == Settings()
    config = compose("+learning.step_decay=0.9")
    assert TrainConfig.from_tree(upgrade_config(config)) == TrainConfig()
    assert fingerprint(config, None, {}, b"") != fingerprint(compose(), None, {}, b"")
    with pytest.raises(ProFinderError, match=r"no setting learning\.step_decay"):
        Settings.from_dotted(retired)


@pytest.mark.parametrize(
    ("name", "override", "named"),
    [
        ("train", "model.stickiness=2", "stickiness must"),
        ("train", "data.text_column=Story", "Story"),
        ("fill", "columns=[Twon]", "Did you mean Town"),
    ],
)
def test_bad_input_is_found_before_any_large_library_is_imported(tmp_path, name, override, named):
    (tmp_path / "news.csv").write_text("id,text,Town\n1,A fire destroyed two homes.,\n")
    program = [sys.executable, "-X", "importtime", "-m", "profinder"]
    arguments = [*program, name, "data.path=news.csv", override]
    lines = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True).stderr.splitlines()
    assert any(line.startswith("Error: ") and named in line for line in lines)
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "hydra" in imported
    assert not imported & {"torch", "spacy", "pandas", "sklearn", "wandb"}
    assert "polars" not in imported or name == "fill"


@pytest.mark.parametrize(
    ("name", "override"),
    [
        ("framenet", "maxent.prior_sd=0"), ("framenet", "search.roles=50"), ("framenet", "paper=3"), ("framenet", "+maxent.sd=1"),
        ("semframe", "induction.overlap=-1"), ("semframe", "induction.min_verbs=1"), ("semframe", "+device=cpu"),
    ],
)  # fmt: skip
def test_a_companions_bad_value_fails_by_name(name, override):
    with pytest.raises(ProFinderError, match=override.lstrip("+").partition("=")[0]):
        {"framenet": FrameNetConfig, "semframe": SemFrameConfig}[name].from_tree(compose(override, name=name))


def test_the_guided_experiment_has_at_most_five_seeds_a_role():
    seeds = {}
    for frame in Guidance.of(compose("+experiment=muc4_guided")["guidance"]).frames:
        assert not frame.events
        for role, words in frame.slots.items():
            seeds.setdefault(role, set()).update(words)
    assert len(seeds) == 4
    assert max(map(len, seeds.values())) <= 5


@pytest.mark.parametrize(
    "override",
    [
        "model.stickiness=1", "model.n_frames=many", "model.n_frames=100000", "model.backend=jax", "model.background=2",
        "learning.algorithm=adam", "learning.cycles=-1", "learning.restarts=1.5", "emissions.caseframe=0",
        "emissions.slot_smoothing=nan", "clauses.min_count=true", "encoder.layer=0", "wandb.mode=loud", "seed=-1",
        "device=gpu", "n_jobs=0", "data.split=paragraph", "evaluation.filter=none", "+model.frames=3", "+speed=3",
        "names.min_share=30", "verb_classes.strength=-1",
    ],
)  # fmt: skip
def test_a_bad_value_fails_by_name(override):
    with pytest.raises(ProFinderError, match=override.lstrip("+").partition("=")[0]):
        TrainConfig.from_tree(compose(override))


def test_extract_needs_a_model_and_texts(tmp_path):
    with pytest.raises(ProFinderError, match="model=RUN/model"):
        job("extract", tmp_path, "data.path=a.csv")


@pytest.mark.parametrize(
    "value", ["Reports (2024), final.csv", "caf\u00e9's.txt", "007", "C:\\texts\\", "a=b[1]"]
)
def test_file_and_column_names_pass_through_hydras_grammar(value):
    [argument] = _prepared([f"data.path={value}"], "train")
    assert OverridesParser.create().parse_override(argument).value() == value


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("hydra.run.dir=notes.txt", "notes.txt is not one"),
        ("hydra.sweep.dir=notes.txt/sweep", "notes.txt is not one"),
        ("+experiment=framenet", "profinder framenet"),
    ],
)
def test_a_mistake_that_hydra_would_not_explain(argument, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(ProFinderError, match=message):
        _prepared([argument], "train")


@pytest.mark.parametrize(
    ("argument", "values"),
    [
        ("data.path=a.csv,Läufe (1, 2).csv", ["a.csv", "Läufe (1, 2).csv"]),
        ("encoder.name=/home/josé/minilm,null", ["/home/josé/minilm", None]),
        ("data.text_column=choice(a,b)", ["a", "b"]),
        ("data.text_column=a,'b, c'", ["a", "b, c"]),
    ],
)
def test_names_can_be_swept_over(argument, values):
    override = OverridesParser.create().parse_override(_prepared(["-m", argument], "train")[1])
    assert [getattr(value, "text", value) for value in override.sweep_iterator()] == values


def test_a_sweep_over_sweeps_is_refused(tmp_path):
    result = command("train", "-m", "+sweep=muc4_grid,baseline_grid", cwd=tmp_path, check=False)
    assert result.returncode == 1 and "Run one such file at a time" in result.stderr


def test_a_group_may_be_a_number():
    assert TrainConfig.from_tree(compose("wandb.group=2024")).wandb.group == "2024"


@pytest.mark.parametrize(
    ("variable", "overrides", "mode"),
    [("", [], "disabled"), ("offline", [], "offline"), ("online", ["wandb.mode=disabled"], "disabled")],
)
def test_wandb_is_off_unless_the_environment_or_the_command_asks(tmp_path, variable, overrides, mode):
    environment = os.environ | {"WANDB_MODE": variable}
    printed = command("train", *overrides, "--cfg", "job", cwd=tmp_path, env=environment).stdout
    assert f"mode: {mode}" in printed


def test_the_quotes_that_cmd_exe_passes_on_are_dropped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert _prepared(["'columns=[Age,Town]'"], "fill") == _prepared(["columns=[Age,Town]"], "fill")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full")
def test_a_full_disk_is_reported_before_hydra_writes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.TemporaryFile", lambda dir: Path("/dev/full").open("wb"))  # noqa: SIM115
    monkeypatch.setattr("sys.argv", ["profinder fill", "columns=[Age]"])
    with pytest.raises(SystemExit):
        launch("fill")
    assert capsys.readouterr().err == f"Error: {tmp_path}: No space left on device.\n"
