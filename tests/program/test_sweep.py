"""Sweeps through mpirun, scaling, sites and dry runs."""

import json
import os
import shlex
import shutil
import signal

from support import BUILD, MPIEXEC, ROOT, column, faulty, halo
from sweep_support import AWKWARD, LauncherChecks, SweepTest, is_alive, wait_until


class Mpirun(LauncherChecks, SweepTest):
    def setUp(self):
        super().setUp()
        self.write("bin/mpirun", f'#!/bin/sh\nexec {shlex.quote(MPIEXEC)} "$@"\n')
        (self.folder / "bin/mpirun").chmod(0o755)
        self.environment = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def test_a_killed_sweep_takes_its_step_along(self):
        sweep, ranks = self.start_hanging_sweep()
        sweep.send_signal(signal.SIGKILL)
        self.assertTrue(wait_until(lambda: not any(map(is_alive, ranks))))

    def test_a_step_that_cannot_start_shows_the_launchers_complaint(self):
        outcome = self.sweep(halo(variants=["fill"]), "--launcher-arg=--no-such", status=1)
        self.assertEqual(column(outcome.stdout, "Per call"), ["failed"])
        self.assertRegex(outcome.stdout, "mpirun exited with status .*no-such")

    def test_copies_that_mpi_does_not_join_are_refused(self):
        outcome = self.run_config(halo(), status=2, environment={"SLURM_STEP_NUM_TASKS": "4"})
        self.assert_refusal(outcome, "4 copies")

    def test_a_wrong_variant_fails_the_sweep_with_its_own_reason(self):
        config = faulty(variants=["wrong_ghost"])
        table = self.sweep(config, "--check", status=1).stdout
        self.assertEqual(self.sweep(config, "--check", status=1).stdout, table)
        self.assertEqual(table.count("**Failed:**"), 1)
        self.assertIn("wrong values: 1", table)

    def test_an_edited_table_is_kept(self):
        config = halo(variants=["fill"])
        self.sweep(config, "--check")
        table = self.sweep(config, "--check", "--ranks", "2").stdout
        self.assertEqual((self.folder / "out/table.md").read_text(), table)
        self.write("out/table.md", table + "My notes")
        self.assertIn("out/table-2.md", self.sweep(config, "--check").stderr)
        self.assertEqual((self.folder / "out/table.md").read_text(), table + "My notes")
        self.assertEqual((self.folder / "out/table-2.md").read_text(), table)

    def test_an_edited_job_script_is_kept(self):
        words = ["sweep", "--config", "perlmutter", "--site", "perlmutter", "--out", "out"]
        script = self.folder / "out/job.sbatch"
        self.call(*words, "--account", "m1")
        self.call(*words, "--account", "m2")
        self.assertIn("m2", script.read_text())
        script.write_text(script.read_text() + "# mine\n")
        self.assert_refusal(self.call(*words, "--account", "m3", status=2), "edited")
        self.assertTrue(script.read_text().endswith("# mine\n"))

    def test_results_of_another_config_or_build_are_refused_and_kept(self):
        self.write("boxes", "(1 0\n((0,0,0) (7,7,7) (0,0,0)))")
        config = halo(variants=["fill"], boxes_file="boxes")
        self.sweep(config, "--check")
        kept = self.result(1)
        for changed, more in [(halo(variants=["fill"]), []), (config, ["--set", "nghost=1"])]:
            outcome = self.sweep(changed, "--check", "--ranks", "2", *more, status=2)
            self.assert_refusal(outcome, "ranks-1.json", "another config")
        self.program = BUILD / "halobench"
        self.assert_refusal(self.sweep(config, "--check", status=2), "another build")
        del self.program
        self.write("boxes", "(1 0\n((0,0,0) (3,7,7) (0,0,0)))")
        self.assert_refusal(self.sweep(config, "--check", status=2), "another config")
        self.assertEqual(self.result(1), kept)

    def test_awkward_words_reach_the_ranks_unchanged(self):
        name = self.write(f"{AWKWARD}.json", halo(variants=["fill"], name="a: b"))
        filters = ["--only", ":", "--skip=-x", "--skip", "[$'\"]"]
        words = ["sweep", "--launcher", "mpirun", "--config", name, "--out", AWKWARD, *filters]
        self.call(*words, environment=self.environment)
        self.assertEqual(self.result(1, AWKWARD)["results"][0]["status"], "ok")

    def test_kokkoss_options_reach_the_steps(self):
        self.sweep(halo(variants=["fill"]), "--check", "--kokkos-num-threads=3")
        self.assertEqual(self.result(1)["context"]["threads"], 3)
        for option in ("--kokkos-num-threads=0", "--kokkos-map-device-id-by=luck", "--kokkos-x"):
            self.assert_refusal(self.call(option, status=2), option.split("=")[0])

    def test_efficiency_follows_from_the_times(self):
        strong, weak = (
            halo(variants=["fill"], scaling=scaling, max_grid_size=4)["benchmarks"][0]
            for scaling in ("strong", "weak")
        )
        config = {"benchmarks": [strong, weak | {"ranks": [1, 2], "n_cell": [8, 8, 1]}]}
        table = self.sweep(config).stdout
        one, two = self.result(1), self.result(2)
        self.assertEqual([r["case"]["n_cell"] for r in two["results"]], [[8, 8, 8], [8, 16, 1]])
        times = [[r["seconds_per_call"]["median"] for r in run["results"]] for run in (one, two)]
        hardware = 2 * two["context"]["threads"] / one["context"]["threads"]
        shares = [
            1,
            times[0][0] / times[1][0] / hardware,
            1,
            2 * times[0][1] / times[1][1] / hardware,
        ]
        self.assertEqual(column(table, "Efficiency"), [f"{share:.0%}" for share in shares])


class BeforeTheQueue(SweepTest):
    launcher = "srun"

    def steps(self, text):
        return [shlex.split(line) for line in text.splitlines() if "--resume" in line]

    def test_a_dry_run_prints_the_commands_and_writes_nothing(self):
        text = self.call(
            *shlex.split("sweep --config perlmutter --site perlmutter --out out --dry-run")
        ).stdout
        self.assertEqual(column(text, "Boxes / rank"), ["8", "16", "16"])
        self.assertEqual(column(text, "Peers / rank")[:2], ["0", "3"])
        for words, ranks, nodes in zip(self.steps(text), (1, 4, 32), (1, 1, 8), strict=True):
            wanted = {f"--ntasks={ranks}", f"--nodes={nodes}", "--gpu-bind=none", "srun"}
            self.assertLessEqual(wanted | {"MPICH_GPU_SUPPORT_ENABLED=1"}, set(words))
        self.assertIn("#SBATCH --nodes=8\n", text)
        self.assertEqual(os.listdir(self.folder), [])

    def test_every_shipped_site_is_listed_and_can_be_copied(self):
        listing = self.call("list").stdout
        for file in (ROOT / "configs/sites").iterdir():
            self.assertIn(file.name, listing)
            shutil.copy(file, self.folder / "mine.json")
            words = ["sweep", "--config", self.write("c.json", halo()), "--ranks", "9", "--dry-run"]
            shipped, copy = (
                self.steps(self.call(*words, "--site", site).stdout)
                for site in (file.stem, "mine.json")
            )
            self.assertEqual(shipped, copy)
            self.assertRegex(" ".join(shipped[0]), " (--ntasks=|-n )9 ")

    def test_a_case_too_big_for_the_sites_gpus_is_refused(self):
        config = halo(n_cell=2048, max_grid_size=256, variants=["fill"])
        for more in (["--dry-run"], []):
            outcome = self.sweep(config, "--ranks", "1,4", "--site", "perlmutter", *more, status=2)
            self.assert_refusal(outcome, "on 1 rank", "Perlmutter", "42.9 GB")
        self.sweep(config, "--ranks", "4", "--site", "perlmutter", "--dry-run")
        self.assertFalse((self.folder / "out").exists())

    def test_weak_scaling_keeps_each_ranks_share_at_thousands_of_ranks(self):
        config = halo(n_cell=64, max_grid_size=16, scaling="weak", variants=["fill"])
        text = self.sweep(config, "--ranks", "1,6,4096", "--dry-run").stdout
        self.assertEqual(column(text, "Boxes / rank"), ["64"] * 3)
        self.assertEqual(column(text, "Stored values"), [str(n * 64 * 20**3) for n in (1, 6, 4096)])

    def test_mistakes_are_named(self):
        box = [{"lo": 0, "hi": 3}]
        for config, more, word in [
            (halo(), ["--ranks", "0"], "--ranks"),
            (halo(), ["--ranks", "1,two"], "--ranks"),
            (halo(ranks=4), ["--ranks", "2"], "no case is meant for 2"),
            (halo(), ["--site", "perlmuter"], 'did you mean "perlmutter"'),
            (halo(), ["--time", "1h"], "--time"),
            (halo(), ["--account", "a\nrm x"], "line break"),
            (halo(boxes=box, scaling="weak"), [], "boxes cannot grow"),
            (halo(n_cell=2**29, scaling="weak"), ["--ranks", "2"], "n_cell on 2 ranks"),
            ({"benchmarks": [{"kind": "binning", "scaling": "strong"}]}, [], "scaling"),
        ]:
            self.assert_refusal(self.sweep(config, *more, status=2), word)
        for site, word in [
            ({"gpu_per_node": 4}, "gpus_per_node"),
            ({"gpus_per_node": 0}, "gpus_per_node"),
            ({"binding": ["-c 7"]}, "long option"),
            ({"scheduler": "pbs"}, "gpus_per_node"),
            ({"scheduler": "pbs", "gpus_per_node": 1, "allocation": ["-l a\nb"]}, "qsub"),
            ({"queues": [{"max_nodes": 2}]}, "queues[0].name"),
            ({"queues": [{"name": "q", "min_minutes": 9, "max_minutes": 5}]}, "max_minutes"),
            ({"environment": {"A B": "1"}}, "variable"),
        ]:
            name = self.write("site.json", json.dumps(site))
            self.assert_refusal(self.sweep(halo(), "--site", name, status=2), "site.json", word)
        self.assert_refusal(self.call("sweep", status=2), "--out")
        self.assert_refusal(self.sweep(halo(), ranks=2, status=2), "its own steps")
        self.assertFalse((self.folder / "out").exists())
