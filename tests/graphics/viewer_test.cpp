// The viewer's pixels, read from its PNG files. Its window is tested in test_programs.py.
#include "application.h"

#include <cfloat>
#include <filesystem>
#include <fstream>
#include <png.h>
#include <unistd.h>

namespace rebrook::testing {
namespace {

namespace fs = std::filesystem;
/// 0xRRGGBB, top row first.
using Pixels = std::vector<uint32_t>;

constexpr uint32_t lowest = 0x000000;
constexpr uint32_t third = 0x6e1e7a;
constexpr uint32_t middle = 0xbc3860;
constexpr uint32_t highest = 0xfffadc;
constexpr uint32_t green = 0x00ff00;
constexpr uint32_t cyan = 0x00ffff;
constexpr uint32_t blue = 0x0000ff;

class Viewer : public OnEachRoute {
protected:
  ~Viewer() override { fs::remove(file); }

  Pixels draw(const brook::stream &stream, const gl::View &view = {}) {
    gl::save_png(stream, file.c_str(), view);
    png_image image = {.version = PNG_IMAGE_VERSION};
    EXPECT_TRUE(png_image_begin_read_from_file(&image, file.c_str()));
    image.format = PNG_FORMAT_BGRA;
    Pixels pixels(size_t(image.width) * image.height);
    EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
    for (uint32_t &pixel : pixels)
      pixel &= 0xffffff;
    return pixels;
  }

  const fs::path file = fs::temp_directory_path() / ("viewer-" + std::to_string(getpid()) + ".png");
};
REBROOK_ON_EACH_ROUTE(Viewer);

TEST_P(Viewer, MapsTheFiniteRangeToColoursAndMarksTheRest) {
  const Floats values = {-300, NAN, 0, INFINITY, -INFINITY, 300, -100, -NAN};
  const EGLContext own = eglGetCurrentContext();
  EXPECT_EQ(draw(stream_of(values, 2, 4)),
            (Pixels{lowest, green, middle, cyan, blue, highest, third, green}));
  EXPECT_EQ(eglGetCurrentContext(), own);
}

TEST_P(Viewer, TakesAnyRange) {
  EXPECT_EQ(draw(stream_of(Floats{-FLT_MAX, 0, FLT_MAX}, 3)), (Pixels{lowest, middle, highest}));
  EXPECT_EQ(draw(stream_of(Floats{2e-30F, 4e-30F, 6e-30F}, 3)), (Pixels{lowest, middle, highest}));
  EXPECT_EQ(draw(stream_of(Floats{5, 5}, 2)), (Pixels{lowest, lowest}));
  EXPECT_EQ(draw(stream_of(Floats{NAN}, 1)), (Pixels{green}));
  EXPECT_EQ(draw(stream_of(Floats{-9, 2, 3, 9}, 4), {.low = 0, .high = 6}),
            (Pixels{lowest, third, middle, highest}));
}

TEST_P(Viewer, FillsThePictureWhateverItsSize) {
  const brook::stream stream = stream_of(Floats{0, 2, 3, 6}, 2, 2);
  EXPECT_EQ(draw(stream, {.width = 4, .height = 2}),
            (Pixels{lowest, lowest, third, third, middle, middle, highest, highest}));
}

TEST_P(Viewer, DrawsAComponentOfAnyType) {
  const Pixels ramp = {lowest, middle, highest};
  EXPECT_EQ(draw(stream_of<float3>(Floats{9, 9, 1, 0, 0, 2, 7, 7, 3}, 3), {.component = 2}), ramp);
  EXPECT_EQ(draw(stream_of<int>(std::vector{-5, 0, 5}, 3)), ramp);
  EXPECT_EQ(draw(stream_of<uchar>(Bytes{10, 20, 30}, 3)), ramp);
  EXPECT_EQ(
      draw(stream_of<double2>(std::vector<double>{99, -4, 99, 0, 99, 4, 0, NAN, 0, -INFINITY}, 5),
           {.component = 1}),
      (Pixels{lowest, middle, highest, green, blue}));
}

TEST_P(Viewer, DrawsAStreamWiderThanATexture) {
  constexpr int width = 3 << 15;
  Floats values(size_t(2) * width, 3);
  std::fill_n(values.begin(), width / 3, 0);
  std::fill_n(values.rbegin(), width / 3, 6);
  EXPECT_EQ(draw(stream_of(values, 2, width), {.width = 3, .height = 2}),
            (Pixels{lowest, middle, middle, middle, middle, highest}));
}

TEST_P(Viewer, RefusesWhatItCannotDrawOrWrite) {
  const brook::stream stream = brook::stream::create<float2>(2);
  EXPECT_TRUE(fails_with([&] { draw(stream, {.component = 2}); }, "there is no component 2"));
  EXPECT_TRUE(fails_with([&] { draw(stream, {.high = INFINITY}); }, "give finite ends"));
  EXPECT_TRUE(fails_with([&] { draw(stream, {.width = 1 << 20}); }, "a smaller width"));
  EXPECT_TRUE(fails_with([&] { draw(brook::stream::create<float>(0)); }, "empty"));
  EXPECT_TRUE(fails_with([&] { gl::save_png(stream, (file / "a.png").c_str()); }, "cannot write"));
  EXPECT_FALSE(fs::exists(file));

  std::ofstream(file) << "notes";
  EXPECT_TRUE(fails_with([&] { draw(stream); }, "is not a PNG"));
  EXPECT_EQ(fs::file_size(file), 5U);
}

} // namespace
} // namespace rebrook::testing
