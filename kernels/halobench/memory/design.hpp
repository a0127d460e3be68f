#pragma once

#include <cstdint>
#include <optional>

namespace halobench {

enum class Place : std::uint8_t { device, host, pinned, managed };

/// Where work runs that is placed by its number of elements.
struct Crossovers {
  std::int64_t serial = 0;  ///< up to this, on one host thread
  std::int64_t host = 0;    ///< up to this, on the host's threads; past it, on the device
};

/// How vectors are stored and moved. docs/memory.md describes the named designs.
struct VectorDesign {
  /// What the device uses, and the host too unless there is a `mirror`.
  Place place = Place::device;
  std::optional<Place> mirror{};
  /// A new vector is zeroed by a device kernel.
  bool fills = false;
  /// Appends go to a plain host array, which is copied in at the next use.
  bool stages_appends = false;
  /// Small steps run on the host.
  bool places_by_size = false;
  /// Small managed vectors are advised to live on the host.
  bool advises = false;
  /// When a managed vector changes sides, its first 64 KiB are prefetched.
  bool prefetches = false;
  /// Freed arrays are kept for reuse.
  bool pools = false;
  /// Only what is needed and has changed is copied. A small step stays on the device if its data is
  /// there.
  bool copies_least = false;
  /// Without them, they are measured on this machine.
  std::optional<Crossovers> crossovers = Crossovers{4096, 65'536};

  [[nodiscard]] constexpr bool is_managed() const { return place == Place::managed; }
};

namespace designs {

inline constexpr VectorDesign mirrored{.mirror = Place::host, .fills = true};
inline constexpr VectorDesign managed{
    .place = Place::managed, .fills = true, .stages_appends = true};
inline constexpr VectorDesign managed_mirrored{
    .place = Place::managed, .mirror = Place::host, .fills = true};
inline constexpr VectorDesign managed_advised{.place = Place::managed,
                                              .fills = true,
                                              .stages_appends = true,
                                              .places_by_size = true,
                                              .advises = true};
inline constexpr VectorDesign managed_custom{
    .place = Place::managed, .places_by_size = true, .prefetches = true};
inline constexpr VectorDesign pinned{.place = Place::pinned};
inline constexpr VectorDesign pooled{.mirror = Place::pinned,
                                     .places_by_size = true,
                                     .pools = true,
                                     .copies_least = true,
                                     .crossovers = std::nullopt};

}  // namespace designs

/// False in a build with HALOBENCH_MANAGED_MEMORY off.
bool has_managed_memory();

}  // namespace halobench
