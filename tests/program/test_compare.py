"""compare, on results with known times."""

import copy
import json

from support import BUILD, ROOT, ProgramTest, column, faulty, halo, with_times


class Compare(ProgramTest):
    def setUp(self):
        super().setUp()
        config = halo(variants=["fill", "sum_old", "sum_gather"])
        self.result = self.run_config(config, "--out", "base.json").result

    def compare(self, old, new, *more, status=0):
        old, new = self.write("old.json", old), self.write("new.json", new)
        return self.call("compare", old, new, *more, status=status).stdout

    def test_verdicts_and_exit_status(self):
        old = with_times(self.result, [1, 1, 1])
        table = self.compare(old, with_times(old, [0.5, 1, 2]), status=1)
        self.assertEqual(column(table, "Verdict"), ["faster", "unclear", "slower"])
        self.assertEqual(column(table, "New / old"), ["0.50×", "1.00×", "2.00×"])
        table = self.compare(old, with_times(old, [0.5, 1, 1.1]), "--threshold", "50")
        self.assertEqual(column(table, "Verdict"), ["faster", "same", "same"])
        table = self.compare(old, with_times(old, [1.5] * 3, spread=0.3))
        self.assertEqual(column(table, "Verdict"), ["unclear"] * 3)

    def test_a_slower_launch_path_is_not_explained_away(self):
        for run in range(8):
            for side, factor in (("old", 1), ("new", 11)):
                result = with_times(self.result, [factor * (1 + run / 50)] * 3)
                for record in result["results"]:  # as 0.3.0 saved them
                    readings = [factor * 1e-6] * 2
                    record["gauges"] = dict.fromkeys(("arithmetic", "handover", "copy"), readings)
                self.write(f"{side}/{run}.json", result)
        for old, new in (("old", "new"), ("old/0.json", "new/0.json")):
            table = self.call("compare", old, new, status=1).stdout
            self.assertEqual(column(table, "Verdict"), ["slower"] * 3)
            self.assertEqual(column(table, "New / old"), ["11.0×"] * 3)

    def test_a_threshold_must_be_a_percentage(self):
        for threshold in ("nan", "inf", "-1", "ten"):
            words = ["compare", "base.json", "base.json", f"--threshold={threshold}"]
            self.assert_refusal(self.call(*words, status=2), "--threshold")

    def test_the_noise_between_runs_decides_where_there_are_several(self):
        for noise, slowdown, verdict in [(0.3, 1.2, "unclear"), (0.01, 1.2, "slower")]:
            for side, factor in (("old", 1), ("new", slowdown)):
                for run in range(5):
                    factors = [factor * (1 + noise) ** (run - 2)] * 3
                    self.write(f"{side}/{run}.json", with_times(self.result, factors))
            table = self.call("compare", "old", "new", status=int(verdict == "slower")).stdout
            self.assertEqual(column(table, "Verdict"), [verdict] * 3)

    def test_a_changed_digest_fails_only_for_a_reproducible_variant(self):
        mesh = {"benchmarks": [{"kind": "particle_mesh", "n_cell": 8, "particles": 10}]}
        old = self.run_config(mesh, "--check").result
        for record, status in ((0, 0), (1, 1)):
            new = copy.deepcopy(old)
            new["results"][record]["digest"] = "0" * 16
            self.assertEqual(
                "Digest changed" in self.compare(old, new, status=status), bool(status)
            )

    def test_a_variant_that_now_fails_is_a_regression(self):
        new = copy.deepcopy(self.result)
        new["results"][0] |= {"status": "failed", "reason": "it fell"}
        self.assertIn("it fell", self.compare(self.result, new, status=1))
        self.compare(new, self.result)

    def test_contexts_and_unmatched_cases_are_listed(self):
        new = copy.deepcopy(self.result)
        new["context"] |= {"compiler": "Other 1", "kokkos": "9.9"}
        new["results"][0]["case"]["nghost"] = [5, 5, 5]
        new["results"][1]["case"]["calls"] = 99
        del new["results"][2]["case"]["transport"]
        table = self.compare(self.result, new, status=1)
        self.assertEqual(column(table, "Variant"), ["sum_old", "sum_gather", "fill"])
        self.assertEqual(column(table, "Verdict")[2], "missing")
        self.assertRegex(table, r"compiler: `.*`, then `Other 1`")
        self.assertNotIn("device:", table)
        self.assertRegex(table, r"Only in the new: halo/.*/fill on 1 rank")

    def test_what_was_not_compared_does_not_pass(self):
        *first, last = self.result["results"]
        skipped = {key: last[key] for key in ("kind", "variant", "ranks", "case", "case_number")}
        skipped |= {"status": "skipped", "reason": "no room"}
        renamed = last | {"case": last["case"] | {"name": "another"}}
        checked = self.run_config(halo(variants=["fill", "sum_old", "sum_gather"]), "--check")
        for new, words in [
            (self.result | {"complete": False}, "ended before its last case"),
            (self.result | {"results": first}, "no case of that name"),
            (self.result | {"results": [*first, renamed]}, "no case of that name"),
            (self.result | {"results": [*first, skipped]}, "no room"),
            (checked.result, "no time"),
        ]:
            self.assertIn(words, self.compare(self.result, new, status=1))
            self.assertIn(words, self.compare(self.result, new, "--allow-missing"))
        failed_step = self.result | {"step_failure": "it fell", "results": []}
        self.write("steps/ranks-1.json", self.result)
        self.write("steps/ranks-2.json", failed_step)
        outcome = self.call("compare", "base.json", "steps", "--allow-missing", status=1)
        self.assertIn("it fell", outcome.stdout)

    def test_a_boxes_file_counts_by_its_boxes(self):
        def run(name, boxes):
            config = halo(name="a", variants=["fill"], boxes_file=self.write(name, boxes))
            return with_times(self.run_config(config).result, [1])

        old = run("boxes", "(1 0\n((0,0,0) (7,7,7) (0,0,0)))")
        moved = run("elsewhere/list", "(1 0 ((0, 0, 0) (7,7,7) (0,0,0))\r\n)")
        self.assertEqual(column(self.compare(old, moved), "New / old"), ["1.00×"])
        changed = run("boxes", "(1 0\n((0,0,0) (3,7,7) (0,0,0)))")
        self.assertEqual(column(self.compare(old, changed, status=1), "Verdict"), ["missing"])

    def test_a_peer_that_broke_is_a_failure_and_has_no_time(self):
        self.program = BUILD / "tests/halobench_faulty"
        broken = self.run_config(faulty(variants=["wrong_peer"]))
        self.assertEqual(column(broken.stdout, "Per call"), ["wrong"])
        self.assertNotIn("seconds_per_call", broken.records[0])
        sound = self.run_config(faulty(variants=["tired_peer"])).result
        sound["results"][0]["variant"] = "wrong_peer"
        table = self.compare(sound, broken.result, "--allow-missing", status=1)
        self.assertIn("The peer is now wrong", table)
        self.assertEqual(column(self.compare(broken.result, broken.result), "New"), [""])

    def test_unusable_input_is_named(self):
        text = json.dumps(self.result)
        for content, word in [
            (text[:-9], "parse error"),
            ([1], "not a result file"),
            (self.result | {"schema": 2}, "newer"),
            (self.result | {"results": [{"status": "ok"}]}, "damaged"),
            (with_times(self.result, [1, 0, -1]), "damaged"),
            ((ROOT / "results/published/mi250x.json").read_text(), "no case"),
        ]:
            outcome = self.call("compare", "base.json", self.write("odd.json", content), status=2)
            self.assert_refusal(outcome, "odd.json", word)
