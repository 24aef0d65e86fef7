"""Random float subscripts give the same elements whether or not they are taken as integers."""

import random
import unittest

from support import REBROOK, ToolTest

KERNELS = 16

HOST = """
void compare(int height, int width, float n) {
    static float values[11 * 45], proven[13 * 70], opaque[13 * 70];
    float g<11, 45>, r<height, width>;
    int i;
    for (i = 0; i < 11 * 45; i++) values[i] = (float)(i * i %% 1009);
    streamRead(g, values);
#define COMPARE(k) proven##k(1.0f, n, g, r); streamWrite(r, proven); \\
    opaque##k(1.0f, n, g, r); streamWrite(r, opaque); \\
    if (memcmp(proven, opaque, height * width * sizeof(float))) printf("kernel %%d differs\\n", k);
    %s
}
int main() { compare(11, 45, 3.5f); compare(13, 70, 45.0f); compare(2, 5, 47.0f); puts("done"); }
"""


class Generator:
    """Writes a kernel in which `@` follows each source of a whole number."""

    def __init__(self, seed: int) -> None:
        self.pick = random.Random(seed).choice

    def literal(self) -> str:
        return self.pick(["0", "1", "2.0f", "(-1)", "(-3.0f)", "STEP", "(STEP + 1)", "7"])

    def offset(self) -> str:
        return self.pick([self.literal(), self.literal(), "i", "j", "(-i)"])

    def scalar(self) -> str:
        base = self.pick(["p.x", "p.x", "p.y", "q.x", "q.yx.x", "i", "j", "a"])
        return self.pick([base, f"{base} + {self.offset()}", f"{base} - {self.literal()}"])

    def pair(self) -> str:
        step = self.pick([f"float2({self.offset()}, {self.literal()})", self.literal()])
        built = f"float2({self.scalar()}, {self.scalar()})"
        return self.pick(["q", f"p + {step}", f"(p - {step}).xy", f"p.yx + {step}", built])

    def statement(self, counters: str) -> str:
        if counters and self.pick([True, False, False]):
            c = counters[0]
            start = self.pick(["0", "0", "-2", "1"])
            test = self.pick(["< n", "< n", "<= n", "< 3", "<= 2", "< 46"])
            step = self.pick([f"{c}++", f"{c} += 1", f"{c} = {c} + 2"])
            return f"for ({c} = {start}@; {c} {test}; {step}) {{ {self.block(counters[1:], 2)} }}"
        reads = [f"g[{self.pair()}]", f"g[{self.scalar()}][{self.scalar()}]"]
        others = [f"a = p.x + {self.literal()};", f"if (p.y > 4) q = p + {self.literal()};"]
        return self.pick([*others, "q.x += 2;", *(2 * [f"r = r * 0.5f + {x};" for x in reads])])

    def block(self, counters: str, length: int) -> str:
        return " ".join(self.statement(counters) for _ in range(length))

    def body(self) -> str:
        start = "float2 p = indexof(r).xy@, q = p; float i = 0@, j = 0@, a = 5@; r = g[p + 1];"
        return f"{start} {self.block('ij', 4)}"


class Indices(ToolTest):
    def test_proven_subscripts_read_what_opaque_ones_read(self) -> None:
        text = "#include <string.h>\n#define STEP 2\n"
        for k in range(KERNELS):
            body = Generator(k).body()
            for name, factor in (("proven", ""), ("opaque", " * one")):
                head = f"kernel void {name}{k}(float one, float n, float g[][], out float r<>)"
                text += f"{head} {{ {body.replace('@', factor)} }}\n"
        self.write("a.br", text + HOST % " ".join(f"COMPARE({k})" for k in range(KERNELS)))

        translated = self.start(REBROOK, "translate", "a.br", "-o", "-").stdout
        self.assertEqual(translated.count("index4 indexof_r"), KERNELS)
        self.assertEqual(self.start(REBROOK, "run", "a.br").stdout, "done\n")


if __name__ == "__main__":
    unittest.main()
