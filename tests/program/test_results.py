"""The figures in a result, and the files that hold them."""

import json
import os
import pty

from support import OUR_VARIANTS, ProgramTest, halo, table_rows


class Results(ProgramTest):
    def test_the_default_run_times_every_variant(self):
        outcome = self.call()
        self.assertEqual((outcome.result["schema"], outcome.result["complete"]), (1, True))
        offered = set()
        for listing in self.call("list").stdout.split("## ")[1:-1]:
            kind = listing.split(":")[0].replace("\\", "")
            rows = table_rows(listing)
            offered |= {(kind, row[0]) for row in rows if row[1] in ("published", "ours")}
        offered -= {("halo", "fill_on_amrex"), ("halo", "sum_on_amrex")}  # only when named
        self.assertLessEqual({("halo", variant) for variant in OUR_VARIANTS}, offered)
        self.assertEqual({(one["kind"], one["variant"]) for one in outcome.records}, offered)
        has_managed = outcome.result["context"]["managed_memory"]["built"]
        for record in outcome.records:
            if "managed" in record["variant"] and not has_managed:
                continue
            seconds = record["seconds_per_call"]
            self.assertGreaterEqual(seconds["sample_count"], 10)
            self.assertTrue(0 < seconds["min"] <= seconds["median"] <= seconds["max"])
        self.assertEqual(len(list((self.folder / "results/runs").iterdir())), 1)

    def test_bandwidth_follows_from_the_ghost_count(self):
        config = halo(n_cell=16, max_grid_size=8, nghost=1, ncomp=2, calls=5, batch=2)
        outcome = self.run_config(config, ranks=2)
        ghosts = 2 * 8 * (10**3 - 8**3)
        targets = 2 * 8 * (8**3 - 6**3)
        useful = {"fill": 16 * ghosts, "sum": 8 * ghosts + 16 * targets}
        copy = outcome.result["context"]["copy_bytes_per_second"]
        for record in outcome.records:
            rate = useful[record["family"]] / record["seconds_per_call"]["median"]
            self.assertAlmostEqual(record["bytes_per_second"] / rate, 1)
            self.assertAlmostEqual(record["share_of_copy"] * copy / rate, 1)
            self.assertEqual((record["calls"], record["seconds_per_call"]["sample_count"]), (5, 3))
            self.assertGreater(record["plan_seconds"], 0)

    def test_check_times_nothing(self):
        outcome = self.run_config(halo(), "--check")
        for record in outcome.records:
            self.assertNotIn("seconds_per_call", record)
            self.assertIn(record["digest"], outcome.stdout)

    def test_sums_that_compound_stay_finite(self):
        """Each call multiplies these values by up to 216; the run fails if they overflow."""
        cases = [{"batch": 1}, {"batch": 1000}, {"calls": 2, "cache": "cold"}]
        config = halo(n_cell=2, nghost=4, dst_nghost=4, nodal=True, calls=1000, cases=cases)
        records = self.run_config(config, "--only", "gather").records
        self.assertEqual([record["status"] for record in records], ["ok"] * 3)

    def test_nothing_is_replaced_without_force(self):
        kept = self.folder / self.write("kept.json", "precious")
        for option in ("--out", "--benchmark-out"):
            self.assert_refusal(self.run_config(halo(), option, "kept.json", status=2), "--force")
        self.run_config(halo(ncomp=0), "--out", "kept.json", "--force", status=2)
        self.assertEqual(kept.read_text(), "precious")
        self.run_config(halo(), "--check", "--out", "kept.json", "--force")
        self.assertEqual(json.loads(kept.read_text())["schema"], 1)
        self.assertEqual(
            {path.name for path in self.folder.iterdir()}, {"config.json", "kept.json"}
        )

    def test_an_input_is_not_replaced_even_with_force(self):
        config = halo(boxes_file=self.write("boxes", "(1 0\n((0,0,0) (7,7,7) (0,0,0)))"))
        (self.folder / "link.json").symlink_to("config.json")
        for option in ("--out", "--benchmark-out", "--trace"):
            for name in ("./config.json", "link.json", "boxes"):
                outcome = self.run_config(config, option, name, "--force", status=2)
                self.assert_refusal(outcome, "an input")

    def test_a_run_that_skips_everything_fails(self):
        config = {"benchmarks": [{"kind": "vectors", "n_tri": 8}]}
        outcome = self.run_config(config, ranks=2, status=1)
        self.assertEqual({record["status"] for record in outcome.records}, {"skipped"})
        self.assertEqual(outcome.messages, ["halobench: every variant was skipped"])

    def test_each_only_must_match_and_none_takes_for_ever(self):
        config = halo(name="a long enough name for backtracking to last")
        for patterns in (["fill", "gatherr"], ["fill", "(.*)*gatherr"], [r"(l)\1"]):
            words = [f"--only={pattern}" for pattern in patterns]
            self.assert_refusal(self.run_config(config, *words, status=2), "--only")

    def test_a_rank_without_a_box_is_named(self):
        table = self.run_config(halo(variants=["fill"]), ranks=3).stdout
        self.assertIn("2 of 3 ranks have no box", table)

    def test_native_json_is_written_once_whatever_the_environment_says(self):
        environment = {"BENCHMARK_OUT": "stray.json", "BENCHMARK_REPETITIONS": "3"}
        environment |= {"BENCHMARK_FILTER": "nothing", "BENCHMARK_ENABLE_RANDOM_INTERLEAVING": "1"}
        arguments = ["--benchmark-out", "new/native.json"]
        outcome = self.run_config(halo(name="a"), *arguments, ranks=2, environment=environment)
        native = json.loads((self.folder / "new/native.json").read_text())["benchmarks"]
        for entry, record in zip(native, outcome.records, strict=True):
            self.assertEqual(entry["name"], f"halo/a/{record['variant']}")
            self.assertAlmostEqual(entry["real_time"], 1e6 * record["seconds_per_call"]["mean"])
        self.assertFalse((self.folder / "stray.json").exists())

    def test_shared_cores_are_flagged_and_placement_recorded(self):
        def one_core():
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

        config = halo(variants=["fill"])
        outcome = self.run_config(config, ranks=2, preexec_fn=one_core)
        self.assertIn("**Do not trust these times:** ranks or threads share cores", outcome.stdout)
        self.assertEqual(len(outcome.result["context"]["placement"]), 2)
        self.assertNotIn("share cores", self.run_config(config).stdout)

    def test_progress_shows_only_on_a_terminal(self):
        self.assertRegex(self.run_config(halo(name="a"), "--check").stderr, r"\ASaved [^\n]*\n\Z")
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        self.run_config(halo(name="a"), "--check", preexec_fn=lambda: os.dup2(terminal, 2))
        self.assertIn("[6/6] halo/a/sum_gather", os.read(reader, 4096).decode())
