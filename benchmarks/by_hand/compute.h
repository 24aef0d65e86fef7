// The work of brook/compute.bri in CUDA. Each function returns when its work is done.
#pragma once

#include "by_hand/device_array.h"

namespace by_hand {

struct Compute {
  /// The bodies are a multiple of 256.
  void (*nbody)(const DeviceArray &bodies, const DeviceArray &forces);
  void (*black_scholes)(float rate, float volatility, const DeviceArray &prices,
                        const DeviceArray &strikes, const DeviceArray &years,
                        const DeviceArray &calls, const DeviceArray &puts);
  void (*hash)(int rounds, const DeviceArray &keys, const DeviceArray &digests);
};

/// Built with -fmad=false, and with --use_fast_math.
Compute exact();
Compute fast();

} // namespace by_hand
