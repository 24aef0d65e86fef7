// Kernels against plain loops, on each back end.
#include "support.h"

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

namespace rebrook::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::PrintToString;

REBROOK_ON_EACH_BACK_END(Map);

Bits plain_saxpy(float a, const Bits &x, const Bits &y) {
  Bits result(x.size());
  for (size_t i = 0; i < x.size(); ++i)
    result[i] = stored(a * as_float(x[i]) + as_float(y[i]));
  return result;
}

TEST_P(Map, SaxpyRoundsTwiceAndSettlesNaN) {
  for (const Extents &shape : test_shapes()) {
    const Bits x = awkward_floats(count(shape), 1);
    const Bits y = awkward_floats(count(shape), 2);
    const auto result = make_stream<float>(shape);
    saxpy(1.1F, make_stream<float>(shape, x), make_stream<float>(shape, y), result);
    EXPECT_TRUE(same_bits(contents(result), plain_saxpy(1.1F, x, y))) << PrintToString(shape);
  }
}

TEST_P(Map, MovedStructsKeepEveryBitInPlace) {
  for (const Extents &shape : test_shapes()) {
    Bits expected = awkward_floats(5 * count(shape), 3);
    const auto particles = make_stream<float[5]>(shape, expected);
    spin(particles, particles);
    for (auto p = expected.begin(); p != expected.end(); p += 5) {
      std::rotate(p, p + 2, p + 3);
      std::swap(p[3], p[4]);
    }
    EXPECT_TRUE(same_bits(contents(particles), expected)) << PrintToString(shape);
  }
}

TEST_P(Map, PositionsCountFromTheLastAxis) {
  for (const Extents &shape : test_shapes()) {
    const auto positions = make_stream<int4>(shape);
    locate(positions);
    Bits expected(4 * count(shape));
    for (size_t i = 0; i < count(shape); ++i)
      for (size_t axis = 0, rest = i; axis < shape.size();
           rest /= shape.rbegin()[ptrdiff_t(axis++)])
        expected[4 * i + axis] = rest % shape.rbegin()[ptrdiff_t(axis)];
    EXPECT_TRUE(same_bits(contents(positions), expected)) << PrintToString(shape);
  }
}

TEST_P(Map, ResizesBetweenAnyTwoShapes) {
  for (const Extents &from : test_shapes()) {
    const Bits source = awkward_floats(count(from), 4);
    const auto input = make_stream<float>(from, source);
    for (const Extents &to : {Extents{7}, {100003}, {13, 301}, {4, 3, 9}, {3, 2, 5, 11}}) {
      Bits expected(count(to));
      for (size_t i = 0; i < expected.size(); ++i) {
        size_t read = 0;
        for (size_t axis = 0, inner = count(to); axis < from.size(); ++axis) {
          const size_t m = axis < to.size() ? to[axis] : 1;
          inner /= m;
          read = read * from[axis] + i / inner % m * from[axis] / m;
        }
        expected[i] = source[read];
      }
      const auto output = make_stream<float>(to);
      copy(input, output);
      EXPECT_TRUE(same_bits(contents(output), expected))
          << PrintToString(from) << PrintToString(to);
    }
  }
}

TEST_P(Map, DomainsOfAnyAlignmentLeaveTheRestAlone) {
  const Bits before = awkward_floats(2100, 5);
  for (const int start : {0, 1, 4, 6}) {
    for (const int length : {0, 1, 4, 1023, 2100 - start - 8}) {
      const auto all = make_stream<float>({2100}, before);
      copy(all.domain(start + 8, start + 8 + length), all.domain(start, start + length));
      Bits expected = before;
      std::copy_n(before.begin() + start + 8, length, expected.begin() + start);
      EXPECT_TRUE(same_bits(contents(all), expected)) << start << " + " << length;
    }
  }
}

TEST_P(Map, AStencilClampsAndSeesItsOutputAsItWas) {
  for (const auto &[height, width] : {std::pair(1, 1), {1, 700}, {700, 1}, {131, 517}}) {
    const Bits grid = awkward_floats(size_t(height) * width, 6);
    const auto at = [&, h = height, w = width](int x, int y) {
      return as_float(grid[size_t(std::clamp(y, 0, h - 1)) * w + std::clamp(x, 0, w - 1)]);
    };
    Bits expected;
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        expected.push_back(stored(at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)));
    const auto stream = make_stream<float>({unsigned(height), unsigned(width)}, grid);
    neighbours(stream, stream);
    EXPECT_TRUE(same_bits(contents(stream), expected)) << height << " by " << width;
  }
}

TEST_P(Map, FloatIndicesRoundAndClampAtEveryEdge) {
  constexpr unsigned side = 70;
  Bits where = awkward_floats(2000, 10);
  for (int quarters = -8; quarters < int(4 * side); ++quarters)
    for (const float towards : {-INFINITY, float(quarters) / 4, INFINITY})
      where.insert(where.end(), 2, stored(std::nextafter(float(quarters) / 4, towards)));
  const Bits table = awkward_floats(size_t(5) * side * side, 11);
  const auto element = [&](size_t i, double bias) {
    const auto index = [&](uint32_t bits) {
      return long(std::fmin(std::fmax(as_float(stored(as_float(bits))) + bias, 0), side - 1));
    };
    return table.begin() + 5 * (index(where[i + 1]) * side + index(where[i]));
  };
  Bits positions, spins;
  for (size_t i = 0; i < where.size(); i += 2) {
    std::copy_n(element(i, 0.25), 3, std::back_inserter(positions));
    std::copy_n(element(i, 0) + 3, 2, std::back_inserter(spins));
  }
  const Extents shape = {unsigned(where.size() / 2)};
  const auto single = make_stream<float3>(shape), separate = make_stream<float2>(shape);
  pick(make_stream<float[5]>({side, side}, table), make_stream<float2>(shape, where), single,
       separate);
  EXPECT_TRUE(same_bits(contents(single), positions));
  EXPECT_TRUE(same_bits(contents(separate), spins));
}

TEST_P(Map, PushesKeepTheirOrder) {
  for (const unsigned length : {1U, 15U, 17U, 4097U, 1000003U}) {
    Bits values = ordinary_floats(length, 7);
    brook::stream kept;
    keepPositive(make_stream<float>({length}, values), kept);
    std::erase_if(values, [](uint32_t bits) { return as_float(bits) <= 0; });
    EXPECT_TRUE(same_bits(contents(kept), values)) << length;
  }
}

TEST_P(Map, AFilterMayHaveSeveralOutputsAndAPosition) {
  constexpr unsigned width = 1031;
  const Extents shape = {67, width};
  const Bits values = ordinary_floats(count(shape), 8);
  Bits positives, negatives, sums;
  for (unsigned i = 0; i < values.size(); ++i) {
    const float x = as_float(values[i]);
    const unsigned position = i / width * 8192 + i % width;
    sums.push_back(stored(x + 2 * x));
    if (x > 0)
      positives.insert(positives.end(), {values[i], stored(float(position))});
    else
      negatives.push_back(values[i]);
  }
  const auto fill_row = [](Bits &pushed, size_t row) {
    pushed.resize((pushed.size() + row - 1) / row * row, stored(INFINITY));
  };
  fill_row(positives, size_t(2) * width);
  fill_row(negatives, width);

  brook::stream positive, negative;
  const auto doubled = make_stream<float>(shape, values);
  splitBySign(make_stream<float>(shape, values), positive, negative, doubled);
  EXPECT_TRUE(same_bits(contents(positive), positives));
  EXPECT_TRUE(same_bits(contents(negative), negatives));
  EXPECT_TRUE(same_bits(contents(doubled), sums));
}

TEST_P(Map, AnElementMayPushSeveralTimes) {
  const Bits values = ordinary_floats(70001, 9);
  Bits expected;
  for (const uint32_t bits : values)
    expected.insert(expected.end(), int(as_float(bits) > 0) + int(as_float(bits) > 0.5F), bits);
  brook::stream kept;
  pushTwice(make_stream<float>({70001}, values), kept);
  EXPECT_TRUE(same_bits(contents(kept), expected));
}

TEST_P(Map, FloatIndicesRoundOnLongRows) {
  for (const unsigned length : {1U << 22, (1U << 24) + 99}) {
    Bits numbers(length);
    std::iota(numbers.begin(), numbers.end(), 0);
    Bits expected;
    for (const uint32_t i : numbers)
      expected.push_back(uint32_t(std::clamp(double(float(i) + 3 - 5), 0.0, length - 1.0)));
    const auto found = make_stream<float>({length});
    stepBack(make_stream<float>({length}, numbers), found);
    EXPECT_TRUE(same_bits(contents(found), expected)) << length;
  }
}

TEST_P(Map, TransfersTakeAnyAlignmentAndFreeTheBufferAtOnce) {
  for (const unsigned length : {3U, 9000U, 11'000'001U}) {
    const Bits data = awkward_floats(length, 8);
    std::vector<char> skewed(4 * size_t(length) + 1);
    std::memcpy(&skewed[1], data.data(), skewed.size() - 1);
    const auto stream = make_stream<float>({length});
    stream.read(&skewed[1], "async");
    std::ranges::fill(skewed, 0);
    EXPECT_TRUE(same_bits(contents(stream), data));

    stream.write(&skewed[1], "async");
    copy(make_stream<float>({1}), stream);
    stream.finish();
    EXPECT_TRUE(stream.isSync());
    EXPECT_EQ(std::memcmp(&skewed[1], data.data(), skewed.size() - 1), 0);
  }
}

TEST_P(Map, ThreadsShareAnInput) {
  const Bits x = awkward_floats(300007, 9);
  const auto input = make_stream<float>({300007}, x);
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int t = 0; t < 8; ++t)
    threads.emplace_back([&, t] {
      brook::initialize(GetParam());
      const auto result = make_stream<float>({300007});
      saxpy(float(t), input, input, result);
      EXPECT_TRUE(same_bits(contents(result), plain_saxpy(float(t), x, x)));
    });
}

TEST_P(Map, ARefusedCallChangesNothing) {
  const Bits before = awkward_floats(12, 10);
  const auto simple = make_stream<float3>({4}, before);
  const auto call = [&] {
    mixture(simple, make_stream<float>({4}), simple, make_stream<float2>({5}));
  };
  EXPECT_THAT(error_of(call),
              AllOf(HasSubstr("'mixture'"), HasSubstr("'library' is <5>"), HasSubstr("<4>")));
  EXPECT_TRUE(same_bits(contents(simple), before));

  EXPECT_THAT(error_of([&] { copy(brook::stream(), simple); }), HasSubstr("never created"));
  EXPECT_THAT(error_of([&] { copy(make_stream<float>({0}), make_stream<float>({1})); }),
              HasSubstr("empty"));
  EXPECT_THAT(error_of([&] { copy(make_stream<int>({1}), make_stream<float>({1})); }),
              HasSubstr("stream of int"));
}

TEST_P(Map, RunningOutOfMemoryIsAnErrorToGoOnFrom) {
  EXPECT_THAT(error_of([] { make_stream<float4>({1 << 20, 1 << 20}); }),
              HasSubstr("out of memory"));
  EXPECT_THAT(error_of([] { brook::stream::create<float>(3, -2); }), HasSubstr("<3, -2>"));
  EXPECT_TRUE(same_bits(contents(make_stream<float>({5})), Bits(5)));
}

} // namespace
} // namespace rebrook::testing
