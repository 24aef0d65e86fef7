// rebrook::gl::Texture and VertexBuffer.
#include "application.h"
#include "graphics/layout.h"

#include <thread>

namespace rebrook::testing {
namespace {

using Texture = OnEachRoute;
REBROOK_ON_EACH_ROUTE(Texture);

struct Format {
  brook::StreamType type;
  GLint internal;
  GLenum layout;
  GLenum channel;
};

constexpr Format formats[] = {
    {__BRTFLOAT, GL_R32F, GL_RED, GL_FLOAT},
    {__BRTFLOAT2, GL_RG32F, GL_RG, GL_FLOAT},
    {__BRTFLOAT3, GL_RGBA32F, GL_RGB, GL_FLOAT},
    {__BRTFLOAT4, GL_RGBA32F, GL_RGBA, GL_FLOAT},
    {__BRTFIXED, GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {__BRTFIXED3, GL_RGBA8, GL_RGB, GL_UNSIGNED_BYTE},
    {__BRTSHORTFIXED2, GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
    {__BRTINT, GL_R32I, GL_RED_INTEGER, GL_INT},
    {__BRTUINT4, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {__BRTSHORT3, GL_RGBA16I, GL_RGB_INTEGER, GL_SHORT},
    {__BRTUSHORT, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
    {__BRTCHAR2, GL_RG8I, GL_RG_INTEGER, GL_BYTE},
    {__BRTUCHAR4, GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
    {__BRTDOUBLE, GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
};

TEST_P(Texture, HoldsEachTypeInItsSizedFormat) {
  for (const Format &format : formats) {
    SCOPED_TRACE(format.type);
    const brook::StreamType type[] = {format.type, __BRTNONE};
    const size_t size = brook::getElementSize(format.type);
    const Bytes sent = random_bytes(size * 7 * 13, format.type);
    const brook::stream stream(type, 7, 13, -1);
    stream.read(sent.data());
    gl::Texture texture;
    texture.load(stream);
    EXPECT_EQ(std::pair(texture.width(), texture.height()), std::pair(13U, 7U));
    EXPECT_EQ(level_parameter(GL_TEXTURE_2D, texture.name(), GL_TEXTURE_INTERNAL_FORMAT),
              format.internal);
    EXPECT_EQ(
        texels<unsigned char>(GL_TEXTURE_2D, texture.name(), format.layout, format.channel, size),
        sent);

    const brook::stream back(type, 7, 13, -1);
    texture.store(back);
    EXPECT_EQ(contents<unsigned char>(back), sent);
  }
}

TEST_P(Texture, HoldsOneFieldOfAStructAndStoresOnlyThat) {
  struct Element {
    char tag;
    unsigned char colour[3];
    short count;
    double position[3];
  };
  const brook::StreamType type[] = {__BRTCHAR, __BRTUCHAR3, __BRTSHORT, __BRTDOUBLE3, __BRTNONE};
  const Bytes sent = random_bytes(5 * sizeof(Element), 1);
  const brook::stream stream(type, 5, -1);
  stream.read(sent.data());

  for (const auto &[field, offset, size, layout, channel, per_texel] :
       {std::tuple{1U, offsetof(Element, colour), 3U, GL_RGB_INTEGER, GL_UNSIGNED_BYTE, 3U},
        std::tuple{3U, offsetof(Element, position), 24U, GL_RG_INTEGER, GL_UNSIGNED_INT, 8U}}) {
    Bytes only_field;
    Bytes in_place(sent.size());
    for (size_t i = 0; i < sent.size(); ++i)
      if (i % sizeof(Element) - offset < size)
        only_field.push_back(in_place[i] = sent[i]);
    gl::Texture texture;
    texture.load(stream, field);
    EXPECT_EQ(texels<unsigned char>(GL_TEXTURE_2D, texture.name(), layout, channel, per_texel),
              only_field);
    const brook::stream zeros(type, 5, -1);
    texture.store(zeros);
    EXPECT_EQ(contents<unsigned char>(zeros), in_place);
  }
  EXPECT_TRUE(fails_with([&] { gl::Texture().load(stream, 4); }, "there is no field 4"));
}

TEST_P(Texture, HoldsADomain) {
  const brook::stream stream = stream_of(counting(20), 4, 5);
  gl::Texture texture;
  texture.load(stream.domain(int2(1, 1), int2(3, 3)));
  EXPECT_EQ(texels(GL_TEXTURE_2D, texture.name()), (Floats{6, 7, 11, 12}));
  EXPECT_TRUE(texture.load(stream.domain(int2(3, 2), int2(5, 4))));
  EXPECT_EQ(texels(GL_TEXTURE_2D, texture.name()), (Floats{13, 14, 18, 19}));

  texture.store(stream.domain(int2(0, 0), int2(2, 2)));
  EXPECT_EQ(contents(stream),
            (Floats{13, 14, 2, 3, 4, 18, 19, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}));
  EXPECT_TRUE(fails_with([&] { texture.store(stream); }, "load one of that type and shape"));
}

TEST_P(Texture, HoldsStreamsBeyondTheLargestTexture) {
  GLint side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  for (const size_t length : {size_t(side) * 3 + 5, size_t(side) * side + 12345}) {
    const Bytes sent = random_bytes(length, 2);
    gl::Texture texture;
    texture.load(stream_of<uchar>(sent, length));
    EXPECT_EQ(texture.pages(), length > size_t(side) * side ? 2U : 1U);
    size_t done = 0;
    for (unsigned page = 0; page < texture.pages(); ++page) {
      const auto held = texels<unsigned char>(GL_TEXTURE_2D, texture.name(page), GL_RED_INTEGER,
                                              GL_UNSIGNED_BYTE);
      const size_t count = std::min(held.size(), length - done);
      EXPECT_EQ(memcmp(held.data(), &sent[done], count), 0) << "page " << page;
      done += count;
    }
    EXPECT_EQ(done, length);

    const brook::stream back = brook::stream::create<uchar>(int64_t(length));
    texture.store(back);
    EXPECT_TRUE(contents<unsigned char>(back) == sent);
  }
}

TEST(Pages, ShrinkUntilTheDriverTakesThem) {
  using namespace runtime::graphics;
  const Plane plane = Plane::of_elements(runtime::ElementType::of("float"));
  const auto plan = [&](runtime::Extents extent) {
    const Pages pages = Pages::plan({4, extent}, plane, false, 100, [](const TextureSpec &spec) {
      return spec.width * spec.height <= 2000;
    });
    return std::tuple(pages.spec.width, pages.spec.height, pages.count);
  };
  EXPECT_EQ(plan({0, 1, 1, 1}), std::tuple(1, 1, 1));
  EXPECT_EQ(plan({7, 5, 3, 2}), std::tuple(7, 30, 1));
  EXPECT_EQ(plan({1, 250, 1, 1}), std::tuple(100, 3, 1));
  EXPECT_EQ(plan({90, 90, 1, 1}), std::tuple(100, 11, 8));
}

TEST_P(Texture, IsOnlyCopiedWhenStale) {
  const brook::stream stream = stream_of(counting(4), 4);
  const brook::stream other = brook::stream::create<float>(4);
  gl::Texture texture;
  EXPECT_TRUE(texture.load(stream));
  const GLuint name = texture.name();

  float total = 0;
  copyFloats(stream, other);
  fetchFloats(stream, other);
  sumFloats(stream, total);
  other.assign(stream);
  contents(stream);
  EXPECT_FALSE(texture.load(stream));

  addFloat(stream, 10, stream);
  EXPECT_TRUE(texture.load(stream));
  EXPECT_EQ(texels(GL_TEXTURE_2D, name), counting(4, 10));
  stream.domain(3, 4).read(&total);
  EXPECT_TRUE(texture.load(stream));
  EXPECT_EQ(texels(GL_TEXTURE_2D, name), (Floats{10, 11, 12, 6}));
  EXPECT_TRUE(texture.load(other));
  EXPECT_EQ(texels(GL_TEXTURE_2D, name), counting(4));
}

TEST_P(Texture, TakesWhatOpenGlDrewToAKernel) {
  const brook::stream stream = brook::stream::create<float>(2, 2);
  gl::Texture texture;
  texture.load(stream);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name(), 0);
  const float colour[4] = {-300.5F};
  glClearBufferfv(GL_COLOR, 0, colour);
  texture.store(stream);
  EXPECT_FALSE(texture.load(stream));
  addFloat(stream, 1, stream);
  EXPECT_EQ(contents(stream), Floats(4, -299.5F));
}

TEST_P(Texture, ReportsItsPathAndRefusesOneThatCannotBe) {
  const brook::stream stream = brook::stream::create<float>(1);
  gl::Texture texture;
  texture.load(stream);
  EXPECT_EQ(texture.path() == gl::Path::interop, GetParam().path == std::string("interop"));
  gl::Texture forced(gl::Path::pinned);
  forced.load(stream);
  EXPECT_EQ(forced.path(), gl::Path::pinned);

  const Setting unforced("REBROOK_GL_PATH", "");
  texture.load(stream);
  EXPECT_EQ(texture.path(), stream->isCPU() ? gl::Path::pinned : gl::Path::interop);
  brsetruntime("cpu");
  EXPECT_TRUE(
      fails_with([] { gl::Texture(gl::Path::interop).load(brook::stream::create<float>(1)); },
                 "kernels run on the CPU"));
}

TEST_P(Texture, OutlivesItsContextAndHarmsNoOther) {
  const brook::stream stream = stream_of(counting(3), 3);
  std::optional<gl::Texture> dropped(std::in_place);
  gl::Texture kept;
  dropped->load(stream);
  kept.load(stream);
  const GLuint name = dropped->name();

  context.reset();
  EXPECT_TRUE(fails_with([&] { kept.load(stream); }, "no OpenGL context is current"));
  context.emplace(true);
  EXPECT_TRUE(fails_with([&] { kept.store(stream); }, "it was destroyed"));
  for (GLuint own = 0; own < name;) {
    glGenTextures(1, &own);
    glBindTexture(GL_TEXTURE_2D, own);
  }
  const bool was_taken = glIsTexture(name) == GL_TRUE;
  dropped.reset();
  EXPECT_TRUE(was_taken && glIsTexture(name));
  EXPECT_TRUE(kept.load(stream));
  EXPECT_EQ(texels(GL_TEXTURE_2D, kept.name()), counting(3));
}

TEST_P(Texture, IsDeletedOnceItsContextIsCurrentAgain) {
  const brook::stream stream = brook::stream::create<float>(1);
  std::optional<gl::Texture> dropped(std::in_place);
  gl::Texture kept;
  dropped->load(stream);
  kept.load(stream);
  const GLuint name = dropped->name();
  std::thread([&] { dropped.reset(); }).join();
  EXPECT_TRUE(glIsTexture(name));
  kept.load(stream);
  EXPECT_FALSE(glIsTexture(name));
}

TEST_P(Texture, ServesContextsThatShareIt) {
  const brook::stream stream = stream_of(counting(3), 3);
  gl::Texture texture;
  texture.load(stream);
  const GLuint name = texture.name();
  const AppContext second(false, &*context);
  addFloat(stream, 1, stream);
  texture.load(stream);
  EXPECT_EQ(texture.name(), name);
  EXPECT_EQ(texels(GL_TEXTURE_2D, name), counting(3, 1));
}

TEST_P(Texture, AVertexBufferHoldsWholeElements) {
  // More than one slot of the pinned ring.
  constexpr size_t count = 3000001;
  Bytes sent = random_bytes(count * 12, 3);
  const brook::stream stream = stream_of<float3>(sent, count);
  gl::VertexBuffer buffer;
  EXPECT_TRUE(buffer.load(stream));
  EXPECT_FALSE(buffer.load(stream));
  Bytes held(sent.size());
  glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
  glGetBufferSubData(GL_ARRAY_BUFFER, 0, GLsizeiptr(held.size()), held.data());
  EXPECT_TRUE(held == sent);

  sent.back() ^= 1;
  glBufferSubData(GL_ARRAY_BUFFER, GLintptr(sent.size() - 1), 1, &sent.back());
  buffer.store(stream);
  EXPECT_TRUE(contents<unsigned char>(stream) == sent);
}

TEST_P(Texture, TakesAnEmptyStream) {
  const brook::stream empty = brook::stream::create<float>(0);
  gl::Texture texture;
  gl::VertexBuffer buffer;
  EXPECT_EQ(texture.name(), 0U);
  texture.load(empty);
  buffer.load(empty);
  EXPECT_TRUE(glIsTexture(texture.name()) && glIsBuffer(buffer.name()));
}

} // namespace
} // namespace rebrook::testing
