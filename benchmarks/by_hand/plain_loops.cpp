#include "by_hand/plain_loops.h"

#include "by_hand/formulas.h"

namespace by_hand::plain {

void saxpy(size_t count, float a, const float *x, const float *y, float *result) {
  for (size_t i = 0; i < count; ++i)
    result[i] = a * x[i] + y[i];
}

/// The edges are taken apart, so that the loop between them vectorizes.
void stencil(size_t side, const float *grid, float *result) {
  const size_t last = side - 1;
  for (size_t y = 0; y < side; ++y) {
    const float *row = grid + y * side;
    const float *above = y == 0 ? row : row - side;
    const float *below = y == last ? row : row + side;
    const auto compute = [&](size_t x, size_t left, size_t right) {
      result[y * side + x] = row[x] + row[left] + row[right] + above[x] + below[x];
    };
    compute(0, 0, 1);
    for (size_t x = 1; x < last; ++x)
      compute(x, x - 1, x + 1);
    compute(last, last - 1, last);
  }
}

/// Separate sums let it vectorize. `count` is a multiple of their number.
float sum(size_t count, const float *x) {
  constexpr size_t lanes = 32;
  float sums[lanes] = {};
  for (size_t i = 0; i < count; i += lanes)
    for (size_t lane = 0; lane < lanes; ++lane)
      sums[lane] += x[i + lane];
  float total = 0;
  for (const float part : sums)
    total += part;
  return total;
}

void black_scholes(size_t count, float rate, float volatility, const float *prices,
                   const float *strikes, const float *years, float *calls, float *puts) {
  for (size_t i = 0; i < count; ++i)
    price_option(rate, volatility, prices[i], strikes[i], years[i], calls[i], puts[i]);
}

} // namespace by_hand::plain
