#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "../kernels/space.hpp"
#include "halobench/deposit/physics.hpp"
#include "halobench/deposit/slice.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::test {

struct Particle {
  double x;
  double y;
  double weight;
  std::array<double, 3> attributes{0.1, -0.2, 1};
};

/// Three moments, which fill no vector evenly: the weight, and the weight times two attributes.
struct UsersPhysics : PlainPhysics<3, 3> {
  [[nodiscard]] KOKKOS_FUNCTION static Moments<3> moments(double weight, const Doubles<3>& u) {
    return {{weight, weight * u[0], weight * u[1]}};
  }
};

struct Scene {
  Slice slice;
  std::vector<Particle> particles;
  std::vector<double> fields{};  ///< plane after plane
  double initial_output = 0;
};

struct Deposited {
  std::vector<double> outputs;  ///< plane after plane
  std::vector<double> weights;  ///< as the call left them
  DepositCounts counts;
};

inline std::vector<double> download(const DeviceArray<double>& array) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
  return {host.data(), host.data() + host.size()};
}

/// Every array is its own exact allocation, so that a sanitizer sees any step outside one.
template <class Physics, class Method>
Deposited deposit_with(Method& method, const Scene& scene) {
  const ExecutionSpace space = test_space();
  std::array<DeviceArray<double>, 6> arrays;
  for (int array = 0; array < 6; ++array) {
    std::vector<double> values;
    values.reserve(scene.particles.size());
    for (const auto& [x, y, weight, u] : scene.particles) {
      values.push_back(std::array{x, y, weight, u[0], u[1], u[2]}[array]);
    }
    arrays[array] = upload(space, "particles", values);
  }
  const std::int64_t plane = scene.slice.plane_size();
  std::array<DeviceArray<double>, Physics::output_count> outputs;
  const auto fields = upload(space, "fields", scene.fields);
  Planes<Physics> planes;
  for (int o = 0; o < Physics::output_count; ++o) {
    outputs[o] = upload(space, "output", std::vector<double>(plane, scene.initial_output));
    planes.outputs[o] = outputs[o].data();
  }
  for (int f = 0; f < Physics::field_count; ++f) planes.fields[f] = fields.data() + f * plane;

  Deposited result;
  result.counts = method.run(space,
                             {std::ssize(scene.particles),
                              arrays[0].data(),
                              arrays[1].data(),
                              arrays[2].data(),
                              {arrays[3].data(), arrays[4].data(), arrays[5].data()}},
                             planes);
  result.weights = download(arrays[2]);
  for (const auto& output : outputs) {
    const auto values = download(output);
    result.outputs.insert(result.outputs.end(), values.begin(), values.end());
  }
  return result;
}

template <class Method, class Physics, class... Options>
Deposited deposit(const Scene& scene, Options... options) {
  Method method(test_space(), scene.slice, Physics{}, options...);
  return deposit_with<Physics>(method, scene);
}

}  // namespace halobench::test
