#include "masks.h"

#include "brook/detail/brookgpu.h"
#include "call/operators.h"
#include "handle.h"

#include <utility>

namespace rebrook::compat {
namespace {

/// A thread's reference to a stream. It has no destructor, so that kernels can still be called
/// while the thread or the program ends.
class Held {
public:
  Handle *get() const { return handle_; }
  void reset(brook::StreamInterface *stream = nullptr) {
    if (stream != nullptr)
      stream->acquireReference();
    if (Handle *old = std::exchange(handle_, Handle::of(stream)))
      old->releaseReference();
  }

private:
  Handle *handle_ = nullptr;
};

thread_local Held bound_mask;
thread_local Held open_query;
/// The older interface's mask, which is tested while it is enabled.
thread_local Held stream_mask;
thread_local bool stream_mask_enabled = false;

void clear_bits(const brook::stream &stream) {
  const runtime::Stream &cells = Handle::require(stream).stream();
  cells.device().zero(cells.view(true).data, cells.bytes());
}

brook::stream make_counter() { return brook::stream::create<u64>(1); }

u64 read_counter(const brook::stream &counter) {
  u64 count = 0;
  counter.write(&count);
  return count;
}

} // namespace

void apply_mask_and_query(runtime::CallOptions &options) {
  if (const Handle *mask = bound_mask.get()) {
    options.mask = &mask->stream();
    options.test_mask = mask->tests_mask;
    options.set_mask = mask->sets_mask;
  } else if (stream_mask_enabled && stream_mask.get() != nullptr) {
    options.mask = &stream_mask.get()->stream();
    options.test_mask = true;
  }
  if (const Handle *query = open_query.get())
    options.written = &query->stream();
}

} // namespace rebrook::compat

using namespace rebrook::compat;

namespace brook {

write_mask write_mask::create(int height, int width) {
  write_mask mask;
  mask.cells_ = stream::create<uchar>(height, width);
  return mask;
}

void write_mask::bind() { bound_mask.reset(&Handle::require(cells_)); }
void write_mask::unbind() { bound_mask.reset(); }
void write_mask::enableTest() { Handle::require(cells_).tests_mask = true; }
void write_mask::disableTest() { Handle::require(cells_).tests_mask = false; }
void write_mask::enableSet() { Handle::require(cells_).sets_mask = true; }
void write_mask::disableSet() { Handle::require(cells_).sets_mask = false; }
void write_mask::clear() { clear_bits(cells_); }

write_query write_query::create() {
  write_query query;
  query.counter_ = make_counter();
  return query;
}

void write_query::begin() {
  clear_bits(counter_);
  open_query.reset(counter_);
}
void write_query::end() { open_query.reset(); }
bool write_query::poll() { return counter_.isSync(); }
void write_query::wait() { counter_.finish(); }
size_t write_query::count() { return read_counter(counter_); }

} // namespace brook

void streamSetWriteMask(const brook::stream &s) {
  stream_mask.reset(Handle::make(rebrook::runtime::make_mask(Handle::require(s).stream()),
                                 brook::detail::throws_errors));
}
void streamEnableWriteMask() { stream_mask_enabled = true; }
void streamDisableWriteMask() { stream_mask_enabled = false; }
void streamBeginWriteQuery() { open_query.reset(make_counter()); }

int streamEndWriteQuery() {
  if (open_query.get() == nullptr)
    rebrook::runtime::fail("streamEndWriteQuery was called without streamBeginWriteQuery");
  const brook::stream counter(open_query.get());
  open_query.reset();
  return int(read_counter(counter));
}
