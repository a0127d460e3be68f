#include "test_field.hpp"

#include <cmath>

#include "space.hpp"

namespace halobench::test {
namespace {

template <class T>
using HostArray = Kokkos::View<T*, Kokkos::HostSpace>;

template <class T>
DeviceArray<T> as_values(const DeviceArray<std::byte>& bytes) {
  return DeviceArray<T>(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T));
}

}  // namespace

TestField::TestField(Problem problem)
    : problem_(std::move(problem)),
      field_(problem_.field.precision == Precision::float64 ? make<double>() : make<float>()) {}

template <class T>
AnyField TestField::make() {
  const ExecutionSpace space = test_space();
  const FieldShape shape = problem_.shape();
  if (problem_.memory == Memory::own || problem_.memory == Memory::shared) {
    auto field = problem_.memory == Memory::own
                     ? BasicField<T>(space, shape)
                     : make_shared_field<T>(space, shape, MPI_COMM_WORLD);
    array_ = DeviceArray<std::byte>(reinterpret_cast<std::byte*>(field.values().data()),
                                    field.values().size() * sizeof(T));
    return std::move(field);
  }
  const int ncomp = problem_.field.ncomp;
  std::vector<BasicBorrowedBox<T>> boxes;
  std::int64_t size = 0;
  for (const int box : shape.local_boxes()) {
    const Index3 n = shape.storage(box).points.extent();
    const std::int64_t plane = std::int64_t{n[0] + 1} * (n[1] + 2);
    boxes.push_back({nullptr, n[0] + 1, plane, plane * n[2] + 3});
    size += boxes.back().component_stride * ncomp;
  }
  array_ = allocate_zeros<std::byte>(space, "borrowed", size * sizeof(T));
  std::vector<Kokkos::View<T****, Kokkos::LayoutRight, MemorySpace>> views;
  for (BasicBorrowedBox<T>& box : boxes) {
    size -= box.component_stride * ncomp;
    box.data = as_values<T>(array_).data() + size;
    const Index3 n = shape.storage(shape.local_boxes()[views.size()]).points.extent();
    views.emplace_back(box.data, n[0], n[1], n[2], ncomp);
  }
  return problem_.memory == Memory::views ? BasicField<T>(shape, views)
                                          : BasicField<T>(shape, boxes);
}

template <class T, class Visit>
void TestField::for_each_value(T* copy_of_array, Visit visit) const {
  for (const int box : field_.shape().local_boxes()) {
    const BasicBoxView<T> view(
        copy_of_array + (static_cast<T*>(field_.address()) - as_values<T>(array_).data()),
        field_.shape().storage(box));
    for_each_site(problem_, box, [&](const Site& site) {
      const Index3& point = std::get<1>(site);
      visit(site, view(point[0], point[1], point[2], std::get<2>(site)));
    });
  }
}

void TestField::load(const Input& input) const {
  with_precision(problem_.field.precision, [&]<class T>() {
    const HostArray<T> host("host", as_values<T>(array_).size());
    Kokkos::deep_copy(host, static_cast<T>(std::nan("")));
    for_each_value(host.data(),
                   [&](const Site& site, T& value) { value = static_cast<T>(input(site)); });
    Kokkos::deep_copy(as_values<T>(array_), host);
  });
}

Values TestField::read() const {
  Values values;
  with_precision(problem_.field.precision, [&]<class T>() {
    const HostArray<T> host("host", as_values<T>(array_).size());
    Kokkos::deep_copy(host, as_values<T>(array_));
    for_each_value(host.data(), [&](const Site& site, T value) { values[site] = value; });
  });
  return values;
}

}  // namespace halobench::test
