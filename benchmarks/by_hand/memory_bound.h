// Each function returns when its work is done. Grids are `side` by `side`.
#pragma once

#include "by_hand/device_array.h"

namespace by_hand {

constexpr int side = 16384;

/// Floats of room that the reductions below need.
constexpr size_t scratch_size = size_t(1) << 23;

void saxpy(float a, const DeviceArray &x, const DeviceArray &y, const DeviceArray &result);
/// Leaves a border of one element alone.
void saxpy_inside(float a, const DeviceArray &x, const DeviceArray &y, const DeviceArray &result);
/// `y` has half the side.
void saxpy_upsampled(float a, const DeviceArray &x, const DeviceArray &y,
                     const DeviceArray &result);
void stencil(const DeviceArray &grid, const DeviceArray &result);
void filter(const DeviceArray &image, const DeviceArray &result);

float sum(const DeviceArray &x, const DeviceArray &scratch);
float highest(const DeviceArray &x, const DeviceArray &scratch);
void row_sums(const DeviceArray &grid, const DeviceArray &sums, const DeviceArray &scratch);
void column_sums(const DeviceArray &grid, const DeviceArray &sums, const DeviceArray &scratch);
/// Of 2^26 matrices of 2 by 2, in order.
std::vector<float> matrix_product(const DeviceArray &matrices, const DeviceArray &scratch);
size_t keep_positive(const DeviceArray &x, const DeviceArray &kept, const DeviceArray &scratch);

} // namespace by_hand
