// Reductions against the tree as the semantics spell it, on each back end.
#include "support.h"

namespace rebrook::testing {
namespace {

using ::testing::PrintToString;

REBROOK_ON_EACH_BACK_END(Reduction);

uint32_t tree_sum(Bits level) {
  while (level.size() > 1) {
    Bits next;
    for (size_t i = 0; i < level.size(); i += 2)
      next.push_back(i + 1 < level.size() ? stored(as_float(level[i]) + as_float(level[i + 1]))
                                          : level[i]);
    level = std::move(next);
  }
  return stored(as_float(level[0]));
}

/// The block of the target that an element of the input belongs to.
size_t block_of(size_t element, const Extents &input, const Extents &target) {
  size_t block = 0;
  for (size_t axis = 0, inner = count(input); axis < input.size(); ++axis) {
    inner /= input[axis];
    block = block * target[axis] + element / inner % input[axis] / (input[axis] / target[axis]);
  }
  return block;
}

const std::pair<Extents, Extents> block_shapes[] = {
    {{12}, {12}},
    {{30000}, {10000}},
    {{3, 8193}, {3, 1}},
    {{300, 1001}, {300, 1}},
    {{1001, 300}, {1, 300}},
    {{70, 90}, {2, 3}},
    {{600, 6}, {600, 2}},
    {{6, 10, 14}, {3, 1, 7}},
    {{4, 6, 10, 9}, {2, 3, 2, 1}},
};

TEST_P(Reduction, SumsInTheTreesOrder) {
  for (const Extents &shape : test_shapes()) {
    for (const Bits &values : {ordinary_floats(count(shape), 1), awkward_floats(count(shape), 2)}) {
      float total = 0;
      add(make_stream<float>(shape, values), total);
      EXPECT_EQ(std::bit_cast<uint32_t>(total), tree_sum(values)) << PrintToString(shape);
    }
  }
}

TEST_P(Reduction, SumsEachBlockInTheTreesOrder) {
  for (const auto &[input, target] : block_shapes) {
    const Bits values = ordinary_floats(count(input), 3);
    std::vector<Bits> blocks(count(target));
    for (size_t i = 0; i < values.size(); ++i)
      blocks[block_of(i, input, target)].push_back(values[i]);
    Bits expected;
    std::ranges::transform(blocks, std::back_inserter(expected), tree_sum);
    const auto sums = make_stream<float>(target);
    add(make_stream<float>(input, values), sums);
    EXPECT_TRUE(same_bits(contents(sums), expected)) << PrintToString(input);
  }
}

TEST_P(Reduction, KeepsOperandsInOrder) {
  for (const auto &[input, target] : block_shapes) {
    // Odd determinants keep a long product from becoming zero.
    Bits matrices = ordinary_floats(4 * count(input), 4);
    Bits expected;
    for (size_t block = 0; block < count(target); ++block)
      expected.insert(expected.end(), {1, 0, 0, 1});
    for (size_t i = 0; i < count(input); ++i) {
      uint32_t *b = &matrices[4 * i];
      b[0] |= 1, b[1] &= ~1U, b[3] |= 1;
      uint32_t *a = &expected[4 * block_of(i, input, target)];
      std::ranges::copy(Bits{a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3],
                             a[2] * b[0] + a[3] * b[2], a[2] * b[1] + a[3] * b[3]},
                        a);
    }
    const auto products = make_stream<uint4>(target);
    multiply(make_stream<uint4>(input, matrices), products);
    EXPECT_TRUE(same_bits(contents(products), expected)) << PrintToString(input);
  }
}

TEST_P(Reduction, TakesADomainAndMayOverwriteIt) {
  const Bits values = ordinary_floats(size_t(40) * 9001, 5);
  const auto grid = make_stream<float>({40, 9001}, values);
  const auto inner = grid.domain(int2(1, 1), int2(9001, 40));
  Bits all;
  Bits expected = values;
  for (auto row = values.begin() + 9001; row != values.end(); row += 9001) {
    all.insert(all.end(), row + 1, row + 9001);
    expected[row + 1 - values.begin()] = tree_sum({row + 1, row + 9001});
  }
  float total = 0;
  add(inner, total);
  EXPECT_EQ(stored(total), tree_sum(all));
  add(inner, inner.domain(int2(0, 0), int2(1, 39)));
  EXPECT_TRUE(same_bits(contents(grid), expected));
}

TEST_P(Reduction, TakesElementsOfThreeBytes) {
  const Bits words = ordinary_floats(30003, 6);
  const auto *bytes = reinterpret_cast<const uchar *>(words.data());
  uchar expected[3] = {};
  for (size_t i = 0; i < 4 * words.size(); ++i)
    expected[i % 3] += bytes[i];
  uchar3 total;
  addBytes(make_stream<uchar3>({40004}, words), total);
  EXPECT_EQ(std::memcmp(&total, expected, sizeof expected), 0);
}

} // namespace
} // namespace rebrook::testing
