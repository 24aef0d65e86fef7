// Built once for each mode, which BY_HAND_MODE names. Counts are multiples of a block's share.
#include "by_hand/compute.h"

#include "by_hand/formulas.h"

namespace by_hand {
namespace {

constexpr int threads = 256;
constexpr int body_threads = 128;
constexpr int bodies_per_thread = 2;
constexpr int tile = body_threads * bodies_per_thread;

__device__ float inverse_root(float x) {
#ifdef BY_HAND_IS_FAST
  return rsqrtf(x);
#else
  return 1 / sqrtf(x);
#endif
}

/// The other bodies pass through shared memory a tile at a time.
__global__ void nbody_kernel(int count, const float4 *bodies, float3 *forces) {
  __shared__ float4 others[tile];
  const int first = blockIdx.x * tile + threadIdx.x;
  float4 me[bodies_per_thread];
  float3 sum[bodies_per_thread] = {};
  for (int k = 0; k < bodies_per_thread; ++k)
    me[k] = bodies[first + k * body_threads];
  for (int start = 0; start < count; start += tile) {
    __syncthreads();
    for (int k = 0; k < bodies_per_thread; ++k)
      others[k * body_threads + threadIdx.x] = bodies[start + k * body_threads + threadIdx.x];
    __syncthreads();
#pragma unroll 16
    for (const float4 other : others) {
      for (int k = 0; k < bodies_per_thread; ++k) {
        const float3 d = {other.x - me[k].x, other.y - me[k].y, other.z - me[k].z};
        const float inverse = inverse_root(0.01F + d.x * d.x + d.y * d.y + d.z * d.z);
        const float pull = other.w * inverse * inverse * inverse;
        sum[k] = {sum[k].x + d.x * pull, sum[k].y + d.y * pull, sum[k].z + d.z * pull};
      }
    }
  }
  for (int k = 0; k < bodies_per_thread; ++k)
    forces[first + k * body_threads] = sum[k];
}

__global__ void options_kernel(float rate, float volatility, const float4 *prices,
                               const float4 *strikes, const float4 *years, float4 *calls,
                               float4 *puts) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  const float4 s = prices[i], k = strikes[i], t = years[i];
  float4 call, put;
  price_option(rate, volatility, s.x, k.x, t.x, call.x, put.x);
  price_option(rate, volatility, s.y, k.y, t.y, call.y, put.y);
  price_option(rate, volatility, s.z, k.z, t.z, call.z, put.z);
  price_option(rate, volatility, s.w, k.w, t.w, call.w, put.w);
  calls[i] = call;
  puts[i] = put;
}

__global__ void hash_kernel(int rounds, const unsigned *keys, unsigned *digests) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  unsigned a = keys[i];
  unsigned b = 0x9e3779b9;
  for (int round = 0; round < rounds; ++round) {
    a += b;
    b = __funnelshift_l(b, b, 13) ^ a;
    a = __funnelshift_l(a, a, 16) * 0x85ebca6b;
  }
  digests[i] = a ^ b;
}

void nbody(const DeviceArray &bodies, const DeviceArray &forces) {
  const int count = int(bodies.size() / 4);
  nbody_kernel<<<count / tile, body_threads>>>(count, bodies.data<float4>(), forces.data<float3>());
  finish();
}

void black_scholes(float rate, float volatility, const DeviceArray &prices,
                   const DeviceArray &strikes, const DeviceArray &years, const DeviceArray &calls,
                   const DeviceArray &puts) {
  options_kernel<<<prices.size() / 4 / threads, threads>>>(
      rate, volatility, prices.data<float4>(), strikes.data<float4>(), years.data<float4>(),
      calls.data<float4>(), puts.data<float4>());
  finish();
}

void hash(int rounds, const DeviceArray &keys, const DeviceArray &digests) {
  hash_kernel<<<keys.size() / threads, threads>>>(rounds, keys.data<unsigned>(),
                                                  digests.data<unsigned>());
  finish();
}

} // namespace

Compute BY_HAND_MODE() { return {nbody, black_scholes, hash}; }

} // namespace by_hand
