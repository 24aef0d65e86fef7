#pragma once

#include "harness.h"

namespace rebrook::benchmarks {

/// Options to price, on the host and as streams of the current back end.
struct Options {
  static constexpr float rate = 0.02F;
  static constexpr float volatility = 0.3F;

  Floats host_prices, host_strikes, host_years;
  brook::stream prices, strikes, years, calls, puts;

  explicit Options(size_t count)
      : host_prices(between(5, 30, count, 7)), host_strikes(between(1, 100, count, 8)),
        host_years(between(0.25F, 10, count, 9)), prices(filled<float>(host_prices, count)),
        strikes(filled<float>(host_strikes, count)), years(filled<float>(host_years, count)),
        calls(brook::stream::create<float>(int(count))),
        puts(brook::stream::create<float>(int(count))) {}

  template <class Kernel> void price(Kernel kernel) const {
    kernel(rate, volatility, prices, strikes, years, calls, puts);
  }

private:
  static Floats between(float low, float high, size_t count, unsigned seed) {
    Floats values = random_floats(count, seed);
    for (float &value : values)
      value = low + (value + 0.5F) * (high - low);
    return values;
  }
};

} // namespace rebrook::benchmarks
