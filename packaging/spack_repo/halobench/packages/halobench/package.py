from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Halobench(CMakePackage):  # type: ignore[misc]
    """Benchmarks ghost-cell exchange, particle deposition and managed memory on GPUs.

    The back end is Kokkos's, as in: halobench ^kokkos+cuda+wrapper cuda_arch=80
    """

    git = Path(__file__).resolve().parents[5].as_uri()  # the checkout that holds this recipe

    license("BSD-3-Clause")
    version("main", branch="main")

    variant("amrex", default=False, description="Run AMReX beside halobench's kernels")
    variant("managed", default=True, description="Allow allocations of managed memory")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@4.4:", type="build")
    depends_on("kokkos@4.5: cxxstd=20 ~cmake_lang")
    conflicts("^kokkos+alloc_async", msg="it breaks MPI's copies between GPUs")
    conflicts("%gcc@:15", when="^kokkos~cuda~rocm~sycl", msg="a CPU build needs GCC 16")
    depends_on("rocprim", when="^kokkos+rocm")
    depends_on("mpi")
    depends_on("benchmark@1.7:")
    depends_on("nlohmann-json@3.11:")
    depends_on("fmt@9:")
    depends_on("cli11@2.1:")
    depends_on("amrex@25.10: dimensions=3", when="+amrex")
    # AMReX is compared only on the device that Kokkos uses.
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"amrex+cuda cuda_arch={arch}", when=f"+amrex ^kokkos+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(
            f"amrex+rocm amdgpu_target={arch}", when=f"+amrex ^kokkos+rocm amdgpu_target={arch}"
        )
    depends_on("amrex+sycl", when="+amrex ^kokkos+sycl")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define("HALOBENCH_TESTS", False),
            self.define_from_variant("HALOBENCH_AMREX", "amrex"),
            self.define_from_variant("HALOBENCH_MANAGED_MEMORY", "managed"),
        ]
        if self.spec.satisfies("^kokkos+rocm"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
            arguments.append(self.define("CMAKE_CXX_FLAGS", "-munsafe-fp-atomics"))
        if self.spec.satisfies("^[virtuals=mpi] cray-mpich"):
            # Where the build finds Cray's GPU transport library.
            version_folder = Path(self.spec["mpi"].prefix).parents[2]
            arguments.append(self.define("CMAKE_LIBRARY_PATH", str(version_folder / "gtl/lib")))
        if self.spec.satisfies("+amrex"):
            arguments.append(self.define("AMReX_ROOT", self.spec["amrex"].prefix))
        return arguments
