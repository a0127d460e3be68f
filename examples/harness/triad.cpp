// A kind of benchmark in one file: STREAM's triad, as one kernel and as two.
#include <Kokkos_Core.hpp>
#include <halobench/harness.hpp>

namespace {

using namespace halobench::bench;
using Array = Kokkos::View<double*>;

void load(const Array& b, const Array& c) {
  Kokkos::parallel_for(
      "triad::load", b.size(), KOKKOS_LAMBDA(int i) {
        b(i) = i;
        c(i) = i % 7;
      });
}

void one_kernel(const Array& a, const Array& b, const Array& c) {
  Kokkos::parallel_for("triad::fused", a.size(), KOKKOS_LAMBDA(int i) { a(i) = b(i) + 3 * c(i); });
}

void two_kernels(const Array& a, const Array& b, const Array& c) {
  Kokkos::parallel_for("triad::scale", a.size(), KOKKOS_LAMBDA(int i) { a(i) = 3 * c(i); });
  Kokkos::parallel_for("triad::add", a.size(), KOKKOS_LAMBDA(int i) { a(i) += b(i); });
}

Trial set_up(Workload& workload, const Variant& variant, const Ranks& /*ranks*/) {
  const int n = workload.get<int>("n");
  const Array a("a", n);
  const Array b("b", n);
  const Array c("c", n);
  load(b, c);
  const auto triad = variant.name == "fused" ? one_kernel : two_kernels;
  const auto call = [=] { triad(a, b, c); };
  const auto check = [=] {
    Kokkos::deep_copy(a, -1);
    call();
    const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), a);
    Kokkos::fence();
    Verdict verdict{.useful_bytes = 24.0 * n};
    for (int i = 0; i < n; ++i) {
      verdict.digest += digest_term({i, 0, 0}, found(i));
      if (found(i) != i + 3 * (i % 7)) verdict.fault = "a(" + std::to_string(i) + ") is wrong";
    }
    return verdict;
  };
  return {.work = {call}, .check = check};
}

const bool is_registered = register_suite(
    {.kind = "triad",
     .help = "a = b + 3 c",
     .parameters =
         {Parameter{"n", Type::integer, 1'000'000, "Values on each rank", 1, 1e9}.naming()},
     .variants = {{"split", "A kernel for each operation"}, {"fused", "One kernel"}},
     .set_up = set_up,
     .least_bytes = [](Workload& one) { return 24 * one.get<double>("n") * one.ranks; }});

}  // namespace
