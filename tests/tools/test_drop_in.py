"""brcc, the headers and the libraries, as old builds use them."""

import unittest

from support import BRCC, DOUBLER, INCLUDE, LINK, PREFIX, TESTDATA, ToolTest

KERNEL = "kernel void {name}(float x<>, float by, out float y<>) {{ y = x * by + {add}; }}\n"


class Brcc(ToolTest):
    def test_takes_the_flags_of_both_originals(self) -> None:
        self.write("a.br", "#ifndef N\n#error N\n#endif\n")
        brookgpu = "-p ps30 -p cpu -t -A -N -S -y -k -f cgc -a 6800 -l -v -w 10 -d -D N"
        brookplus = "-k -r -c -pp -p cal -x -w 3 -e -n l -s -b -f -d all -i . -DN=1 -a"
        for flags, prefix in ((brookgpu, "one"), (brookplus, "two.v2")):
            self.start(BRCC, f"-o{prefix}", *flags.split(), "a.br")
            self.assertTrue((self.folder / f"{prefix}.cpp").exists())
        self.start(BRCC, "-n", "a.br", REBROOK_FLAGS="-D N")
        self.assertFalse((self.folder / "a.cpp").exists())
        self.start(BRCC, "-Q", "a.br", status=2)
        self.start(BRCC, "a.c", status=2)

    def test_leaves_the_users_files_alone(self) -> None:
        self.write("a.br", DOUBLER)
        self.write("a.h", "// mine\n")
        (self.folder / "built").mkdir()
        self.start(BRCC, "-o", "built/a", "a.br")
        self.assertEqual([path.name for path in (self.folder / "built").iterdir()], ["a.cpp"])
        own = self.write("a.cpp", "// mine\n")
        self.assertIn("-o", self.start(BRCC, "a.br", status=1).stderr)
        self.assertEqual(own.read_text(), "// mine\n")

    def test_an_error_removes_earlier_output(self) -> None:
        self.start(BRCC, self.write("a.br", DOUBLER))
        self.start(BRCC, self.write("a.br", "kernel void k() { x; }"), status=1)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.br"])

    def test_an_unwritable_output_is_named(self) -> None:
        result = self.start(BRCC, "-o", "gone/a", self.write("a.br", DOUBLER), status=1)
        self.assertIn("cannot write 'gone/a.h'", result.stderr)

    def test_the_host_compiler_points_into_the_brook_file(self) -> None:
        skipped = "#ifdef X\nkernel void s(out float o<>) {\n}\n#endif\n"
        self.start(BRCC, self.write("a.br", skipped + DOUBLER.replace("return", "oops; return")))
        self.assertIn("a.br:12:", self.start("c++", "-c", INCLUDE, "a.cpp", status=1).stderr)
        self.assertIn("-D X", self.start("c++", "-c", "-DX", INCLUDE, "a.cpp", status=1).stderr)


class Sources(ToolTest):
    def test_several_outputs_can_be_included_into_one_source(self) -> None:
        for folder, name, add in (("a", "first", 1), ("b", "second", 2)):
            define = f"#undef ADD\n#define ADD {add}\n"
            self.start(
                BRCC, self.write(f"{folder}/k.br", define + KERNEL.format(name=name, add="ADD"))
            )
        self.write(
            "main.cpp",
            '#include "a/k.cpp"\n#include "b/k.cpp"\n'
            "int main() { brook::stream s = brook::stream::create<float>(1);\n"
            "  first(s, 1, s); second(s, 10, s); streamPrint(s); }\n",
        )
        self.start("c++", "-Wall", "-Werror", "main.cpp", INCLUDE, *LINK)
        self.assertEqual(self.start("./a.out").stdout, "12.00 \n")

    def test_prototype_files_and_files_run_through_cpp(self) -> None:
        self.write(
            "k.brh", "typedef float4 P;\nkernel void k(float x<>, float by, out float y<>);\n"
        )
        self.write("k.bri", '#include "k.brh"\n' + KERNEL.format(name="k", add=3))
        self.write("k.br", self.start("c++", "-E", "-x", "c++", "k.bri").stdout)
        self.start(BRCC, "k.brh")
        self.start(BRCC, "k.br")
        self.write(
            "main.cpp",
            '#include "k.hpp"\n'
            "int main() { brook::stream s = brook::stream::create<float>(1);\n"
            "  k(s, 1, s); streamPrint(s); }\n",
        )
        self.start("c++", "-std=c++98", "-c", "main.cpp", INCLUDE)
        self.start("c++", "main.o", "k.cpp", INCLUDE, *LINK)
        self.assertEqual(self.start("./a.out").stdout, "3.00 \n")

    def test_each_old_header_compiles_alone_as_cpp98(self) -> None:
        self.start(BRCC, "-o", "api", TESTDATA / "brookplus/cpp_api.br")
        headers = [*(PREFIX / "include/brook").glob("*.h*"), self.folder / "api.h"]
        self.assertIn("stream.h", [header.name for header in headers])
        sources = [self.write(f"{i}.cpp", f'#include "{h}"\n') for i, h in enumerate(headers)]
        self.start(
            "c++", "-std=c++98", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", INCLUDE, *sources
        )

    def test_brookplus_headers_leave_std_fixed_alone(self) -> None:
        text = (
            "#include <brook/brook.h>\nusing namespace std;\nint main() { cout << fixed << 1.0; }\n"
        )
        self.start("c++", self.write("a.cpp", text), INCLUDE, *LINK)
        self.assertEqual(self.start("./a.out").stdout, "1.000000")


class Installation(ToolTest):
    def test_a_moved_copy_serves_every_layout(self) -> None:
        self.start("cmake", "--install", PREFIX, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved here")
        self.write("a.br", DOUBLER)
        self.assertEqual(self.start(prefix / "bin/rebrook", "run", "a.br").stdout, "42\n")

        self.start(prefix / "sdk/bin/brcc_d", "a.br")
        self.start("c++", "-c", "a.cpp", f"-I{prefix}/sdk/include")
        for folder, libraries in (
            ("lib", ["-lbrook"]),
            ("sdk/lib", ["-lbrook_d", "-lbrook_cal"]),
            ("bin", ["-lbrook", "-logl", "-lcpu", "-lgpu", "-lGLEE"]),
        ):
            self.start("c++", "a.o", f"-L{prefix / folder}", *libraries)
            path = "" if folder == "bin" else str(prefix / folder)
            self.assertEqual(self.start("./a.out", LD_LIBRARY_PATH=path).stdout, "42\n")


if __name__ == "__main__":
    unittest.main()
