"""What `rebrook translate` keeps of the author's text, and what edits to it do."""

import re
import unittest

from support import DOUBLER, INCLUDE, LINK, NVCC, REBROOK, ROOT, ToolTest

EMULATOR = ROOT / "tests/plain/emulator/compile.py"
NVCC_LINK = (*LINK[:2], "-Xlinker", LINK[2][4:].replace(",", "="))
MAIN = """\
int main() {
  float v[2] = {3, 4}, s<2>;
  streamRead(s, v);
  k(s, s);
  streamWrite(s, v);
  printf("%g %g\\n", v[0], v[1]);
}
"""
MACROS = """\
#define GAIN 0.5
#define SHARED 0.25
#define SQ(v) ((v) * (v))
#define NORM(p, q) sqrt(SQ(p) + SQ(q))
#define SWAP(a, b) { float held = a; a = b; b = held; }
#define SIZE 4
double host = SHARED;
kernel void k(float x<>,       // given
              out float o<>) { // returned
  float a = x, b = 1, row[SIZE];
  SWAP(a, b)
#ifdef LOUD
  b = b.x * 10;
#else
  b = b + 0; // \udcbc\udcf5
#endif
  o = NORM(b, 4.0f) * GAIN + SHARED + row[1];
}
"""
CONSTANTS = """\
#include <stdio.h>
// Of the signal.
#define GAIN 0.5 // in volts
#define SQ(v) ((v) * (v))
#define FOURTH(v) SQ(SQ(v))
#define COUNT 2
#define WIDE 0.25
#define TESTED 3
static const int LIMIT = 10;
const float BIAS = 1.5;
kernel void k(float x, out float o<>) {
  float row[COUNT];
  for (int i = 0; i < COUNT; i++) row[i] = i;
  o = FOURTH(x) * GAIN + BIAS + WIDE + TESTED + LIMIT + row[COUNT - 1] + row[1];
}
#if TESTED
int main() {
  float v, s<1>;
  k(BIAS + 2 * WIDE, s);
  streamWrite(s, &v);
  printf("%d %g\\n", COUNT, v);
}
#endif
"""


class KeptTest(ToolTest):
    def translate(self, text: str, *options: str) -> str:
        (self.folder / "k.br").write_text(text, errors="surrogateescape")
        self.start(REBROOK, "translate", "--force", *options, "k.br")
        return (self.folder / "k.cu").read_text(errors="surrogateescape")

    def assert_has(self, text: str, *parts: str) -> None:
        for part in parts:
            self.assertIn(part, text)


class Plain(KeptTest):
    def plain(self, text: str, *options: str) -> str:
        return self.translate(text, "--plain", *options)

    def test_the_authors_text_survives(self) -> None:
        text = self.plain(MACROS + MAIN)
        self.assert_has(
            text,
            "#define GAIN 0.5f\n#define SHARED 0.25\n#define SQ(v) ((v) * (v))\n",
            "NORM(b, 4.0f) * GAIN + float(SHARED)",
            "SWAP(a, b)",
            "row[SIZE]",
            "#ifdef LOUD\n#error",
            "// \udcbc\udcf5\n#endif",
            "brook::StreamOf<float>",
        )
        self.assertRegex(text, r"x, +// given\n.*o\) \{ +// returned\n")
        self.start(EMULATOR, "k.cu", "-o", "k")
        self.assertEqual(self.start("./k").stdout, "2.75 3.07843\n")

    def test_a_macro_is_spelled_out_where_it_would_mean_something_else(self) -> None:
        source = "#define HALF(v) (v * 0.1)\nfloat f() { return HALF(1); }\n"
        self.assertIn(
            "* 0.1f",
            self.plain(source + "kernel void k(float x<>, out float o<>) { o = HALF(x); }"),
        )

    def test_a_kernel_that_a_macro_makes_keeps_the_macros_within(self) -> None:
        maker = (
            "#define MAKE(name, n) kernel void name##_(float x<>, out float o<>) { "
            "float a = x; ROUND(a) ROUND(a) o = a + n; }\n"
        )
        source = f"#define ROUND(v) v = v * 0.5 + 1;\n#define COUNT 7\n{maker}MAKE(k, COUNT)\n"
        for options in ["--plain"], []:
            text = self.translate(source + "#define k k_\n" + MAIN, *options)
            self.assertRegex(text, r"\n  ROUND\(a\)\n  ROUND\(a\)\n  o\S* = a \+ \S*COUNT")
            self.assertIn(f"written out where it made them.\n{maker}", text)
        self.translate(source + "#define k k_\n" + MAIN, "--plain")
        self.start(EMULATOR, "k.cu", "-o", "k")
        self.assertEqual(self.start("./k").stdout, "9.25 9.5\n")

    def test_a_macro_that_pastes_stays_general(self) -> None:
        source = (
            "#define K0 0.5\n#define K1 2\n#define ONE 1\n"
            "#define TAP(i) sum += w##i * K##i * 0.5;\n#define LATE(n) TAP(n) sum += row[n];\n"
            "kernel void k(float x<>, out float o<>) {\n"
            "  float w0 = x, w1 = 3, sum = 0, row[2] = {10, 20};\n"
            "  TAP(0) TAP(1) LATE(ONE)\n  o = sum;\n}\n"
        )
        text = self.plain(source + MAIN)
        self.assert_has(text, "TAP(i) sum += w##i * K##i * 0.5f;", "TAP(0)\n  TAP(1)\n  TAP(1)\n")
        self.assertIn("#define LATE(n) TAP(n) sum += row[n];", text)
        self.start(EMULATOR, "k.cu", "-o", "k")
        self.assertEqual(self.start("./k").stdout, "26.75 27\n")

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_a_host_function_that_cuda_has_too_is_renamed(self) -> None:
        source = (
            "int min(int a, int b) { return a < b ? a : b; }\nint least = min(1, 2);\n"
            "float4 make_float4(float a, float b, float c, float d) { return float4(a, b); }\n"
            "kernel void k(float4 x<>, out float4 o<>) { o = min(x, float4(1, 2, 3, 4)); }\n"
        )
        for options in ["--plain"], []:
            self.assert_has(self.translate(source, *options), "least = host_min(1, 2)", "min(x")
            self.start(NVCC, INCLUDE, "-c", "k.cu")

    def test_both_forms_build_in_the_brook_files_folder(self) -> None:
        self.plain(f"#include <brook/Stream.h>\n{DOUBLER}")
        self.start(EMULATOR, "k.cu", "-o", "k")
        self.assertEqual(self.start("./k").stdout, "42\n")
        ran = self.start(REBROOK, "run", "--no-device-code", "k.br", BRT_RUNTIME="cpu")
        self.assertEqual(ran.stdout, "42\n")

    def test_line_directives_go(self) -> None:
        for options in ["--plain"], []:
            text = self.translate(f'#line 7 "C:\\\\a.br"\n{DOUBLER}# 9 "b.br"\nint n;\n', *options)
            self.assertNotRegex(text, r"(?m)^#\s*(line|\d)")

    def test_a_comment_stays_with_its_arm_and_with_its_kernel(self) -> None:
        text = self.plain(
            "// The file.\n\n/** The kernel. */\n\nkernel void k(float a<>, out float v<>) {\n"
            "  if (a > 0) v = 1; // positive\n  else if (a < -1) { v = 2; } // negative\n"
            "  else v = 3; /* small */\n  do v -= 1; // step\n  while (v > 9);\n}\n"
        )
        self.assert_has(
            text,
            "// The file.\n\nnamespace kernels {\n/** The kernel. */\n",
            "v = 1.0f; // positive\n",
            "v = 2.0f; // negative\n",
            "v = 3.0f; /* small */\n",
            "v -= 1.0f; // step\n",
        )

    def test_an_output_is_loaded_only_if_its_old_value_can_show(self) -> None:
        kernel = "kernel void {}(float x<>, out float o<>) {{ {} o = x; while (o > 1) o /= 2; }}\n"
        text = self.plain(kernel.format("fresh", "") + kernel.format("kept", "if (x < 0) return;"))
        self.assertEqual(re.findall(r"float o\b.*", text), ["float o;", "float o = o_out[i];"])

    def test_the_hosts_literals_have_no_ties_for_nvcc_to_round(self) -> None:
        others = "0.1, 16777217.0, 16777217.1f, 16777217, 0x1p24f"
        host = f"#define TIE 16777217.0f\ndouble all[] = {{TIE, 9007199254740993.0, {others}}};\n"
        for options in (["--plain"], []):
            text = self.translate(host + DOUBLER, *options)
            self.assert_has(text, "TIE 16777216.0f\n", f"9007199254740992.0, {others}}}")

    def test_kernels_may_stand_in_a_block_of_c(self) -> None:
        total = "reduce void total(float x<>, reduce float r<>) { r += x; }\n"
        square = "kernel void k(float x<>, out float o<>) { o = x * x; }\n"
        self.plain(f'extern "C" {{\n{total}{square}}}\n{MAIN}')
        self.start(EMULATOR, "k.cu", "-o", "k")
        self.assertEqual(self.start("./k").stdout, "9 16\n")

    def test_integers_are_bare_only_where_they_cannot_go_wrong(self) -> None:
        text = self.plain(
            "kernel void k(int n, int seed<>, float g[], out float o<>) {\n"
            "  int y = instance().y, index = y * n + 1, t[4];\n"
            "  for (int j = 0; j < 4; j++) t[j] = y / 2;\n"
            "  o = g[index] + (seed * 69069 + 1 > 0) + t[n] + y / n + (y >> n);\n}\n"
        )
        self.assert_has(
            " ".join(text.split()),
            "index = y * n + 1",
            "j++) { t[j] = y / 2;",
            "int(seed[i] * 69069u + 1) > 0",
            "clamped(t, n)",
            "divide(y, n)",
            "y >> (n & 31)",
        )

    def test_only_the_limit_of_a_large_float_counter_is_hidden(self) -> None:
        text = self.plain(
            "#define END (4096.0f * 8192.0f)\n"
            "kernel float count(float from, float to) {\n"
            "  float n = 0; for (float j = from; to < j; j -= 99999) n += j; return n;\n}\n"
            "kernel void k(float size, float g[], out float o<>) {\n"
            "  float2 p = 1; float best = 1e30f, i, t;\n"
            "  do p = p + 77777.0f; while (p.x < END);\n"
            "  for (i = 0; i < 1024; i++) for (t = 0; t < size && t < best; t++) best = g[t];\n"
            "  o = count(3e7f, 0) + p.y + best;\n}\n"
        )
        self.assert_has(text, "p.x < opaque_limit(END)", "opaque_limit(to) < j")
        self.assertEqual(text.count("opaque_limit"), 2)
        if NVCC:
            self.start(NVCC, "-fmad=false", "-ptx", "k.cu")
            self.assertIn("0f4797E880", (self.folder / "k.ptx").read_text())  # 77777.0f

    def test_only_what_is_used_is_shipped_and_edits_to_it_stay(self) -> None:
        helper = "kernel void halve(float x, out float o<>) { o = x / 2; }\n"
        text = self.plain(helper + "kernel void k(float x<>, out float o<>) { halve(x, o); }\n")
        self.assertEqual(text.count("<<<"), 1)
        shipped = self.snapshot("brook")
        self.assertFalse({"reduce.cuh", "vout.cuh", "math/portable.h"} & set(shipped))
        self.write("brook/gather.cuh", "// mine\n")
        self.plain("kernel void k(float x<>, out float o<>) { o = sin(x); }\n")
        self.assertIn("math/portable.h", self.snapshot("brook"))
        self.assertEqual(self.snapshot("brook")["gather.cuh"], b"// mine\n")

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_nvcc_takes_every_header_without_a_warning(self) -> None:
        self.plain(
            "kernel void k(float3 x<>, iter float i<>, out float o<>, vout[] float v<>) {\n"
            "  v = o = sin(x.z) + any(x) + i; push(v);\n}\n"
            "kernel void s(float t[2], out float4 o[][]) { o[1][2].xy = t[1]; }\n"
            "kernel void m(int2 x<>, out int2 o<>) { o = x % 3 | 1; }\nbrook::write_mask mask;\n"
            "reduce void add(float x<>, reduce float r<>) { r += x; }\n"
            "void f(float a<>) { streamScatterOp(a, a, a, add); streamGatherOp(a, a, a, add); }\n"
        )
        self.start(NVCC, "-Werror=all-warnings", "-fmad=false", "-DN=8", "-c", "k.cu")


class Portable(KeptTest):
    def test_the_authors_text_survives(self) -> None:
        text = self.translate(MACROS)
        self.assert_has(text, "NORM(b, ", "SWAP(a, b)", "//   b = b.x * 10;", "// \udcbc\udcf5")
        self.assertRegex(text, r"x, +// given\n.*o\) \{ +// returned\n")

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_each_number_is_defined_once_or_else_checked(self) -> None:
        text = self.translate(CONSTANTS)
        self.assert_has(
            text,
            "// Of the signal.\nconstexpr float GAIN = 0.5f; // in volts\n",
            "#define COUNT rebrook::k_br::COUNT\n",
            "const float BIAS = rebrook::k_br::BIAS;\n",
            "Array<float1, COUNT> row",
            "#define TESTED 3\n",
            "BROOK_SAME_MACRO(TESTED, 3)",
            "BROOK_SAME_MACRO(WIDE, 0.25)",
        )
        for once in ("Of the signal", "#define SQ", "#define FOURTH", "LIMIT = ", "1.5"):
            self.assertEqual(text.count(once), 1, once)
        self.write("k.cu", text.replace("COUNT = 2", "COUNT = 7"))
        self.start(NVCC, "-Werror=all-warnings", "k.cu", INCLUDE, *NVCC_LINK)
        self.assertEqual(self.start("./a.out", BRT_RUNTIME="cpu").stdout, "7 29.75\n")

    def test_there_are_no_temporaries_where_order_cannot_matter(self) -> None:
        body = "float a[4]; int i = 0, j = 1; a[i] = j++; o = float4(x + x, a[j]);"
        text = self.translate(f"kernel void k(float3 x<>, out float4 o<>) {{ {body} }}")
        self.assert_has(text, "a[i] = float1(j++);", "combine<float4>(x + x, a[j])")

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_legacy_products_read_as_arithmetic_and_stale_tables_do_not_compile(self) -> None:
        body = "float inf = x / 0; o = x * 0 * inf + isnan(cross(float3(0), float3(inf)).x);"
        kernel = f"kernel void k(float x<>, out float o<>) {{ {body} }}\n"
        text = self.translate(kernel + MAIN, "--legacy-multiply")
        self.assertIn("x * 0.0f * inf", text)
        self.start(NVCC, "k.cu", INCLUDE, *NVCC_LINK)
        self.assertEqual(self.start("./a.out", BRT_RUNTIME="cpu").stdout, "1 1\n")

        for old, new, error in (
            ('"float", 4', '"float2", 8', "another role, type or size"),
            ("k_info, x, o)", "k_info, x)", "an argument for each"),
        ):
            self.write("k.cu", text.replace(old, new, 1))
            self.assertIn(error, self.start(NVCC, "-c", "k.cu", INCLUDE, status=None).stderr)


if __name__ == "__main__":
    unittest.main()
