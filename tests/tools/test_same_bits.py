"""The user's compiler, its flags and the processor change no bit, and draw no warning."""

import shutil
import unittest

from support import REBROOK, TESTDATA, ToolTest

STRICT = "-Wall -Wextra -Werror"
FAST = "-O3 -ffast-math -march=native"


class SameBits(ToolTest):
    def check(self, compiler: str, flags: str, *settings: dict[str, str]) -> None:
        cases = shutil.copytree(TESTDATA / "numbers", self.folder / "cases")
        for name in ("core/full_range", "core/gathers", "language/fused", "language/intrinsics"):
            for suffix in (".br", ".out"):
                shutil.copy((TESTDATA / name).with_suffix(suffix), cases)
        self.start(REBROOK, "test", cases, "--bundle", "bundle", CXX=compiler, CXXFLAGS=flags)
        for setting in ({}, *settings):
            self.assertRegex(
                self.start("bundle/run", status=0, **setting).stdout, r"[1-9]\d+ passed"
            )

    def test_gcc_unoptimized_on_any_processor(self) -> None:
        without_fma = {
            "REBROOK_NO_SIMD": "1",
            "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2,-SSE4_1",
        }
        threads = [{"REBROOK_THREADS": count} for count in ("1", "7")]
        self.check("g++", f"-O0 -std=c++14 {STRICT} -Wno-type-limits", without_fma, *threads)

    def test_gcc_fast_math(self) -> None:
        self.check("g++", FAST)

    def test_clang_contracting(self) -> None:
        self.check("clang++-19", f"-O2 -std=c++14 -ffp-contract=fast {STRICT}")

    def test_clang_fast_math(self) -> None:
        self.check("clang++-19", FAST)


if __name__ == "__main__":
    unittest.main()
