"""The rebrook command."""

import shutil
import unittest

from support import DOUBLER, INCLUDE, NVCC, PREFIX, REBROOK, ROOT, TESTDATA, ToolTest


class Usage(ToolTest):
    def test_help_and_version(self) -> None:
        self.assertIn("rebrook translate", self.start(REBROOK, "--help").stdout)
        self.assertIn("--gather", self.start(REBROOK, "run", "--help").stdout)
        self.assertRegex(self.start(REBROOK, "--version").stdout, r"^Rebrook \d+\.\d+")

    def test_wrong_usage_exits_with_2(self) -> None:
        for words in ([], ["jump"], ["run"], ["run", "--fp", "loose", "a.br"], ["build", "a.br"]):
            self.assertIn("--help", self.start(REBROOK, *words, status=2).stderr)
        self.assertIn("'--nope'", self.start(REBROOK, "run", "--nope", status=2).stderr)

    def test_a_missing_file_exits_with_1(self) -> None:
        self.assertIn("'gone.br'", self.start(REBROOK, "run", "gone.br", status=1).stderr)


class Run(ToolTest):
    def test_passes_on_arguments_output_and_status(self) -> None:
        source = self.write("it's $(here) é/A b.BR", DOUBLER)
        self.assertEqual(
            self.start(REBROOK, "run", source, "--", "-x", "y", status=2).stdout, "42\n"
        )

    def test_the_cache_notices_an_edited_header(self) -> None:
        self.write("a.br", '#include "n.h"\n' + DOUBLER.replace("21", "N"))
        compiler = self.write("counting-c++", '#!/bin/sh\necho >> calls\nexec c++ "$@"\n')
        compiler.chmod(0o755)
        for value, calls in ((1, 2), (1, 2), (4, 4)):
            self.write("n.h", f"#define N {value}\n")
            result = self.start(REBROOK, "run", "a.br", CXX=str(compiler))
            self.assertEqual(result.stdout, f"{2 * value}\n")
            self.assertEqual(len((self.folder / "calls").read_text()), calls)

    def test_back_ends_are_chosen_aloud(self) -> None:
        self.start(REBROOK, "build", self.write("a.br", DOUBLER), "-o", "a")
        hidden = {"CUDA_VISIBLE_DEVICES": ""}
        self.assertEqual(self.start("./a", BRT_RUNTIME="cpu").stderr, "")
        for name in ("", "dx9", "cal"):
            notice = self.start("./a", status=0, BRT_RUNTIME=name, **hidden).stderr
            self.assertRegex(notice, r"^rebrook: running on the CPU, because .*\n$")
        refusal = self.start("./a", status=None, BRT_RUNTIME="cuda", **hidden)
        self.assertIn("BRT_RUNTIME=cpu", refusal.stderr)

    def test_a_hundred_kernels_and_dozens_of_constants(self) -> None:
        constants = ", ".join(f"float c{i}" for i in range(40))
        total = " + ".join(f"c{i}" for i in range(40))
        text = f"kernel void start({constants}, out float o<>) {{ o = {total}; }}\n"
        text += "".join(f"kernel void k{i}(out float o<>) {{ o += {i}; }}\n" for i in range(100))
        text += f"int main() {{ float s<1>; start({', '.join(map(str, range(40)))}, s);\n"
        text += "".join(f"k{i}(s);\n" for i in range(100)) + "streamPrint(s); }\n"
        result = self.start(REBROOK, "run", self.write("a.br", text))
        self.assertEqual(result.stdout, f"{sum(range(40)) + sum(range(100))}.00 \n")

    def test_warns_once_of_positions_that_floats_cannot_hold(self) -> None:
        source = self.write(
            "a.br",
            "kernel void k(out float o<>) { o = indexof(o).x; }\n"
            "int main(int argc, char **argv) { float s<(atoi(argv[1]))>; k(s); k(s); }\n",
        )
        for length, warnings in ((2**24 + 1, 0), (2**24 + 2, 1)):
            result = self.start(REBROOK, "run", source, "--", str(length))
            self.assertEqual(result.stderr.count("2^24"), warnings)

    def test_the_example_loses_no_bit(self) -> None:
        output = self.start(REBROOK, "run", ROOT / "examples/full_range.br").stdout
        self.assertIn("No bit was lost.", output)


class Outputs(ToolTest):
    def test_never_replace_the_users_files(self) -> None:
        source = self.write("a.br", DOUBLER)
        own = self.write("a.cu", "// mine\n")
        self.start(REBROOK, "translate", source, status=1)
        self.start(REBROOK, "build", source, "-o", source, status=1)
        self.assertEqual((source.read_text(), own.read_text()), (DOUBLER, "// mine\n"))

    def test_an_error_leaves_nothing_stale(self) -> None:
        self.start(REBROOK, "translate", self.write("a.br", DOUBLER), "-o", "a.cu")
        self.start(REBROOK, "translate", self.write("a.br", "kernel void k() { x; }"), status=1)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.br"])

    def test_the_kept_translations_are_current(self) -> None:
        """To renew one, run this translation with -o naming the kept file."""
        folder = ROOT / "tests/runtime"
        for name, flags in (("kernels", []), ("textures", ["--gather", "texture"])):
            result = self.start(REBROOK, "translate", *flags, folder / f"{name}.br", "-o", "-")
            self.assertEqual(result.stdout, (folder / f"translated/{name}.cu").read_text())

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_cuda_source_builds_with_plain_nvcc(self) -> None:
        for case in ("numbers/rounding", "brookgpu/structs", "brookgpu/host_hooks"):
            self.start(REBROOK, "translate", TESTDATA / f"{case}.br", "-o", "a.cu")
            built = self.start(NVCC, "a.cu", INCLUDE, PREFIX / "lib/libbrook.a", "-o", "a")
            self.assertEqual(built.stderr, "")
            self.assertEqual(self.start("./a").stdout, (TESTDATA / f"{case}.out").read_text())


class Corpus(ToolTest):
    def test_names_each_way_of_failing(self) -> None:
        self.write("cases/wrong.br", DOUBLER)
        self.write("cases/wrong.out", "43\n")
        self.write("cases/accepted.br", DOUBLER)
        self.write("cases/accepted.err", "1: twice\n")
        self.write("cases/bare.br", DOUBLER)
        report = self.start(REBROOK, "test", "cases", status=1).stdout
        self.assertIn("FAIL wrong on cpu: line 1 differs\n  expected: 43\n  printed:  42", report)
        self.assertIn("FAIL accepted: no error on line 1", report)
        self.assertIn("FAIL bare: nothing is expected", report)

    def test_a_bundle_runs_elsewhere_without_clang(self) -> None:
        self.write("cases/sub/a.br", DOUBLER)
        self.write("cases/sub/a.out", "42\n")
        self.start(REBROOK, "test", "cases", "--bundle", "bundle")
        shutil.move(self.folder / "bundle", self.folder / "moved")
        self.assertNotRegex(self.start("ldd", "moved/run").stdout, "clang|LLVM|nvrtc")
        hidden = {"CUDA_VISIBLE_DEVICES": "", "REBROOK_REQUIRE_GPU": "0"}
        self.assertIn(
            "2 passed, 0 failed, 1 skipped", self.start("moved/run", status=0, **hidden).stdout
        )
        hidden["REBROOK_REQUIRE_GPU"] = "1"
        self.assertIn("2 passed, 1 failed", self.start("moved/run", status=1, **hidden).stdout)


if __name__ == "__main__":
    unittest.main()
