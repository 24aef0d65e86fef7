#ifndef REBROOK_KERNELS_CALL_MAP_H
#define REBROOK_KERNELS_CALL_MAP_H

#include "rebrook/kernels/call/map_cpu.h"
#include "rebrook/kernels/call/map_gpu.h"

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace call {

/// A call of an ordinary kernel, as the runtime lays it out, with the loops that carry it out.
template <class Body, Body body, class... P> struct Map {
  launch::MapHeader header;
  Slots<P...> slots;

#ifdef __CUDACC__
  template <int Count> REBROOK_DEVICE void run_flat() const {
    slots.template pass<FlatLoop<Count, Body, body, P...>>(header);
  }
  template <int Columns, int Rows> REBROOK_DEVICE void run_tiles() const {
    slots.template pass<TileLoop<Columns, Rows, Body, body, P...>>(header);
  }
  template <u32 SharedBytes> REBROOK_DEVICE void run_groups() const {
    slots.template pass<GroupLoop<SharedBytes, Body, body, P...>>(header);
  }
#endif

#ifndef __CUDACC_RTC__
  /// `Pure` says that the body does nothing but compute its outputs.
  template <bool Pure> static __attribute__((noinline)) void run_span(const launch::Span &span) {
    loop<Pure>(span);
  }
  template <bool Pure> REBROOK_WIDE_TARGET static void run_span_wide(const launch::Span &span) {
    wide_loop_fuses() ? run_span<Pure>(span) : loop<Pure>(span);
  }

private:
  template <bool Pure>
  static inline __attribute__((always_inline)) void loop(const launch::Span &span) {
    using Loop = typename SpanLoop<Body, body, P...>::template Over<Pure>;
    static_cast<const Map *>(span.call)->slots.template pass_rows<Loop>(span);
  }
#endif
};

} // namespace call
} // namespace rebrook
REBROOK_EXACT_END

#endif
