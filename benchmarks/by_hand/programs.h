// What a program ported to CUDA line by line does. Each function returns when its work is done.
#pragma once

#include "by_hand/device_array.h"

namespace by_hand {

void upload(const DeviceArray &to, const float *from);
void download(float *to, const DeviceArray &from);
/// Launches `result = a * x + y`, one element a thread, many times.
void repeat_saxpy(int times, float a, const DeviceArray &x, const DeviceArray &y,
                  const DeviceArray &result);
void repeat_allocation(int times, size_t bytes);

/// The programs of brook/programs.br.
void bitonic_sort(int width, const float *keys, float *sorted);
void conjugate_gradient(int width, int iterations, const float *right_side, float *solution);

} // namespace by_hand
