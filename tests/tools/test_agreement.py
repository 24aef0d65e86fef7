"""Kernels and host code see one meaning of each name, or the host compiler says which differs."""

import re
import unittest

from support import BRCC, INCLUDE, LINK, NVCC, REBROOK, ToolTest

COMPILERS = ("g++", "clang++-19")
STRICT = ("-std=c++11", "-Wall", "-Wextra", "-Werror")

# -DOTHER changes RATE and each name in DIFFERING, and no other that a kernel uses.
TWO_VIEWS = """\
#ifdef OTHER
#define GAIN 3
#define BEND(x) ((x) - 1)
const int STEPS = 5;
enum { LEVEL = 7 };
const float RATE = 0.25f;
typedef double real;
int offset = 1;
typedef struct { float y, x; } Point;
#define HOST_ONLY 2
typedef double host_real;
#else
#define GAIN 2
#define BEND(x) ((x) + 1)
const int STEPS = 4;
enum { LEVEL = 6 };
const float RATE = 0.5f;
typedef float real;
float offset = 1;
typedef struct { float x, y; } Point;
#define HOST_ONLY 1
typedef float host_real;
#endif
#ifndef QUALITY
#define QUALITY 1
#endif
#define TWICE_GAIN (2 * GAIN)
kernel void first(Point p, out float o<>) {
  real r = BEND(p.x) * TWICE_GAIN + STEPS + LEVEL + RATE + offset;
#if QUALITY > 1
  r *= r;
#endif
  o = r;
}
kernel void second(out float o<>) { o = GAIN + STEPS + RATE; }
host_real host_only() { return HOST_ONLY; }
"""
DIFFERING = ["GAIN", "BEND", "STEPS", "LEVEL", "real", "offset", "Point"]

EVERY_KIND_OF_CALL = """\
typedef struct { float2 at; int id; } Item;
float host_gain = 2;
kernel float helper(float x) { return x * host_gain; }
kernel void map(Item a<>, float g[][], float c, out float o<>) {
  o = helper(a.at.x) + g[indexof(o).xy] + c + sqrt(c);
}
kernel void keep(float a<>, vout[] float v<>) { v = a; push(v); }
kernel void place(float a<>, out float s[]) { s[instance().x] = a; }
reduce void add(float a<>, reduce float r<>) { r += a; }
void run(float *r) {
  Item a<2, 2>;
  float g<2, 2>, o<2, 2>;
  map(a, g, 1, o);
  add(o, *r);
}
"""
# The headers of the C++ library or of CUDA use the second kind, which -D would break.
HARMLESS = ("N", "create")
IN_THE_LIBRARY = ("size", "value", "iter", "t", "T")


def defines(*names: str) -> list[str]:
    return [f"-D{name}=8" for name in names]


class Checks(ToolTest):
    def names_refused(self, *command: str) -> list[str]:
        """The name in each error of a compile that must fail."""
        said = self.start(*command, INCLUDE, "-c", status=None).stderr
        errors = re.findall(r"\berror: .*", said)
        for error in errors:
            self.assertRegex(error, "give brcc the same -D and -I|translate again with the comp")
        return [re.findall(r'\w+(?= is | has |"?$)', error)[0] for error in errors]

    def check(self, *command: str) -> None:
        self.start(*command, INCLUDE, "-c")
        # A float is compared as code is generated, which the other errors prevent.
        self.assertCountEqual(self.names_refused(*command, "-DOTHER"), DIFFERING)
        self.assertEqual(self.names_refused(*command, "-DQUALITY=2"), ["QUALITY"])

    def test_each_difference_is_one_error_that_names_it(self) -> None:
        self.start(BRCC, "--no-device-code", self.write("a.br", TWO_VIEWS))
        for compiler in COMPILERS:
            with self.subTest(compiler):
                self.check(compiler, *STRICT, "a.cpp")

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_under_nvcc(self) -> None:
        self.start(REBROOK, "translate", self.write("a.br", TWO_VIEWS))
        self.check(NVCC, "a.cu")

    def test_a_float_is_compared_too(self) -> None:
        self.write(
            "a.br",
            "#ifdef OTHER\nconst float RATE = 0.25f;\n#else\nconst float RATE = 0.5f;\n#endif\n"
            "kernel void k(out float o<>) { o = RATE; }\n",
        )
        self.start(BRCC, "--no-device-code", "a.br")
        self.start(REBROOK, "translate", "a.br")
        commands = [(compiler, "a.cpp") for compiler in COMPILERS]
        for command in commands + ([(NVCC, "a.cu")] if NVCC else []):
            with self.subTest(command[0]):
                self.assertEqual(self.names_refused(*command, "-DOTHER"), ["RATE"])

    def test_no_false_alarm(self) -> None:
        """One macro reaches only brcc, and others, and a header, change only host code."""
        self.write("include/late.h", "#define VERBOSE 1\n")
        self.write(
            "a.br",
            '#include "late.h"\n'
            "#ifndef WIDTH\n#define WIDTH 4\n#endif\n"
            "#ifdef OTHER\nconst int SPARE = 2;\n#else\nconst int SPARE = 1;\n#endif\n"
            "kernel void k(out int o<>) { o = WIDTH * DEPTH; }\n"
            "int main() {\n  int o<1>, got;\n  k(o);\n  streamWrite(o, &got);\n"
            '  printf("%d %d %d %d\\n", got, WIDTH * DEPTH, SPARE, VERBOSE);\n}\n',
        )
        said = self.start(BRCC, "--no-device-code", "-DWIDTH=5", "-DDEPTH=3", "a.br").stderr
        self.assertRegex(said, r"a\.br:1:1: warning: 'late\.h' .*\[missing-header\]")
        self.start("g++", *STRICT, "-DOTHER", "-Iinclude", INCLUDE, "a.cpp", *LINK)
        self.assertEqual(self.start("./a.out", status=0, BRT_RUNTIME="cpu").stdout, "15 15 2 1\n")

    def test_a_header_that_only_the_compiler_finds(self) -> None:
        self.write("include/tuning.h", "#define TILE 16\n")
        self.write(
            "a.br",
            "#include <tuning.h>\n#ifndef TILE\n#define TILE 8\n#endif\n"
            "kernel void k(out int o<>) { o = TILE; }\n",
        )
        self.start(BRCC, "--no-device-code", "a.br")
        self.assertEqual(self.names_refused("g++", "-Iinclude", "a.cpp"), ["TILE"])


class UsersMacros(ToolTest):
    """Generated code has names of its own, which must not be expanded."""

    def test_given_to_brcc(self) -> None:
        names = HARMLESS + IN_THE_LIBRARY
        uses = f"kernel void use(out int o<>) {{ o = {' + '.join(names)}; }}\n"
        self.write("a.br", f'{uses}{EVERY_KIND_OF_CALL}static_assert(size + value == 16, "");\n')
        self.start(BRCC, *defines(*names), "a.br")
        self.start("clang++-19", *STRICT, *defines(*HARMLESS), INCLUDE, "-fsyntax-only", "a.cpp")
        if NVCC:
            self.start(REBROOK, "translate", *defines(*names), "a.br")
            self.start(NVCC, *defines(*HARMLESS), INCLUDE, "-c", "a.cu")

    def test_given_only_to_the_compiler(self) -> None:
        self.start(BRCC, "--no-device-code", self.write("a.br", EVERY_KIND_OF_CALL))
        late = "".join(f"#define {name} 8\n" for name in IN_THE_LIBRARY)
        self.write("host.cpp", f'#include <brook/brook.h>\n{late}#include "a.h"\n')
        flags = (*STRICT, *defines(*HARMLESS), INCLUDE, "-fsyntax-only")
        self.start("g++", *flags, *defines("t", "T"), "a.cpp")
        self.start("g++", *flags, "host.cpp")
        if NVCC:
            self.start(REBROOK, "translate", "a.br")
            self.start(NVCC, *defines("N"), INCLUDE, "-c", "a.cu")


if __name__ == "__main__":
    unittest.main()
