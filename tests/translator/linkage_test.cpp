#include "translate.h"

#include <gmock/gmock.h>

namespace rebrook::translator {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> defined(const std::string &code) {
  std::vector<std::string> names;
  for (const Linkage::Definition &definition : scan("a.cpp", code, {}).definitions)
    names.push_back(definition.name);
  return names;
}

std::vector<std::string> needed(const std::string &code) {
  std::vector<std::string> names;
  for (const Linkage::Declaration &declaration : scan("a.cpp", code, {}).declarations)
    if (declaration.is_used)
      names.push_back(declaration.name);
  return names;
}

std::string signature(const std::string &code) {
  return scan("a.cpp", code, {}).definitions.at(0).signature;
}

TEST(Linkage, FindsWhatOtherFilesCanUse) {
  EXPECT_THAT(defined("int a = 1, b[2]; float s<3, 4>; extern const int c; const int c = 1;"),
              ElementsAre("a", "b", "s", "c"));
  EXPECT_THAT(defined("int old(a) int a; {} extern \"C\" { __attribute__((x)) void f() {} }"),
              ElementsAre("old", "f"));
  EXPECT_THAT(defined("A::A() : n(1) {} A::~A() {} template <class T> void B<T>::f() {} int C::n;"),
              ElementsAre("A", "A", "B", "C"));
  EXPECT_THAT(defined("namespace n { void f() {} } void n::g() {}"), ElementsAre("f", "g"));
  EXPECT_THAT(defined("Attribute[GroupSize(2)] kernel void k(out float o<>) {}"), ElementsAre("k"));
}

TEST(Linkage, LeavesOutWhatIsPrivate) {
  EXPECT_THAT(defined("static int a; const int b = 1; inline void f() {} namespace { int c; }"
                      "kernel float h(float x) { return x; } struct S { void m() {} };"
                      "typedef void (*P)(int); struct Later;"),
              IsEmpty());
}

TEST(Linkage, NeedsOnlyWhatIsDeclaredAndUsed) {
  EXPECT_THAT(needed("void used(); void unused(); extern int v; class A {}; class B { B(); };"
                     "int own(); inline int own() { return 1; }"
                     "int main() { A a; used(); return v + own(); }"),
              ElementsAre("used", "v", "A"));
}

TEST(Linkage, TellsOverloadsFromRivals) {
  EXPECT_EQ(signature("void f(int a, T *b) {}"), signature("void f(int x, T *y) {}"));
  EXPECT_EQ(signature("void f(void) {}"), signature("void f() {}"));
  EXPECT_NE(signature("void f(int a) {}"), signature("void f(float a) {}"));
  EXPECT_TRUE(scan("a.c", "main(argc, argv) char **argv; {}", {}).defines_main());
  EXPECT_FALSE(
      scan("a.c", "#ifdef TEST\nint main() {}\n#endif\nint A::main() {}", {}).defines_main());
}

} // namespace
} // namespace rebrook::translator
