"""The installed program and package, and projects of their own that use the library."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from support import BUILD, CACHE, HAS_AMREX, ROOT, ProgramTest, column

INHERITED = ["CMAKE_TOOLCHAIN_FILE", "CMAKE_CXX_COMPILER", "CMAKE_CXX_FLAGS", "MPI_CXX_COMPILER"]


class Install(ProgramTest):
    def tool(self, *words, cwd=None):
        done = subprocess.run(
            words, cwd=cwd or self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def install(self):
        self.tool("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "moved")

    def assert_stands_alone(self, prefix):
        self.program = prefix / "bin/halobench"
        self.assertNotIn(f"{ROOT}/", self.tool("readelf", "--dynamic", self.program))
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(f"{ROOT}/", file.read_text())
        self.assertRegex(self.call("--version").stdout, r"^halobench \d+\.\d+\.\d+ ")
        tool = {"KOKKOS_TOOLS_LIBS": str(next(prefix.rglob("libhalobench_profiler.so")))}
        words = ["--config", "perlmutter", "--set", "n_cell=8", "--only", "gather", "--check"]
        outcome = self.call(*words, environment=tool)
        self.assertEqual(outcome.records[0]["status"], "ok")
        self.assertIn("halobench::halo::gather", outcome.stdout)
        table = self.call("report", prefix / "share/halobench/published/perlmutter.json").stdout
        self.assertEqual(column(table, "Time")[0], "0.0835")
        self.assertTrue(os.access(prefix / "bin/halobench-plot", os.X_OK))

    def build(self, project, *options):
        shutil.copytree(ROOT / project, self.folder / "project")
        inherited = [f"-D{name}={CACHE[name]}" for name in INHERITED if name in CACHE]
        self.tool("cmake", "-S", "project", "-B", "built", *inherited, *options)
        self.tool("cmake", "--build", "built", "--parallel", "2")

    def assert_examples_work(self, *options):
        self.build("examples", *options)
        self.program = self.folder / "built/sum_own_arrays"
        for ranks in (1, 3):
            self.assertEqual(self.call(ranks=ranks).stdout, "corner 8, edge 4, face 2, inside 1\n")
        self.program = self.folder / "built/deposit_own_physics"
        self.assertEqual(self.call().stdout, "charge -2000, flux -500, rejected 0\n")

    def test_an_installation_can_be_moved_and_built_on(self):
        prefix = self.install()
        self.assert_stands_alone(prefix)
        self.assert_examples_work(f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_a_project_can_add_a_kind_and_a_halo_variant(self):
        prefix = self.install()
        self.build("examples/harness", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.program = self.folder / "built/my_halobench"
        work = ["--config", "project/mine.json", "--set", "calls=5", "--set", "n=1000"]
        outcome = self.call(*work, "--out", "run.json")
        fill, by_pairs, split, fused = outcome.records
        self.assertEqual(
            (by_pairs["variant"], by_pairs["digest"]), ("fill_by_pairs", fill["digest"])
        )
        self.assertEqual((fused["kind"], fused["digest"]), ("triad", split["digest"]))
        self.assertIn("Speed-up compares with fill or split.", outcome.stdout)
        table = self.call("sweep", *work, "--launcher=mpirun", "--ranks=1,2", "--out=sweep").stdout
        self.assertIn("Skipped fill_by_pairs: it sends no messages.", table)
        self.assertEqual(table.count("fused"), 2)

        # A program that lacks both reads their results all the same.
        self.program = prefix / "bin/halobench"
        self.assertEqual(self.call("report", "run.json").stdout, outcome.stdout)
        self.write("changed.json", outcome.result | {"results": [fused | {"digest": "0" * 16}]})
        table = self.call("compare", "run.json", "changed.json", status=1).stdout
        self.assertEqual(column(table, "Verdict"), ["digest changed", *["missing"] * 3])

    def test_an_amrex_code_can_use_the_drop_in(self):
        if not HAS_AMREX:
            self.skipTest("this build has no AMReX")
        amrex = Path(CACHE["AMReX_DIR"]).parents[2]
        found = [f"-D{name}={CACHE[name]}" for name in ["vir-simd_DIR"] if name in CACHE]
        self.build("examples/amrex", f"-DCMAKE_PREFIX_PATH={self.install()};{amrex}", *found)
        self.program = self.folder / "built/yee"
        output = self.call("n_cell=12", "max_grid_size=6", "steps=4").stdout
        self.assertRegex(output, r"Largest \|Bx\| [0-9.]*[1-9]\d*, largest difference 0\n")
        self.assertRegex(output, r"Exchanges: AMReX \S+ ms, halobench \S+ ms")

    def test_a_package_unpacks_into_the_same(self):
        self.tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "packed")
        with tarfile.open(next((self.folder / "packed").glob("*.tar.gz"))) as package:
            package.extractall(self.folder / "unpacked")
        self.assert_stands_alone(next((self.folder / "unpacked").iterdir()))

    def test_a_project_can_fetch_the_library_with_git(self):
        source = self.folder / "source"
        for part in ("cmake", "kernels"):
            shutil.copytree(ROOT / part, source / part)
        shutil.copy(ROOT / "CMakeLists.txt", source)
        self.tool("git", "init", "--initial-branch=main", cwd=source)
        self.tool("git", "add", ".", cwd=source)
        self.tool(
            "git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=source
        )
        self.assert_examples_work(
            f"-DHALOBENCH_GIT={source.as_uri()}", f"-DKokkos_DIR={CACHE['Kokkos_DIR']}"
        )

    def test_no_source_that_a_gpu_compiler_sees_includes_json(self):
        """Those targets do not link it, so they would not find a copy that CMake downloads."""
        if CACHE["CMAKE_GENERATOR"] != "Ninja":
            self.skipTest("only Ninja lists what each source included")
        entries = self.tool("ninja", "-C", BUILD, "-t", "deps").split("\n\n")
        device = [text for text in entries if re.match(r"\S+_(device|harness)\.dir", text)]
        self.assertGreater(len(device), 10)
        self.assertEqual([text.split(":")[0] for text in device if "nlohmann" in text], [])

    def test_the_package_matches_only_its_minor_version(self):
        prefix = self.install()
        major, minor = map(int, CACHE["CMAKE_PROJECT_VERSION"].split(".")[:2])
        for wanted, answer in [(minor, "TRUE"), (minor - 1, "FALSE")]:
            script = f"""set(PACKAGE_FIND_VERSION {major}.{wanted})
                set(PACKAGE_FIND_VERSION_MAJOR {major})
                set(PACKAGE_FIND_VERSION_MINOR {wanted})
                include("{next(prefix.rglob("halobenchConfigVersion.cmake"))}")
                message(STATUS ${{PACKAGE_VERSION_COMPATIBLE}})"""
            self.assertIn(answer, self.tool("cmake", "-P", self.write("ask.cmake", script)))
