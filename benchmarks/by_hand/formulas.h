// The formulas of brook/compute.bri in plain C++, for the GPU's and the CPU's baselines.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define BY_HAND_FORMULA static __device__ __forceinline__
#else
#define BY_HAND_FORMULA static inline
#endif

namespace by_hand {

BY_HAND_FORMULA float normal(float d) {
  const float k = 1.0F / (1.0F + 0.2316419F * fabsf(d));
  const float tail =
      0.39894228F * expf(-0.5F * d * d) *
      (k * (0.31938153F +
            k * (-0.356563782F + k * (1.781477937F + k * (-1.821255978F + k * 1.330274429F)))));
  return d > 0 ? 1 - tail : tail;
}

BY_HAND_FORMULA void price_option(float rate, float volatility, float price, float strike,
                                  float years, float &call, float &put) {
  const float spread = volatility * sqrtf(years);
  const float d1 =
      (logf(price / strike) + (rate + 0.5F * volatility * volatility) * years) / spread;
  const float n1 = normal(d1);
  const float n2 = normal(d1 - spread);
  const float discounted = strike * expf(-rate * years);
  call = price * n1 - discounted * n2;
  put = discounted * (1 - n2) - price * (1 - n1);
}

} // namespace by_hand
