#pragma once

namespace halobench::detail {

// A pack is a short CPU vector, as GCC and Clang have them. Left to find these by themselves,
// compilers vectorize across the cells of a stencil and lose half the speed.
#ifdef __AVX__
inline constexpr int widest_pack = 4;
#else
inline constexpr int widest_pack = 2;
#endif

/// Even a single value gets a pack. Otherwise compilers pair up scalars in ways that stall the next
/// particle.
constexpr int pack_width_for(int values) {
  return values <= 2 ? 2 : widest_pack;
}

template <class T, int Width>
struct PackOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias
  typedef T Type __attribute__((vector_size(sizeof(T) * Width)));
};

template <class T, int Width>
using Pack = typename PackOf<T, Width>::Type;

}  // namespace halobench::detail
