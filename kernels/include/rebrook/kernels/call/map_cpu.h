// A kernel's loop on the CPU. The runtime cuts a call into spans, and lays resized inputs out
// flat, so this one loop serves every shape.
#ifndef REBROOK_KERNELS_CALL_MAP_CPU_H
#define REBROOK_KERNELS_CALL_MAP_CPU_H

#include "rebrook/kernels/call/parameters.h"

// An input may be the output, but only at the same element.
#if defined(__CUDACC__) || defined(__clang__)
#define REBROOK_INDEPENDENT
#else
#define REBROOK_INDEPENDENT _Pragma("GCC ivdep")
#endif

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace call {

template <class Body, Body body, class... P> struct SpanLoop {
  /// The parameters are copies, so the compiler knows that no store changes them.
  template <bool Pure> struct Over {
    static REBROOK_INLINE void run(launch::Span span, typename P::Memory *...rows,
                                   P... parameters) {
      const bool dry_run = static_cast<const launch::MapHeader *>(span.call)->dry_run != 0;
      if (Pure) {
        REBROOK_INDEPENDENT
        for (u64 i = 0; i < span.count; ++i)
          step(span, i, true, rows..., parameters...);
      } else {
        for (u64 i = 0; i < span.count; ++i)
          span.discarded[i] = step(span, i, !dry_run, rows..., parameters...);
      }
    }
  };

private:
  template <class Q> struct Cell {
    typename Q::Memory &memory;
    typename Q::Value value;

    REBROOK_INLINE Cell(const Q &q, typename Q::Memory &place, Element &element)
        : memory(place), value(q.open(place, element)) {}
  };

  /// Returns whether the element was discarded.
  static REBROOK_INLINE bool step(const launch::Span &span, u64 i, bool stores,
                                  typename P::Memory *...rows, const P &...parameters) {
    Element element = {span.start, span.group, false};
    element.at.axis[0] += u32(i);
    compute(element, stores, Cell<P>(parameters, rows[P::is_stream ? i : 0], element)...);
    return element.discarded;
  }

  static REBROOK_INLINE void compute(Element &element, bool stores, Cell<P> &&...cells) {
    body(cells.value...);
    const bool kept = stores && !element.discarded;
    REBROOK_IN_ORDER(kept || P::always_closes ? P::close(cells.memory, cells.value) : void());
  }
};

} // namespace call
} // namespace rebrook
REBROOK_EXACT_END

#endif
