"""Loads pretrained models from the Hugging Face hub or from a folder."""

import functools
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from profinder.errors import ProFinderError
from profinder.store.files import whole_if_folder

_ADVICE = {
    "encoder": "Name a text encoder on the Hugging Face hub, or its folder."
    " To train with no encoder and no download, set encoder.name=null.",
    "reader": "Name a question-answering or instruction-tuned model on the Hugging Face hub, or its folder."
    " To learn from typed rows alone, with no download, set reader.name=null.",
}


class Pretrained(NamedTuple):
    """A model under a name that holds anywhere and later: a whole path, or a commit on the hub."""

    name: str
    revision: str | None

    @classmethod
    def pinned(cls, name: str, revision: str | None, role: str) -> "Pretrained":
        name = whole_if_folder(name)
        return cls(name, revision if Path(name).is_dir() else _commit(name, revision, role))

    def load(self, auto_class: Any, **options: Any) -> Any:
        """What a class of `transformers` makes of the model. The hub is asked only for files not yet here."""
        from huggingface_hub import try_to_load_from_cache

        with suppress(OSError, ValueError):
            # Given a name, even a cached model's, `transformers` and the hub's client each send requests.
            if isinstance(
                config := try_to_load_from_cache(self.name, "config.json", revision=self.revision), str
            ):
                found = auto_class.from_pretrained(Path(config).parent, **options)
                # After a download that was cut off, a tokenizer may load with no vocabulary.
                if not hasattr(found, "all_special_ids") or len(found) > 2 * len(found.all_special_ids):
                    return found
        return auto_class.from_pretrained(self.name, revision=self.revision, **options)

    @property
    def generates(self) -> bool:
        """Whether it writes text, as a chat model does."""
        from huggingface_hub import try_to_load_from_cache

        with _refusing(self.name, "reader"):
            is_folder = Path(self.name).is_dir()
            config = (
                Path(self.name, "config.json")
                if is_folder
                else try_to_load_from_cache(self.name, "config.json", revision=self.revision)
            )
            sorts = json.loads(Path(str(config)).read_bytes()).get("architectures") or ()
        return any(sort.endswith(("CausalLM", "LMHeadModel", "ConditionalGeneration")) for sort in sorts)

    @property
    def identity(self) -> tuple[object, ...]:
        """What a cache of its results depends on. A folder's files may change under the same name."""
        files = Path(self.name).iterdir() if Path(self.name).is_dir() else ()
        return (*self, sorted((str(file.resolve()), file.stat().st_mtime_ns) for file in files))


@functools.cache
def _commit(name: str, revision: str | None, role: str) -> str:
    """The model's commit on the hub. A local copy comes first, so that no run waits for the network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with _refusing(name, role):
        kept = try_to_load_from_cache(name, "config.json", revision=revision)
        found = kept if isinstance(kept, str) else hf_hub_download(name, "config.json", revision=revision)
    return Path(found).parent.name


@contextmanager
def loading(name: str, role: str) -> Iterator[None]:
    """Keeps `transformers` quiet, and turns its failures into a message."""
    import transformers  # It takes seconds, and what is in the cache doesn't need it.

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with _refusing(name, role):
        yield


@contextmanager
def _refusing(name: str, role: str) -> Iterator[None]:
    """The hub's client raises the errors of whichever HTTP library it is built on, so none can be listed."""
    try:
        yield
    except ProFinderError:
        raise
    except Exception as error:
        raise unusable(name, role, error) from error


def unusable(name: str, role: str, cause: object) -> ProFinderError:
    first_line = str(cause).strip().partition("\n")[0].rstrip(".")
    return ProFinderError(f"Could not load the {role} {name}: {first_line}. {_ADVICE[role]}")
