"""Speed-ups and crossovers are shown only where the noise allows."""

import json
import os
import subprocess
import sys

from support import BUILD, ROOT, ProgramTest, column, faulty, halo, with_times


class SpeedUps(ProgramTest):
    def test_a_speed_up_is_the_ratio_of_the_times_within_its_interval(self):
        variants = ["fill", "fill_sync", "sum_old", "sum_gather"]
        *others, slow, fast = self.run_config(halo(variants=variants, calls=40)).records
        self.assertFalse(any("speed_up" in record for record in [*others, slow]))
        found = fast["speed_up"]
        ratio = slow["seconds_per_call"]["median"] / fast["seconds_per_call"]["median"]
        self.assertEqual((found["over"], found["ratio"]), ("sum_old", ratio))
        self.assertTrue(0 < found["low"] <= ratio <= found["high"])

    def test_the_variants_of_a_case_take_turns(self):
        self.program = BUILD / "tests/halobench_faulty"
        self.run_config(faulty(variants=["logs_a", "logs_b"], calls=16))
        self.assertEqual((self.folder / "set-ups").read_text(), "abba" * 4)

    def test_a_wide_interval_shows_no_figure(self):
        result = self.run_config(halo(variants=["sum_old", "sum_gather"])).result
        result = with_times(result, [2, 1])
        for low, high, shown in [
            (1.9, 2.1, "2.00× (1.90 to 2.10)"),
            (1.1, 4, "unresolved"),
            (0.9, 2.1, "unresolved"),
        ]:
            interval = {"over": "sum_old", "ratio": 2, "low": low, "high": high}
            result["results"][1]["speed_up"] = interval
            self.assertEqual(column(self.report(result), "Speed-up"), ["", shown])
        without_interval = with_times(result, [67, 1], spread=0.45)
        without_interval["results"][0]["seconds_per_call"]["spread"] = 1.08
        self.assertEqual(column(self.report(without_interval), "Speed-up"), ["", "unresolved"])

    def test_a_busy_machine_is_named_at_the_top(self):
        def one_core():
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

        if not os.path.exists("/proc/self/schedstat"):
            self.skipTest("this kernel does not count waits for a core")
        for _ in range(2):
            rival = subprocess.Popen([sys.executable, "-c", "while 1: pass"], preexec_fn=one_core)
            self.enterContext(rival)
            self.addCleanup(rival.kill)
        config = halo(n_cell=64, max_grid_size=16, variants=["sum_old", "sum_gather"], calls=400)
        table = self.run_config(config, "--kokkos-num-threads=1", preexec_fn=one_core).stdout
        self.assertRegex(table, r"\A## .*\n\n\*\*Do not trust these times:\*\* .*busy")
        self.assertEqual(column(table, "Speed-up"), ["", "unresolved"])
        self.assertNotIn("empty launch", table)

    def test_a_crossover_needs_a_clear_difference(self):
        result = json.loads((ROOT / "results/epyc-2-cores/manifold.json").read_text())
        result["results"] = [
            record for record in result["results"] if record["variant"] in ("mirrored", "pinned")
        ]
        for ratios, words in [
            ([1.01, 0.99] * 4, "unresolved"),
            ([2] * 4 + [0.5] * 4, "slower, then faster from n"),
            ([2] * 3 + [1.01, 0.99] + [0.5] * 3, "slower, then faster from somewhere between"),
        ]:
            factors = [factor for ratio in ratios for factor in (1, ratio)]
            table = self.report(with_times(result, factors, spread=0.001))
            self.assertIn("Crossover of pinned against mirrored: " + words, table)

    def test_of_copy_is_against_a_copy_of_the_same_size(self):
        result = self.run_config(halo(variants=["fill"])).result
        self.assertGreater(result["results"][0]["copy_seconds"], 0)
        result["results"][0] |= {"copy_seconds": 4e-4, "share_of_copy": 6}
        self.assertEqual(column(self.report(with_times(result, [1])), "Of copy"), ["40%"])

    def test_a_long_table_opens_with_its_conclusion(self):
        config = halo(variants=["sum_old", "sum_gather"], axes={"ncomp": [1, 2, 3, 4, 5]})
        result = with_times(self.run_config(config).result, [2, 1, 3, 1, 4, 1, 5, 1, 0.5, 1])
        opening = self.report(result).split("|")[0].replace("\\", "")
        self.assertIn("sum_gather is 0.50 to 5.00 times as fast as sum_old.", opening)
