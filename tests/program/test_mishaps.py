"""Trouble from outside costs no earlier result, and input past a limit little memory."""

import json
import os
import resource
import signal
import subprocess

from support import BUILD, MPIEXEC, ROOT, ProgramTest, column, faulty, halo, table_rows
from sweep_support import is_alive, wait_until


class Mishaps(ProgramTest):
    program = BUILD / "tests/halobench_faulty"

    def start_second_case(self, *launcher, options=("--check", "--force")):
        """The job and its ranks, held in their second case until ./hang is removed."""
        for file in self.folder.glob("hanging-*"):
            file.unlink()
        self.write("hang", "")
        cases = [{"name": "saved", "variants": ["honest"]}, {"name": "held", "variants": ["hangs"]}]
        name = self.write("config.json", faulty(cases=cases))
        job = subprocess.Popen(
            [*launcher, self.program, "--config", name, "--out", "out/r.json", *options],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            restore_signals=False,  # writes then fail with an error, as on a full disk
        )
        self.enterContext(job)
        self.addCleanup(job.terminate)
        wait_until(lambda: len(list(self.folder.glob("hanging-*"))) == (2 if launcher else 1))
        return job, [int(file.name.split("-")[1]) for file in self.folder.glob("hanging-*")]

    def assert_kept(self, job, ranks, cases):
        self.assertNotEqual(job.wait(timeout=60), 0)
        wait_until(lambda: not any(map(is_alive, ranks)))
        self.assertEqual(set(os.listdir(self.folder / "out")) - {".r.json.lock"}, {"r.json"})
        self.assertEqual(column(self.call("report", "out").stdout, "Case"), cases)

    def test_no_room_on_the_disk(self):
        job, ranks = self.start_second_case()
        resource.prlimit(job.pid, resource.RLIMIT_FSIZE, (100, 100))
        (self.folder / "hang").unlink()
        self.assert_kept(job, ranks, ["saved"])
        self.assertIn("cannot save out/r.json", job.stderr.read())
        self.assertEqual(column(job.stdout.read(), "Case"), ["saved", "held"])

    def test_one_run_at_a_time_resumes_with_its_side_files(self):
        options = ["--resume", "--benchmark-out", "native.json", "--trace", "trace.json"]
        again = ["--config", "config.json", "--out", "out/r.json", *options]
        job, _ = self.start_second_case(options=options)
        self.assert_refusal(self.call(*again, status=2), "another run")
        job.kill()
        job.wait()
        (self.folder / "hang").unlink()
        self.assertEqual(len(self.call(*again).records), 2)
        native = json.loads((self.folder / "native.json").read_text())["benchmarks"]
        self.assertEqual([row["name"] for row in native], ["halo/saved/honest", "halo/held/hangs"])
        self.assertIn("halo/held/hangs", (self.folder / "trace.json").read_text())

    def test_a_closed_pipe(self):
        job, ranks = self.start_second_case()
        job.stdout.close()
        (self.folder / "hang").unlink()
        self.assert_kept(job, ranks, ["saved", "held"])

    def test_sigterm_and_a_killed_rank(self):
        job, ranks = self.start_second_case()
        job.terminate()
        self.assert_kept(job, ranks, ["saved"])
        job, ranks = self.start_second_case(MPIEXEC, "-n", "2")
        os.kill(ranks[1], signal.SIGKILL)
        self.assert_kept(job, ranks, ["saved"])


class Limits(ProgramTest):
    def test_refusals_fit_in_300_megabytes(self):
        def cap_memory():
            if "sanitize" not in (BUILD / "CMakeCache.txt").read_text():
                resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))

        many = list(range(1, 101))
        with open(self.folder / "huge.json", "wb") as file:
            file.truncate(1 << 40)
        for config, word in [
            ("huge.json", "64 MiB"),
            (self.write("deep.json", "[" * 10**7), "32 deep"),
            (self.write("long.json", "[" + "0," * 3 * 10**7 + "0]"), "values"),
            (
                self.write("cases.json", halo(axes={"nghost": many, "ncomp": many, "batch": many})),
                "10000 cases",
            ),
            (self.write("boxes.json", halo(n_cell=4096, max_grid_size=1)), "2097152 boxes"),
            (self.write("ghosts.json", halo(nghost=1025)), "0 to 1024"),
            (self.write("overlaps.json", halo(nghost=200, max_grid_size=1)), "overlap"),
        ]:
            outcome = self.call("--config", config, "--dry-run", status=2, preexec_fn=cap_memory)
            self.assert_refusal(outcome, word)

    def test_under_ulimit_a_case_runs_or_is_refused(self):
        if "sanitize" in (BUILD / "CMakeCache.txt").read_text():
            self.skipTest("a sanitizer reserves terabytes")
        config = halo(n_cell=200, max_grid_size=64, variants=["fill", "amrex_fill"], calls=1)
        self.write("config.json", config)
        runs, refused = 1400, 400  # MiB; the search ends at the least that is accepted
        while runs - refused > 16:
            limit = (runs + refused) // 2
            words = [self.program, "--config", "config.json", "--kokkos-num-threads=8"]
            done = subprocess.run(
                ["prlimit", f"--as={limit << 20}", *words],
                cwd=self.folder,
                env=os.environ | {"OMP_WAIT_POLICY": "passive"},
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertIn(done.returncode, (0, 2), f"{limit} MiB: {done.stderr}")
            runs, refused = (runs, limit) if done.returncode else (limit, refused)
        self.assertTrue(400 < refused < runs < 1400)


class StoredResults(ProgramTest):
    def test_a_file_of_schema_1_opens_whole(self):
        path = ROOT / "tests/data/schema_1.json"
        records = json.loads(path.read_text())["results"]
        table = self.call("report", path, "--columns", "all").stdout
        self.assertIn(["Per call", "69.1 µs"], [row[:2] for row in table_rows(table)])
        rows = self.call("report", path, "--format", "csv").stdout.splitlines()[1:]
        for row, record in zip(rows, records, strict=True):
            self.assertIn(record.get("digest", "skipped"), row)
        self.assertNotIn("Only in", self.call("compare", path, path).stdout)
