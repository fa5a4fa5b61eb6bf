import pytest


@pytest.fixture(autouse=True)
def away_from_the_source(tmp_path, monkeypatch):
    """A process that starts in `python/` would import the source there, and not the installed package."""
    monkeypatch.chdir(tmp_path)
