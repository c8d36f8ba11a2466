import asyncio
import hashlib
import io
import json
import subprocess
import tarfile

import pytest
from rattler import Subdir

from cortex_cli.embedded.conda import Program
from cortex_core.errors import DownloadFailed, SetupError

PACKAGE = "/noarch/hello-1-0.tar.bz2"
PLACEHOLDER = "/opt/placeholder"


@pytest.fixture
def hello(site):
    """A channel with one program, which prints where it believes it is installed."""
    record = {"name": "hello", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch"}
    script = {
        "_path": "bin/hello",
        "path_type": "hardlink",
        "file_mode": "text",
        "prefix_placeholder": PLACEHOLDER,
    }
    files = {
        "info/index.json": json.dumps(record).encode(),
        "info/paths.json": json.dumps({"paths_version": 1, "paths": [script]}).encode(),
        "bin/hello": f"#!/bin/sh\necho '{PLACEHOLDER}'\n".encode(),
    }
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o755
            tar.addfile(member, io.BytesIO(content))
    package = archive.getvalue()
    record |= {"size": len(package), "sha256": hashlib.sha256(package).hexdigest()}
    index = {"packages": {PACKAGE.removeprefix("/noarch/"): record}}
    site.files = {
        PACKAGE: package,
        "/noarch/repodata.json": json.dumps(index).encode(),
        f"/{Subdir.current()}/repodata.json": b'{"packages": {}}',
    }
    return Program("Hello", ("hello",), channel=site.url)


def ignore(_):
    pass


def works(prefix):
    return subprocess.check_output([prefix / "bin/hello"], text=True) == f"{prefix}\n"


async def test_a_program_is_installed_with_progress(hello, site, tmp_path):
    reports = []

    prefix = await hello.install(tmp_path / "my cache", reports.append)

    assert works(prefix)
    last = reports[-1]
    assert (last.label, last.finished) == ("Downloading Hello", True)
    assert last.done == last.total == len(site.files[PACKAGE])


async def test_once_installed_it_needs_neither_network_nor_rattler(
    hello, site, tmp_path, run_python
):
    await hello.install(tmp_path, ignore)
    site.downloads.clear()

    again = run_python(
        "import asyncio, pathlib, sys\n"
        "from cortex_cli.embedded.conda import Program\n"
        f"asyncio.run({hello!r}.install(pathlib.Path(sys.argv[1]), print))\n"
        "print('rattler' in sys.modules)",
        tmp_path,
    )

    assert again.stdout.read() == "False\n"
    assert site.downloads == []


async def test_homes_that_share_a_cache_download_once(hello, site, tmp_path, eventually):
    site.held.add(PACKAGE)
    labels = []
    both = asyncio.gather(
        *(hello.install(tmp_path, lambda report: labels.append(report.label)) for _ in range(2))
    )
    await eventually(lambda: "Waiting for another Cortex to fetch Hello" in labels)
    site.release.set()

    assert all(map(works, await both))
    assert site.downloads.count(PACKAGE) == 1


async def test_an_interrupted_install_is_not_taken_for_finished(hello, site, tmp_path, eventually):
    site.held.add(PACKAGE)
    first = asyncio.create_task(hello.install(tmp_path, ignore))
    await eventually(lambda: PACKAGE in site.downloads)
    first.cancel()
    await asyncio.wait([first])

    assert not hello.is_installed(tmp_path)
    site.release.set()
    assert works(await hello.install(tmp_path, ignore))


@pytest.mark.parametrize("broken", ["/noarch/repodata.json", PACKAGE])
async def test_a_failed_download_names_the_cure(hello, site, tmp_path, broken):
    site.broken.add(broken)

    with pytest.raises(DownloadFailed, match=r"Could not download Hello .* then try again\.$"):
        await hello.install(tmp_path, ignore)
    assert not hello.is_installed(tmp_path)


async def test_a_program_that_the_channel_lacks_is_named(hello, site, tmp_path):
    with pytest.raises(SetupError, match="has no Goodbye for this system"):
        await Program("Goodbye", ("goodbye",), site.url).install(tmp_path, ignore)


async def test_a_cache_that_cannot_be_written_names_the_setting(hello, tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(SetupError, match=r"Cannot write to the cache .* set CORTEX_CACHE"):
        await hello.install(tmp_path / "file", ignore)


async def test_a_cache_too_deep_for_conda_gives_way_to_the_default(hello, tmp_path, monkeypatch):
    monkeypatch.setattr("cortex_cli.embedded.conda.default_cache", lambda: tmp_path / "default")

    prefix = await hello.install(tmp_path / ("deep" * 60), ignore)

    assert prefix.is_relative_to(tmp_path / "default")
    assert works(prefix)
