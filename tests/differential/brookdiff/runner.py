"""Runs cases through `rebrook test`, which tries every back end that is present."""

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .corpus import Entry, write_program


class RunnerError(Exception):
    """`rebrook test` failed without blaming a program."""


@dataclass(frozen=True)
class Failure:
    report: str

    @property
    def summary(self) -> str:
        """The report's start, without the warnings that random code earns by the dozen."""
        quiet = re.sub(r"\n.*: warning: .*(\n .*)*", "", self.report)
        return "\n".join(quiet.splitlines()[:12])

    @property
    def builds(self) -> bool:
        return "it does not build" not in self.report.partition("\n")[0]

    @property
    def line(self) -> int | None:
        found = re.search(r"line (\d+) differs", self.report.partition("\n")[0])
        return int(found[1]) if found else None


@dataclass(frozen=True)
class Outcome:
    failures: dict[str, Failure]  # The first for each program.
    skipped: list[str]


def parse_report(report: str) -> Outcome:
    failures: dict[str, Failure] = {}
    for section in re.split(r"^(?=FAIL |SKIP |\d+ passed)", report, flags=re.MULTILINE):
        if found := re.match(r"FAIL (\w+)", section):
            failures.setdefault(found[1], Failure(section.rstrip()))
    return Outcome(failures, re.findall(r"^SKIP .*", report, flags=re.MULTILINE))


@dataclass(frozen=True)
class Runner:
    rebrook: str

    def run(self, programs: Mapping[str, Sequence[Entry]], in_full: bool = False) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="rebrook-differential-") as folder:
            for name, entries in programs.items():
                write_program(Path(folder, f"{name}.br"), entries, in_full)
            command = [self.rebrook, "test", folder]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        outcome = parse_report(done.stdout)
        if done.returncode != 0 and not outcome.failures:
            raise RunnerError(f"exit status {done.returncode}\n{done.stdout}{done.stderr}")
        return outcome

    def failure(self, entries: Sequence[Entry], in_full: bool = False) -> Failure | None:
        return self.run({"case": entries}, in_full).failures.get("case")

    def culprit(self, entries: Sequence[Entry], failure: Failure) -> int:
        """The index of the first entry to blame for the failure of them all."""
        if failure.line is not None:
            return min(failure.line, len(entries)) - 1
        if len(entries) == 1:
            return 0
        half = len(entries) // 2
        if first := self.failure(entries[:half]):
            return self.culprit(entries[:half], first)
        return half + self.culprit(entries[half:], failure)
