"""How `rebrook migrate` learns of a build, keeps it, and tries the result."""

import json
import unittest

from support import BRCC, DOUBLER, NVCC, PREFIX, REBROOK
from test_kept_cuda import EMULATOR
from test_migrate import MigrationTest

AGE = "#ifndef YEARS\n#define YEARS 1\n#endif\nkernel void age(out float o<>) { o = YEARS; }\n"
HOST = """\
#include "age.h"
unsigned n = 1;
int work() { float v; brook::Stream<float> s(1, &n); age(s); s.write(&v); return v; }
"""
MAIN = "int work();\nint main() { return work(); }\n"
MAKEFILE = f"""\
app: main.o libcore.a
\t$(CXX) main.o libcore.a -L{PREFIX}/lib -lbrook -lresolv -o $@
libcore.a: age.o work.o
\tar rcs $@ $^
work.o: age.cpp
age.cpp: age.br
\t{BRCC} --no-device-code -D YEARS=57 age.br
CXXFLAGS = -I{PREFIX}/include -DUSED=2
"""
CMAKE = """\
cmake_minimum_required(VERSION 3.10)
project(old CXX)
find_program(TRANSLATOR brcc)
find_library(RUNTIME NAMES brook brook_d)
add_custom_command(OUTPUT age.cpp COMMAND ${TRANSLATOR} -o age ${CMAKE_SOURCE_DIR}/age.br) # (why
add_library(core SHARED work.cpp age.cpp)
target_link_libraries(core ${RUNTIME})
add_executable(app main.cpp)
target_link_libraries(app core)
"""


class Builds(MigrationTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in (("age.br", AGE), ("work.cpp", HOST), ("main.cpp", MAIN)):
            self.write(f"old/{name}", text)

    def test_a_watched_build_gives_its_targets_macros_and_libraries(self) -> None:
        self.write("old/Makefile", MAKEFILE)
        self.write("old/rebrook-build.json", "mine")
        watch = (REBROOK, "watch", "-o", "old/rebrook-build.json", "--", "make", "-C", "old")
        self.start(*watch, status=1)
        (self.folder / "old/rebrook-build.json").unlink()
        self.start(*watch)
        self.assertNotIn("guessed", self.migrate("--plain").stdout)
        lists = self.read("CMakeLists.txt")
        self.assertIn("add_library(core STATIC age.cu work.cpp)", lists)
        self.assertIn("(app PRIVATE core brook_headers -lresolv)", lists)
        self.assertIn("#define YEARS 57", self.read("age.cu"))
        self.assertFalse((self.folder / "new/rebrook").exists())

    def test_a_plain_host_is_compiled_as_cpp11_at_least(self) -> None:
        words = ["c++", "-std=gnu++98", "-c", "work.cpp"]
        entry = {"directory": str(self.folder / "old"), "file": "work.cpp", "arguments": words}
        self.write("old/compile_commands.json", json.dumps([entry]))
        for options, standard in ([], "-std=gnu++98"), (["--plain"], "-std=gnu++11"):
            self.migrate("-p", "old/compile_commands.json", *options)
            self.assertIn(standard, self.read("CMakeLists.txt"))

    def test_our_windows_header_goes_with_the_tree(self) -> None:
        self.write("old/main.cpp", f"#include <Windows.h>\n{MAIN}void rest() {{ Sleep(1); }}\n")
        self.write("old/Makefile", MAKEFILE)
        folder = f"-I{PREFIX}/sdk/include/brook/windows"
        for options in [], ["--plain"]:
            self.migrate(folder, *options)
            self.assertNotIn("outside the tree", self.read("MIGRATION.md"))
            self.assertIn("PRIVATE brook/windows", self.read("CMakeLists.txt"))
            self.start("c++", "-fsyntax-only", "-Inew/brook/windows", "new/main.cpp")
        if NVCC:
            said = self.migrate(folder, "--plain", "--keep-build", "--build").stdout
            self.assertIn("own build succeeds", said)

    def test_an_unwatched_makefile_gives_brccs_macros_and_installed_libraries(self) -> None:
        self.write("old/Makefile", MAKEFILE)
        self.assertIn("guessed", self.migrate().stdout)
        self.assertIn("YEARS = 57", self.read("age.cu"))
        self.assertIn("-lresolv", self.read("CMakeLists.txt"))

    def test_visual_studio_projects_give_targets_and_macros(self) -> None:
        self.write(
            "old/core.vcproj",
            '<Configuration Name="Release|Win32" ConfigurationType="4">'
            '<Tool PreprocessorDefinitions="WIN32;YEARS=3"/></Configuration>'
            '<File RelativePath=".\\Work.cpp"/><File RelativePath="age.br"/>',
        )
        self.write("old/app.vcxproj", '<ClCompile Include="main.cpp" />')
        self.migrate()
        lists = self.read("CMakeLists.txt")
        self.assertIn("add_library(core STATIC work.cpp age.cu)", lists)
        self.assertIn("(core PRIVATE YEARS=3)", lists)
        self.assertEqual(self.programs(), {"app": {"main.cpp"}})

    def test_shared_sources_compile_once_and_c_stays_c(self) -> None:
        self.write("old/other.cpp", "int work(), half(int);\nint main() { return half(work()); }\n")
        self.write("old/half.c", "int half(int n) { return n / 2; }\n")
        self.write("old/tool.c", "int half(int);\nint main(void) { return half(1); }\n")
        self.migrate()
        self.assertEqual(self.read("CMakeLists.txt").count("age.cu"), 1)
        self.assertEqual(self.programs()["tool"], {"tool.c", "half.c"})
        self.assertEqual(self.programs()["other"], {"other.cpp", "half_as_cpp.cpp"})

    def test_an_obstacle_keeps_only_its_own_programs_from_being_plain(self) -> None:
        self.write("old/loud.br", DOUBLER.replace("y = x * 2;", 'printf("%g", x);'))
        self.assertIn("Not plain CUDA: loud\n", self.migrate("--plain").stdout)
        self.assertRegex(self.read("MIGRATION.md"), r"loud\.br:1: .*'printf'")
        self.assertIn("<<<", self.read("age.cu"))
        self.assertIn("REBROOK_INLINE", self.read("loud.cu"))

    def test_a_struct_that_the_host_constructs_is_an_obstacle(self) -> None:
        local = "struct P { float a; P(); };\nkernel void k(out float o<>) { P p; o = p.a; }\n"
        self.write("old/age.br", local + AGE)
        self.assertIn("Not plain CUDA", self.migrate("--plain").stdout)
        self.assertRegex(self.read("MIGRATION.md"), r"age\.br:2: .*its constructor")

    def test_a_plain_host_keeps_its_macros_and_its_limits_on_kernels(self) -> None:
        self.write("old/limit.h", "#define LIMIT(k, n) k.domainSize(uint4(n, 1, 1, 1))\n")
        self.write(
            "old/work.cpp",
            '#define max(a, b) a\n#define size 2\n#include "age.h"\n#include "limit.h"\n'
            "unsigned n = size;\nint work() { float v[2]; brook::Stream<float> s(1, &n);\n"
            "  LIMIT(age, 1); age(s); s.write(v); return 10 * v[0] + v[1]; }\n",
        )
        self.assertNotIn("Not plain", self.migrate("--plain").stdout)
        self.start(EMULATOR, "-Inew", "new/age.cu", "new/work.cpp", "new/main.cpp", "-o", "app")
        self.start("./app", status=10)

    def test_a_host_that_the_plain_headers_cannot_serve_is_reported(self) -> None:
        for name, text in (
            ("k", "template <class K> void limit(K &k) { k.domainSize(uint4(1, 1, 1, 1)); }"),
            ("kernels", "int kernels;"),
            ("dim3", "struct dim3 { int x; };"),
            ("make_int2", "int2 make_int2(int x, int y) { return int2(x, y); }"),
        ):
            self.write("old/work.cpp", HOST + text)
            self.assertIn("Not plain CUDA", self.migrate("--plain").stdout)
            self.assertRegex(self.read("MIGRATION.md"), rf"work\.cpp:4: .*'{name}'")

    def test_the_headers_have_only_what_some_source_uses(self) -> None:
        self.migrate("--plain")
        self.assertIn("struct Stream ", self.read("brook/streams.h"))
        for unused in ("KernelInterface", "streamSize", "Only for"):
            self.assertNotIn(unused, self.read("brook/streams.h"))
        self.assertNotIn("lerp", self.read("brook/kernels.cuh"))
        self.write("old/work.cpp", HOST.replace("age(s);", "age.domainSize(uint4(0)); age(s);"))
        self.migrate("--plain")
        self.assertIn("limited_grid", self.read("brook/launch.cuh"))
        # A library's callers are unknown.
        (self.folder / "old/main.cpp").unlink()
        self.migrate("--plain")
        self.assertIn("lerp", self.read("brook/kernels.cuh"))

    def test_only_a_program_with_masks_has_kernels_that_heed_them(self) -> None:
        self.write("old/streams.br", DOUBLER.replace("twice(s", "streamBeginWriteQuery(); twice(s"))
        self.migrate("--plain")
        self.assertIn("mask.note_written(i);", self.read("streams.cu"))
        self.assertIn('#include "brook/streams.h"', self.read("streams.h"))
        self.assertNotIn("mask", self.read("age.cu"))

    def test_math_flags_follow_the_kernels(self) -> None:
        self.write("old/Makefile", MAKEFILE)
        self.write("old/age.br", "// rebrook-options: --fp fast\n\n" + AGE)
        self.migrate("--plain", "--keep-build")
        self.assertIn("BROOK_CUDA_MATH = --use_fast_math", self.read("Makefile"))
        self.migrate("--plain")
        self.assertIn("CUDA>:--use_fast_math>", self.read("CMakeLists.txt"))
        self.write("old/exact.br", DOUBLER)
        self.migrate("--plain")
        for line in (
            "age.cu PROPERTY COMPILE_OPTIONS --use",
            "exact.cu PROPERTY COMPILE_OPTIONS -f",
        ):
            self.assertIn(line, self.read("CMakeLists.txt"))
        self.migrate("--plain", "--keep-build")
        self.assertIn("BROOK_CUDA_MATH = -fmad=false", self.read("Makefile"))
        self.assertIn("age.br: This is for fast math", self.read("MIGRATION.md"))

    def test_the_report_names_what_stays_behind(self) -> None:
        for name in (".git/HEAD", ".github/ci.yml", "build/CMakeCache.txt"):
            self.write(f"old/{name}", "")
        (self.folder / "old/linked").symlink_to("..")
        self.migrate("--plain")
        self.assertRegex(self.read("MIGRATION.md"), r"needed\n\n- \.github: .*\n- linked: .*\n$")

    def test_a_tree_may_use_streams_without_any_kernel(self) -> None:
        (self.folder / "old/age.br").unlink()
        self.write("old/work.cpp", HOST.replace("age.h", "brook/Stream.h").replace("age(s);", ""))
        self.migrate("--plain")
        self.assertIn("struct Stream ", self.read("brook/streams.h"))
        (self.folder / "old/work.cpp").unlink()
        self.assertIn("no Brook files", self.migrate(status=1).stderr)

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_only_what_was_built_is_called_built(self) -> None:
        self.write("old/aged.cu", "texture<float> table;\nint main() {}\n")
        self.assertNotIn("Built", self.migrate("--plain").stdout)
        said = self.migrate("--plain", "--build", status=1).stdout
        self.assertIn("Built: old\nDoes not build yet: aged\n", said)
        self.assertRegex(self.read("MIGRATION.md"), r"The build fails\n\n- \[ \] aged: .*texture")

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_make_and_cmake_builds_are_kept(self) -> None:
        for name, text in (("Makefile", MAKEFILE), ("CMakeLists.txt", CMAKE)):
            with self.subTest(name):
                self.write(f"old/{name}", text)
                said = self.migrate("--plain", "--keep-build", "--build").stdout
                self.assertIn("own build succeeds", said)
                self.assertNotIn(".br", self.read(name))
        for program in ("new/app", "new/build/app"):
            self.assertNotIn("libbrook", self.start("ldd", program).stdout)
        self.assertTrue((self.folder / "new/build/libcore.so").exists())

    @unittest.skipUnless(NVCC, "there is no CUDA toolkit")
    def test_a_kept_cmake_build_gives_nvcc_a_source_that_includes_kernels(self) -> None:
        (self.folder / "old/work.cpp").unlink()
        self.write("old/sub/work.cpp", HOST.replace("age.h", "age.cpp"))
        self.write("old/sub/CMakeLists.txt", "add_library(core SHARED work.cpp)\n")
        lists = CMAKE.replace("add_library(core SHARED work.cpp age.cpp)", "add_subdirectory(sub)")
        self.write("old/CMakeLists.txt", lists.replace("3.10", "3.13"))
        said = self.migrate("--plain", "--keep-build", "--build").stdout
        self.assertIn("own build succeeds", said)


if __name__ == "__main__":
    unittest.main()
