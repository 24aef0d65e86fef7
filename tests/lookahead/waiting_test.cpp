// Held calls against values that are worked out here, and whatever has to find them done.
#include "calls.h"
#include "lookahead/mode.h"
#include "support.h"

#include <sys/wait.h>
#include <thread>

namespace rebrook::testing {
namespace {

using brook::stream;
using runtime::lookahead::Mode;

constexpr int count = 300'001;

class Held : public ::testing::TestWithParam<std::string> {
  void SetUp() override {
    runtime::lookahead::set_mode(Mode::all);
    if (GetParam() == "cuda")
      return require_gpu();
    brsetruntime("cpu");
  }
};

INSTANTIATE_TEST_SUITE_P(, Held, ::testing::Values("cpu", "cuda"),
                         [](const auto &test) { return test.param; });

TEST_P(Held, MapsAndASumGiveWhatALoopGives) {
  const stream a = stream_of(counting(count), count), b = stream::create<float>(count);
  float total = 0;
  {
    const stream temporary = stream::create<float>(count);
    addFloat(a, -150'000, temporary);
    both(temporary, a, b, temporary);
    addFloat(temporary, 75'001, temporary);
    sumFloats(temporary, total);
  }
  EXPECT_EQ(total, count);
  EXPECT_EQ(contents(b), counting(count, -75'000));
}

TEST_P(Held, ValuesAreRoundedToTheirStreams) {
  const stream a = stream_of(Floats(count, 0.1234F), count), bytes = stream::create<uchar4>(count);
  toBytes(a, bytes);
  fromBytes(bytes, a);
  EXPECT_EQ(contents(a), Floats(count, float(111 + 11 + 0) / 765));
}

TEST_P(Held, AGatherSeesAllOfTheCallBefore) {
  const stream a = stream::create<float>(1, count), b = stream::create<float>(1, count),
               source = stream_of(counting(count), 1, count);
  addFloat(source, 1, a);
  rotateFolded(float(count), 5000.0F, a, b);
  fill(0.0F, a);
  Floats expected = counting(count, 1);
  std::ranges::rotate(expected, expected.begin() + 5000);
  EXPECT_EQ(contents(b), expected);
}

TEST_P(Held, AMergedGatherMayStartAnywhere) {
  constexpr int length = 4096;
  const stream all = stream_of(counting(length + 4), 1, length + 4),
               copy = stream::create<float>(1, length);
  for (const int start : {0, 1, 4, 2}) {
    float total = 0;
    smooth(0.0F, all.domain(int2(start, 0), int2(start + length, 1)), copy);
    sumFloats(copy, total);
    Floats expected = counting(length, float(start));
    for (float &value : expected)
      value = 0.3F * (value + value + value);
    EXPECT_EQ(contents(copy), expected) << start;
    EXPECT_NEAR(total, 0.9 * length * (start + (length - 1) / 2.0), 10) << start;
  }
}

TEST_P(Held, AStoreIsDeadOnlyIfAllOfItIsOverwritten) {
  const stream a = stream::create<float>(count);
  fill(1.0F, a);
  fill(2.0F, a.domain(1, count));
  raiseTo(stream_of(Floats(count, 0.5F), count), a);
  Floats expected(count, 2);
  expected[0] = 1;
  EXPECT_EQ(contents(a), expected);
}

TEST_P(Held, AnUploadDoesNotOvertakeAReader) {
  const stream a = stream_of(Floats(count, 1), count), b = stream::create<float>(count);
  addFloat(a, 1, b);
  a.read(Floats(count, 5).data());
  EXPECT_EQ(contents(b), Floats(count, 2));
}

TEST_P(Held, TheCallAtFaultThrows) {
  const stream a = stream::create<float>(count), bytes = stream::create<uchar4>(count);
  fill(3.0F, a);
  EXPECT_TRUE(fails_with([&] { addFloat(bytes, 1, a); }, "addFloat"));
  EXPECT_EQ(contents(a), Floats(count, 3));
}

TEST_P(Held, AnotherThreadFindsTheWorkDone) {
  const stream a = stream::create<float>(count);
  fill(4.0F, a);
  std::jthread([&] { EXPECT_EQ(contents(a), Floats(count, 4)); }).join();
}

TEST_P(Held, AQueryCountsCallsThatNobodyReads) {
  const stream a = stream::create<float>(count);
  brook::write_query query = brook::write_query::create();
  fill(1.0F, a);
  query.begin();
  fill(2.0F, a);
  query.end();
  fill(3.0F, a);
  EXPECT_EQ(query.count(), count);
}

using HeldOnBoth = OnGpu;

TEST_F(HeldOnBoth, EachDeviceFindsTheOthersWorkDone) {
  runtime::lookahead::set_mode(Mode::all);
  const stream on_card = stream::create<float>(count);
  brsetruntime("cpu");
  const stream on_host = stream::create<float>(count);
  fill(1.0F, on_host);
  addFloat(on_host, 1, on_card);
  addFloat(on_card, 1, on_host);
  EXPECT_EQ(contents(on_host), Floats(count, 3));
}

TEST(HeldOnCpu, AForkedChildFindsTheWorkDone) {
  runtime::lookahead::set_mode(Mode::all);
  brsetruntime("cpu");
  const stream a = stream::create<float>(count);
  fill(6.0F, a);
  const pid_t child = fork();
  addFloat(a, 1, a);
  const bool is_right = contents(a) == Floats(count, 7);
  if (child == 0)
    _exit(is_right ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(is_right);
}

} // namespace
} // namespace rebrook::testing
