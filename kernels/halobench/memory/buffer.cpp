#include "halobench/memory/buffer.hpp"

#include <cstring>
#include <utility>

#include "halobench/input_error.hpp"

namespace halobench {
namespace {

Side other(Side side) {
  return side == Side::host ? Side::device : Side::host;
}

/// Moves listed elements between a device array and a compact pinned one, a word a thread.
struct MoveListed {
  const int* indices;
  int words_per_element;
  std::uint32_t* array;
  std::uint32_t* compact;
  Side to;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    std::uint32_t& in_array =
        array[std::int64_t{indices[word / words_per_element]} * words_per_element +
              word % words_per_element];
    if (to == Side::host) {
      compact[word] = in_array;
    } else {
      in_array = compact[word];
    }
  }
};

}  // namespace

Buffer::Buffer(VectorSpace& space, int element_bytes, std::int64_t size)
    : space_(&space), element_bytes_(element_bytes), size_(size) {
  if (size < 0) throw InputError("size: it is negative; give 0 or more");
  if (!design().fills || size == 0) return;
  std::byte* const data = access(Side::device, Use::replace, all());
  Kokkos::deep_copy(space.heap().space(),
                    DeviceArray<char>(reinterpret_cast<char*>(data), size * element_bytes), 0);
}

Pool::Block Buffer::allocate(Side side, std::int64_t capacity) {
  Pool::Block array = space_->pool(side).take(capacity * element_bytes_);
  const bool is_small = capacity > 0 && capacity <= space_->crossovers().host;
  if (side == Side::device && design().is_managed() && design().advises && is_small) {
    space_->heap().advise_host(array.data(), array.bytes());
  }
  return array;
}

void Buffer::reallocate(Side side, std::int64_t capacity) {
  Pool::Block array = allocate(side, capacity);
  // An array that both sides share is copied by the side that used it last, where its pages are.
  const Side by = design().mirror || side == Side::host ? side : last_side_;
  space_->heap().copy(by, array.data(), by, block(side).data(),
                      std::min(size_ * element_bytes_, block(side).bytes()));
  block(side) = std::move(array);
}

void Buffer::copy_to(Side side, Interval part) {
  if (part.empty()) return;
  const std::int64_t offset = part.first * element_bytes_;
  space_->heap().copy(side, block(side).data() + offset, other(side),
                      block(other(side)).data() + offset, (part.end - part.first) * element_bytes_);
}

void Buffer::close_appends() {
  if (std::exchange(append_capacity_, 0) == 0 || !design().mirror) return;
  stale(Side::device) = stale(Side::device).hull({appended_from_, size_});
}

std::byte* Buffer::access(Side side, Use use, Interval part) {
  if (part.first < 0 || part.end > size_)
    throw InputError("part: it lies outside the vector; keep it within");
  close_appends();
  if (!design().mirror) return access_shared(side);
  if (design().copies_least) return access_mirrored(side, use, part);
  return access_mirrored(side, use == Use::read ? Use::read : Use::update, all());
}

std::byte* Buffer::access_mirrored(Side side, Use use, Interval part) {
  if (block(side).bytes() < size_ * element_bytes_) reallocate(side, size_);
  Interval& behind = stale(side);
  if (use == Use::replace && part.first <= behind.first && behind.end <= part.end) behind = {};
  if (use != Use::read) {
    part = stale(other(side)).hull(part);
    stale(other(side)) = part;
  }
  Interval needed = behind.within(part);
  if (needed.empty()) return block(side).data();
  // The stale part must stay one interval. So after a read from its middle, all of it still counts
  // as stale.
  if (use != Use::read && needed.first > behind.first) needed.end = behind.end;
  copy_to(side, needed);
  if (needed.first == behind.first) {
    behind.first = needed.end;
  } else if (needed.end == behind.end) {
    behind.end = needed.first;
  }
  return block(side).data();
}

std::byte* Buffer::access_shared(Side side) {
  Heap& heap = space_->heap();
  Pool::Block& shared = block(Side::device);
  const std::int64_t bytes = size_ * element_bytes_;
  if (shared.bytes() < bytes) shared = allocate(Side::device, size_);
  if (block(Side::host).data() != nullptr) {
    copy_to(Side::device, all());
    block(Side::host) = {};
  }
  if (side != std::exchange(last_side_, side) && design().is_managed() && design().prefetches &&
      bytes > 0) {
    constexpr std::int64_t most_prefetched = 64 << 10;
    heap.prefetch(shared.data(), std::min(bytes, most_prefetched), side);
  }
  if (side == Side::host) heap.space().fence("halobench::vector::host_access");
  return shared.data();
}

void Buffer::shrink(std::int64_t size) {
  if (size < 0 || size > size_)
    throw InputError("size: it is not within the vector; give a smaller one");
  close_appends();
  const bool is_under_half = 2 * size < size_;
  size_ = size;
  for (const Side side : {Side::host, Side::device}) {
    stale(side) = stale(side).within(all());
    if (!is_under_half || block(side).data() == nullptr) continue;
    if (stale(side).end - stale(side).first == size_) {
      block(side) = {};  // it has nothing to keep
    } else {
      reallocate(side, size_);
    }
  }
}

void Buffer::reserve(std::int64_t capacity) {
  close_appends();
  const Side side = appends_to();
  const bool starts_staging =
      !design().mirror && side == Side::host && block(side).data() == nullptr;
  if (!design().mirror && side == Side::device && last_side_ == Side::device)
    access_shared(Side::host);
  if (block(side).bytes() < std::max(capacity, size_) * element_bytes_)
    reallocate(side, std::max(capacity, size_));
  if (design().mirror) access_mirrored(Side::host, Use::read, all());
  if (starts_staging && block(Side::device).data() != nullptr) copy_to(Side::host, all());
  append_to_ = block(side).data();
  append_capacity_ = block(side).bytes() / element_bytes_;
  appended_from_ = design().copies_least ? size_ : 0;
}

void Buffer::reopen(std::int64_t capacity) {
  const bool has_room = block(appends_to()).bytes() > size_ * element_bytes_;
  reserve(has_room ? size_ : capacity);
}

void Buffer::edit(std::span<const int> indices,
                  const std::function<void(int, std::byte*)>& change) {
  Interval touched;
  for (const int index : indices) {
    if (index < touched.end || index >= size_) {
      throw InputError("indices: they must rise, within the vector; sort them");
    }
    touched = touched.hull({index, index + 1});
  }
  if (touched.empty()) return;
  close_appends();
  if (design().copies_least && block(Side::device).bytes() >= size_ * element_bytes_ &&
      stale(Side::device).empty()) {
    access(Side::device, Use::update, touched);
    edit_on_device(indices, change);
    return;
  }
  std::byte* const data = access(Side::host, Use::update, touched);
  for (const int index : indices) change(index, data + index * element_bytes_);
}

void Buffer::edit_on_device(std::span<const int> indices,
                            const std::function<void(int, std::byte*)>& change) {
  Heap& heap = space_->heap();
  const std::int64_t bytes = std::ssize(indices) * element_bytes_;
  const Pool::Block compact = space_->pool(Side::host).take(bytes);
  const Pool::Block listed =
      space_->pool(Side::host).take(static_cast<std::int64_t>(indices.size_bytes()));
  std::memcpy(listed.data(), indices.data(), indices.size_bytes());
  const auto move = [&](Side to) {
    constexpr int word = sizeof(std::uint32_t);
    Kokkos::parallel_for("halobench::vector::move_listed",
                         Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>(
                             heap.space(), 0, bytes / word),
                         MoveListed{reinterpret_cast<const int*>(listed.data()),
                                    static_cast<int>(element_bytes_ / word),
                                    reinterpret_cast<std::uint32_t*>(block(Side::device).data()),
                                    reinterpret_cast<std::uint32_t*>(compact.data()), to});
    heap.space().fence("halobench::vector::move_listed");
    heap.count_copied(bytes + listed.bytes());
  };
  move(Side::host);
  for (std::int64_t at = 0; at < std::ssize(indices); ++at)
    change(indices[at], compact.data() + at * element_bytes_);
  move(Side::device);
}

}  // namespace halobench
