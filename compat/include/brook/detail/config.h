// The headers in brook/ compile as C++98, except detail/generated.h, and include no CUDA header.
#ifndef BROOK_DETAIL_CONFIG_H
#define BROOK_DETAIL_CONFIG_H

// No exported function mentions a vector type, since those have other names under nvcc.
#define BROOK_API __attribute__((visibility("default")))

typedef long long brint64;

namespace brook {
typedef brint64 int64;
} // namespace brook

#endif
