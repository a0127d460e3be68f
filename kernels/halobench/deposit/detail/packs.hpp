#pragma once

#include <array>
#include <cstddef>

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
  // NOLINTNEXTLINE(modernize-use-using)
  typedef Type Unaligned __attribute__((aligned(sizeof(T)), may_alias));
};

template <class T, int Width>
using Pack = typename PackOf<T, Width>::Type;

template <int Width, class T>
[[gnu::always_inline]] inline Pack<T, Width> load_pack(const T* values) {
  return *reinterpret_cast<const typename PackOf<T, Width>::Unaligned*>(values);
}

template <int Width, class T>
[[gnu::always_inline]] inline void store_pack(Pack<T, Width> pack, T* values) {
  *reinterpret_cast<typename PackOf<T, Width>::Unaligned*>(values) = pack;
}

/// Transposes a square of values whose rows are `pitch` apart, into `Width` packs. Compilers take
/// three times as many shuffles for it.
template <int Width>
[[gnu::always_inline]] inline void transpose(const double* rows, std::ptrdiff_t pitch,
                                             double* packs) {
  const auto pair = [&](int row, std::ptrdiff_t column) {
    return load_pack<2>(rows + row * pitch + column);
  };
  for (std::ptrdiff_t column = 0; column < Width; column += 2) {
    if constexpr (Width == 2) {
      store_pack<2>(__builtin_shufflevector(pair(0, 0), pair(1, 0), 0, 2), packs);
      store_pack<2>(__builtin_shufflevector(pair(0, 0), pair(1, 0), 1, 3), packs + 2);
    } else {
      const auto even = __builtin_shufflevector(pair(0, column), pair(2, column), 0, 1, 2, 3);
      const auto odd = __builtin_shufflevector(pair(1, column), pair(3, column), 0, 1, 2, 3);
      store_pack<4>(__builtin_shufflevector(even, odd, 0, 4, 2, 6), packs + 4 * column);
      store_pack<4>(__builtin_shufflevector(even, odd, 1, 5, 3, 7), packs + 4 * column + 4);
    }
  }
}

}  // namespace halobench::detail
