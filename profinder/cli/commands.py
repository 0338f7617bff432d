"""The `profinder` command."""

import sys
from pathlib import Path

from profinder import __version__
from profinder.cli.messages import plain_errors
from profinder.errors import ProFinderError

HELP = """\
ProFinder finds the scenarios in unlabelled English text, and tabulates who did what to whom.

usage: profinder COMMAND [KEY=VALUE ...]

commands:
  train      find the frames in a corpus, and write a model, tables and a report
  extract    apply a saved model to new text
  fill       fill in a sheet's columns from their questions and any typed cells
  edit       merge, drop or rename a saved model's frames and slots, or undo that
  rename     give names to a saved model's frames, events, slots, kinds and columns
  evaluate   score against a coded sheet or an annotated corpus of your own
  framenet   train a FrameNet role tagger, which can name events and slots for you
  semframe   build classes of verbs from WordNet and a dictionary
  verb       look a verb up in those classes

examples:
  profinder train                                    (on the sample corpus)
  profinder train data.path=accidents.xlsx hydra.run.dir=run
  profinder train data.path=news.csv data.text_column=Body model.n_frames=8
  profinder train resume=run
  profinder fill data.path=accidents.xlsx "columns=[Age,City]"
  profinder edit run/model edits.yaml
  profinder rename run/model F3=Fire F3.S1="Who was rescued"
  profinder extract model=run/model data.path=new_reports/
  profinder verb semframe/classes.json slay

After train, extract, fill, evaluate, framenet or semframe, --help lists every setting."""

_JOBS = ("train", "extract", "fill", "evaluate", "framenet", "semframe")


def main() -> None:
    command, *arguments = sys.argv[1:] or ["--help"]
    actions = {"rename": _rename, "edit": _edit, "verb": _look_up}
    if command in _JOBS:
        from profinder.cli.launch import launch

        sys.argv = [f"profinder {command}", *arguments]
        launch(command)
    elif {command, *arguments} & {"-h", "--help"} or command == "help" or arguments == ["help"]:
        print(HELP)
    elif command == "--version":
        print(f"profinder {__version__}")
    elif command in actions:
        with plain_errors():
            actions[command](arguments)
    else:
        sys.exit(f"Error: there is no command {command!r}. For a list, run: profinder --help")


def _rename(arguments: list[str]) -> None:
    from profinder.trained.model import TrainedModel

    if len(arguments) < 2 or not all("=" in pair for pair in arguments[1:]):
        raise ProFinderError(
            "Give a model and some names, as in: profinder rename run/model F3=Fire F3.S1=Victim"
        )
    folder = Path(arguments[0].removeprefix("model="))
    TrainedModel.load(folder).renamed(dict(pair.split("=", 1) for pair in arguments[1:])).save(folder)
    print(f"Renamed. For new tables and a report: profinder extract model={folder} data.path=...")


def _edit(arguments: list[str]) -> None:
    from profinder.report.terminal import printable
    from profinder.teaching.relabelling import edited
    from profinder.trained.model import TrainedModel

    if len(arguments) != 2:
        raise ProFinderError(
            "Give a model and a file of edits, or undo, as in: profinder edit run/model edits.yaml"
        )
    folder = Path(arguments[0].removeprefix("model=")).expanduser()
    trained, done = edited(TrainedModel.load(folder), arguments[1])
    trained.save(folder)
    print(printable("\n".join(done)))
    print(f"For new tables and a report: profinder extract model={folder} data.path=...")


def _look_up(arguments: list[str]) -> None:
    from profinder.features.verb_classes import VerbClasses

    if len(arguments) != 2:
        raise ProFinderError("Give the classes and a verb, as in: profinder verb semframe/classes.json slay")
    path, verb = arguments
    if not (classes := VerbClasses.load(path).of(verb)):
        raise ProFinderError(f"{verb!r} is in no class. Verbs are listed by their base form.")
    for verb_class in classes:
        print(f"{verb_class.id}  {verb_class.name}: {', '.join(verb_class.verbs)}")
