"""What the shipped sites need: their queues' limits, PBS, and Cray's GPU transport library."""

import json
import os
import shlex
import shutil
import subprocess

from support import BUILD, MPIEXEC, ROOT, ProgramTest, column, halo


class SiteTest(ProgramTest):
    def sweep(self, site, ranks, *more, **options):
        config = self.write("config.json", halo(variants=["fill"], ranks=ranks))
        return self.call(
            "sweep", "--config", config, "--site", site, "--out", "out", *more, **options
        )

    def script(self, site, ranks, *more):
        self.sweep(site, ranks, *more)
        return next((self.folder / "out").glob("job.*")).read_text().splitlines()


class Queues(SiteTest):
    def test_the_default_time_keeps_within_the_queues_limits(self):
        for site, more, minutes in [
            ("perlmutter", [], 47),
            ("perlmutter", ["-q", "debug"], 30),
            ("perlmutter", ["-q", "preempt"], 120),
            ("perlmutter", ["-q", "unheard_of"], 47),
            ("frontier", ["--step-timeout", "9000"], 120),
            ("frontier", ["--step-timeout", "9000", "-p", "extended"], 452),
        ]:
            self.assertIn(f"#SBATCH --time={minutes}", self.script(site, [1, 4, 32], *more))
        larger = self.script("frontier", 800, "--step-timeout", "90000")
        self.assertIn("#SBATCH --time=360", larger)

    def test_a_job_that_the_queue_cannot_take_is_refused(self):
        for time in ("31", "30:01", "0:30:01", "1-0", "0-0:31", "UNLIMITED", "0"):
            outcome = self.sweep("perlmutter", 4, "-q", "debug", "-t", time, status=2)
            self.assert_refusal(outcome, "debug", "30 minutes")
        self.assert_refusal(self.sweep("perlmutter", 33, "-q", "debug", status=2), "9 nodes")
        self.assertFalse((self.folder / "out").exists())
        for time in ("30", "29:59", "0:30:00", "0-0:30"):
            self.sweep("perlmutter", 4, "-q", "debug", "-t", time)

    def test_the_users_options_replace_the_sites(self):
        lines = self.script("perlmutter", 4, "-C", "gpu&hbm80g", "--reservation", "class")
        self.assertEqual(
            [line for line in lines if "--constraint" in line or "--reservation" in line],
            ["#SBATCH --constraint=gpu&hbm80g", "#SBATCH --reservation=class"],
        )


class Pbs(SiteTest):
    def test_auroras_script_follows_the_sites_guide(self):
        self.assertEqual(
            self.script("aurora", [1, 4, 32], "-A", "ours")[:9],
            [
                "#!/bin/bash -l",
                "#PBS -N halobench",
                "#PBS -l select=3",
                "#PBS -l walltime=00:47:00",
                "#PBS -l place=scatter",
                "#PBS -l filesystems=home:flare",
                "#PBS -k doe",
                "#PBS -q debug-scaling",
                "#PBS -A ours",
            ],
        )
        self.assertLessEqual(
            {"#PBS -q debug", "#PBS -l walltime=00:05:00"},
            set(self.script("aurora", 12, "--step-timeout", "1")),
        )

    def test_what_pbs_cannot_take_is_refused(self):
        for more, word in [
            (["-A", "a b"], "cannot take this name"),
            (["-C", "gpu"], "--constraint"),
            (["-q", "debug", "-p", "prod"], "give one"),
            (["-q", "prod"], "1 node"),
            (["-q", "other", "-t", "UNLIMITED"], "needs a limit"),
            (["--launcher", "srun"], "PBS"),
        ]:
            self.assert_refusal(self.sweep("aurora", 1, *more, status=2), word)

    def test_a_submitted_job_runs_its_steps_through_the_wrapper(self):
        stand_ins = {
            "qsub": 'PBS_JOBID=1 sh "$1"',
            "mpiexec": f'echo "$@" >>launches; n=$3; shift 6; {shlex.quote(MPIEXEC)} -n $n "$@"',
            "gpu_tile_compact.sh": 'ZE_AFFINITY_MASK=0.1 exec "$@"',
        }
        for name, line in stand_ins.items():
            (self.folder / self.write(f"bin/{name}", f"#!/bin/sh\n{line}\n")).chmod(0o755)
        path = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        self.sweep("aurora", [1, 2], "--check", "--submit", environment=path)
        self.assertEqual(column((self.folder / "out/table.md").read_text(), "Status"), ["ok"] * 2)
        self.assertIn("-n 2 -ppn 2 --cpu-bind=list:1-8:", (self.folder / "launches").read_text())
        context = json.loads((self.folder / "out/ranks-2.json").read_text())["context"]
        self.assertEqual(context["placement"][1]["visible_gpus"], "ZE_AFFINITY_MASK=0.1")
        self.assertEqual(context["environment"]["MPIR_CVAR_ENABLE_GPU"], "1")


class Cray(SiteTest):
    pretend = BUILD / "tests/libpretend_cray.so"

    def preloading(self, library):
        return {
            "LD_PRELOAD": str(library),
            "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0",
        }

    def test_a_sweep_whose_steps_would_abort_is_refused_before_the_queue(self):
        cray = self.preloading(self.pretend)
        for more in (["--dry-run"], ["--submit"], []):
            outcome = self.sweep("perlmutter", 4, *more, environment=cray, status=2)
            self.assert_refusal(outcome, "MPICH_GPU_SUPPORT_ENABLED", "libmpi_gtl")
        self.assertFalse((self.folder / "out").exists())
        self.sweep("perlmutter", 4, environment=cray | {"MPICH_GPU_SUPPORT_ENABLED": "0"})
        linked = shutil.copy(self.pretend, self.folder / "libmpi_gtl_cuda.so")
        self.sweep("perlmutter", 4, environment=self.preloading(linked))

    def test_the_build_links_the_transport_for_its_gpu(self):
        """In a copy of Cray's folders, with a linker that drops what is not called."""
        prefix = self.folder / "mpich/8.1/ofi/gnu/12.3"
        self.write(prefix / "include/mpi.h", "#define CRAY_MPICH_VERSION 8.1\n")
        (self.folder / "mpich/8.1/gtl/lib").mkdir(parents=True)
        for name in ("cuda", "hsa", "ze"):
            shutil.copy(self.pretend, self.folder / f"mpich/8.1/gtl/lib/libmpi_gtl_{name}.so")
        self.write("main.cpp", "int main() {}\n")
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 4.4)
            project(user CXX)
            set(MPI_CXX_INCLUDE_DIRS {prefix}/include)
            add_library(MPI::MPI_CXX INTERFACE IMPORTED)
            target_include_directories(MPI::MPI_CXX INTERFACE {prefix}/include)
            include("{ROOT}/cmake/CrayGpuTransport.cmake")
            foreach(device CUDA HIP SYCL OPENMP)
              add_executable(${{device}} main.cpp)
              target_link_options(${{device}} PRIVATE -Wl,--as-needed)
              halobench_link_cray_gpu_transport(${{device}} "SERIAL;${{device}}")
              unset(HALOBENCH_GTL_LIBRARY CACHE)
            endforeach()""",
        )

        def output(*words):
            return subprocess.run(
                words, cwd=self.folder, capture_output=True, text=True, check=True
            ).stdout

        output("cmake", "-B", "build")
        output("cmake", "--build", "build")
        for device, name in [("CUDA", "cuda"), ("HIP", "hsa"), ("SYCL", "ze")]:
            self.assertIn(f"gtl/lib/libmpi_gtl_{name}.so", output("ldd", f"build/{device}"))
        self.assertNotIn("gtl", output("ldd", "build/OPENMP"))
