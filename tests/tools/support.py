"""Runs the built programs as a user would, in a scratch folder."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTDATA = ROOT / "testdata"
PREFIX = Path(os.environ.get("REBROOK_PREFIX", ROOT / "build"))
REBROOK = PREFIX / "bin/rebrook"
BRCC = PREFIX / "bin/brcc"
NVCC = os.environ.get("REBROOK_NVCC", "")
INCLUDE = f"-I{PREFIX}/include"
LINK = (f"-L{PREFIX}/lib", "-lbrook", f"-Wl,-rpath,{PREFIX}/lib")

DOUBLER = """\
kernel void twice(float x<>, out float y<>) { y = x * 2; }
int main(int argc, char **argv) {
    float v = 21, s<1>;
    streamRead(s, &v);
    twice(s, s);
    streamWrite(s, &v);
    printf("%g\\n", v);
    return argc - 1;
}
"""


def code_blocks(page: str, language: str) -> list[str]:
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


class ToolTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def snapshot(self, name: str) -> dict[str, bytes]:
        """The files below a folder."""
        root = self.folder / name
        files = (path for path in root.rglob("*") if path.is_file())
        return {str(path.relative_to(root)): path.read_bytes() for path in files}

    def start(
        self, *command: str | Path, status: int | None = 0, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command, which must end with `status`, or with None must fail."""
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")} | variables
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            capture_output=True,
            errors="surrogateescape",
            check=False,
        )
        as_expected = result.returncode != 0 if status is None else result.returncode == status
        self.assertTrue(
            as_expected, f"{command}: {result.returncode}\n{result.stdout}{result.stderr}"
        )
        return result
