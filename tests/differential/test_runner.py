"""Blaming one kernel for what `rebrook test` says about a file."""

import unittest
from collections.abc import Sequence

from brookdiff.corpus import Entry
from brookdiff.generator import random_case
from brookdiff.runner import Failure, Runner, parse_report

REPORT = """\
FAIL c: it does not build
c.br:1:9: warning: widened
  o = w;
      ^
c.br:1:34: error: line 9 differs

SKIP cuda: there is no usable GPU
FAIL b on cpu: line 3 differs
  expected: x
  printed:  y
1 passed, 2 failed, 2 skipped
"""
FAILURES = parse_report(REPORT).failures


class RefusesK4(Runner):
    def failure(self, entries: Sequence[Entry], in_full: bool = False) -> Failure | None:
        return FAILURES["c"] if any(each.name == "k4" for each in entries) else None


class Blame(unittest.TestCase):
    def test_the_report_is_split_by_program(self) -> None:
        found = {name: (each.builds, each.line) for name, each in FAILURES.items()}
        self.assertEqual(found, {"c": (False, None), "b": (True, 3)})
        self.assertEqual(parse_report(REPORT).skipped, ["SKIP cuda: there is no usable GPU"])

    def test_the_summary_keeps_errors_and_drops_warnings(self) -> None:
        expected = ["FAIL c: it does not build", "c.br:1:34: error: line 9 differs"]
        self.assertEqual(FAILURES["c"].summary.splitlines(), expected)

    def test_a_line_names_its_kernel_and_a_refusal_is_bisected(self) -> None:
        entries = [Entry(f"k{n}", *random_case(1, n, fused=False)) for n in range(7)]
        self.assertEqual(RefusesK4("").culprit(entries, FAILURES["b"]), 2)
        self.assertEqual(RefusesK4("").culprit(entries, FAILURES["c"]), 4)
