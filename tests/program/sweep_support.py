"""What a sweep must do through any launcher. Its faults are in faulty_variants.cpp."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

from support import BUILD, DIGEST_ROWS, ProgramTest, column, digest_config, faulty, table_rows

AWKWARD = """a b 'c' "d" $HOME `e` %j \\ #f; *"""


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.05)
    return value


def is_alive(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def hanging_config():
    """Steps of 1, 2 and 3 ranks. The second finishes a case, then hangs while ./hang exists."""
    cases = [
        {"name": "first", "ranks": 1},
        {"name": "before", "ranks": 2},
        {"name": "stuck", "ranks": 2, "variants": ["hangs"]},
        {"name": "last", "ranks": 3},
    ]
    return faulty(variants=["honest"], cases=cases)


class SweepTest(ProgramTest):
    program = BUILD / "tests/halobench_faulty"
    launcher = "mpirun"
    environment = {}

    def arguments(self, config, *more):
        name = self.write("config.json", config)
        return ["sweep", "--launcher", self.launcher, "--config", name, "--out", "out", *more]

    def sweep(self, config, *more, **options):
        return self.call(*self.arguments(config, *more), environment=self.environment, **options)

    def result(self, ranks, folder="out"):
        return json.loads((self.folder / folder / f"ranks-{ranks}.json").read_text())

    def start_hanging_sweep(self, *more):
        """The sweep's process, and those of its two hanging ranks."""
        self.write("hang", "")
        sweep = subprocess.Popen(
            [self.program, *self.arguments(hanging_config(), *more)],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.enterContext(sweep)
        self.addCleanup(sweep.terminate)
        wait_until(lambda: len(list(self.folder.glob("hanging-*"))) == 2)
        return sweep, [int(file.name.split("-")[1]) for file in self.folder.glob("hanging-*")]

    def finish(self, sweep, failed_cases):
        table = sweep.communicate(timeout=120)[0]
        self.assertEqual(sweep.returncode, 1, table)
        self.assertEqual(column(table, "Case"), ["first", "before", "stuck", "last"])
        self.assertEqual([row[0] for row in table_rows(table) if "failed" in row], failed_cases)
        self.assertEqual(self.call("report", "out").stdout, table)
        return table


class LauncherChecks:
    def test_steps_merge_into_one_table_with_the_right_digests(self):
        rows = DIGEST_ROWS[:2]
        config = digest_config(rows, variants=["fill", "sum_gather"])
        table = self.sweep(config, "--ranks", "4,1", "--check").stdout
        self.assertEqual(column(table, "Devices")[::2], ["1 CPU rank", "4 CPU ranks"] * 2)
        self.assertEqual((self.folder / "out/table.md").read_text(), table)
        for ranks in (1, 4):
            result = self.result(ranks)
            self.assertEqual(
                (len(result["results"]), len(result["context"]["placement"])), (4, ranks)
            )
            self.assert_digests(result["results"], rows)
            self.assertIn("Saved", (self.folder / f"out/ranks-{ranks}.log").read_text())

    def test_a_killed_step_is_marked_and_only_what_is_missing_runs_again(self):
        sweep, ranks = self.start_hanging_sweep()
        os.kill(ranks[0], signal.SIGKILL)
        table = self.finish(sweep, ["stuck"])
        self.assertRegex(table, r"\*\*Failed:\*\* the step of 2 ranks: .*(Killed|CANCELLED)")
        before = [self.result(ranks)["results"][0] for ranks in (1, 2, 3)]

        (self.folder / "hang").unlink()
        again = self.sweep(hanging_config())
        self.assertEqual(again.stderr.count("Running"), 1)
        self.assertNotIn("ailed", again.stdout)
        self.assertEqual(column(again.stdout, "Case"), ["first", "before", "stuck", "last"])
        self.assertEqual([self.result(ranks)["results"][0] for ranks in (1, 2, 3)], before)
        self.assertEqual(self.result(2)["resumed_from"][0]["finished_cases"], [1])
        done = self.sweep(hanging_config())
        self.assertEqual((done.stdout, done.stderr), (again.stdout, "Wrote out/table.md\n"))

    def test_a_step_that_hangs_is_stopped_and_the_others_go_on(self):
        sweep, ranks = self.start_hanging_sweep("--step-timeout", "8", "--check")
        table = sweep.communicate(timeout=120)[0]
        self.assertEqual(sweep.returncode, 1)
        self.assertEqual(column(table, "Status"), ["ok", "ok", "failed", "ok"])
        self.assertIn("timed out after 8 s", table)
        self.assertFalse(any(map(is_alive, ranks)))

    def test_an_interruption_keeps_what_was_finished_and_leaves_no_process(self):
        for interruption in (signal.SIGINT, signal.SIGTERM):
            for file in self.folder.glob("hanging-*"):
                file.unlink()
            sweep, ranks = self.start_hanging_sweep()
            self.assert_refusal(self.sweep(hanging_config(), status=2), "another run")
            sweep.send_signal(interruption)
            self.assertIn("cancelled", self.finish(sweep, ["stuck", "last"]))
            self.assertFalse(any(map(is_alive, ranks)))
