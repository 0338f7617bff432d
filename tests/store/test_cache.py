"""Only its owner can read the cache."""

import os

import pytest

from profinder.store.cache import Cache, cache_folder


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("PROFINDER_CACHE", str(tmp_path / "cache"))
    tmp_path.chmod(0o755)
    mask = os.umask(0o022)
    yield tmp_path / "cache"
    os.umask(mask)


def is_closed(folder):
    return not folder.stat().st_mode & 0o077


def earlier_cache(root):
    (folder := root / "vectors" / "0123456789abcdef").mkdir(parents=True)
    (root / "scratch").mkdir()
    return folder


def test_a_new_cache_is_closed_but_not_the_folder_around_it(root):
    Cache("clauses").put("key", b"words")
    assert is_closed(root)
    assert not is_closed(root.parent)


def test_the_cache_of_an_earlier_release_is_closed(root):
    earlier_cache(root)
    assert is_closed(cache_folder())


def test_in_a_users_own_folder_only_the_caches_are_closed(root):
    earlier = earlier_cache(root)
    (root / "models").mkdir()
    (root / "notes.txt").touch()
    (experiment := root / "runs" / earlier.name).mkdir(parents=True)
    (experiment / "notes.txt").touch()
    path = Cache("models").path("key")
    assert not is_closed(experiment)
    assert is_closed(earlier) and is_closed(path.parents[1])
    assert not is_closed(root) and not is_closed(root / "models")
