import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats import public_data
from dynapro_allennlp.formats.public_data import GRIDS, PROPARA

NAME = GRIDS.format("dev")


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A file that a local server offers in place of the dev split."""
    path = tmp_path / "propara" / NAME
    path.parent.mkdir(parents=True)
    path.write_text("grids")
    (tmp_path / "propara" / PROPARA.commit).symlink_to(tmp_path / "propara")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(public_data, "URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setitem(PROPARA.checksums, NAME, hashlib.sha256(b"grids").hexdigest())
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.delenv("DYNAPRO_DATA", raising=False)
    yield path
    server.shutdown()
    server.server_close()


def test_a_download_is_announced_and_happens_once(served, capsys):
    first = PROPARA.fetch(NAME)
    assert "Downloading" in capsys.readouterr().err
    served.unlink()
    assert PROPARA.fetch(NAME) == first
    assert Path(first).read_text() == "grids"
    assert "Downloading" not in capsys.readouterr().err


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("other")])
def test_a_failed_download_names_both_remedies(served, spoil):
    spoil(served)
    with pytest.raises(InputError, match=r"DYNAPRO_DATA.*dynapro_tiny"):
        PROPARA.fetch(NAME)


def test_a_local_folder_is_used_and_checked(served, tmp_path, monkeypatch):
    monkeypatch.setenv("DYNAPRO_DATA", str(tmp_path))
    assert PROPARA.fetch(NAME) == str(served)
    with pytest.raises(InputError, match=r"DYNAPRO_DATA.*train\.tsv.*dynapro_tiny"):
        PROPARA.fetch(GRIDS.format("train"))
    served.write_text("other")
    with pytest.raises(InputError, match="differs from the published"):
        PROPARA.fetch(NAME)
