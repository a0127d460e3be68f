"""compare, on results with known times."""

import copy
import json

from support import ROOT, ProgramTest, column, halo


def with_times(result, factors, spread=0.01):
    """The same records, whose times are a millisecond times each factor."""
    result = copy.deepcopy(result)
    for record, factor in zip(result["results"], factors, strict=True):
        median = 1e-3 * factor
        record["seconds_per_call"] |= {
            "median": median,
            "min": median * (1 - 2 * spread),
            "lower_quartile": median * (1 - spread),
            "upper_quartile": median * (1 + spread),
            "spread": spread,
            "sample_count": 1000,
        }
    return result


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
        table = self.compare(old, with_times(old, [0.5, 1, 1.2]), status=1)
        self.assertEqual(column(table, "Verdict"), ["faster", "same", "slower"])
        self.assertEqual(column(table, "New / old"), ["0.50×", "1.00×", "1.20×"])
        table = self.compare(old, with_times(old, [0.5, 1, 1.2]), "--threshold", "50")
        self.assertEqual(column(table, "Verdict"), ["faster", "same", "same"])
        table = self.compare(old, with_times(old, [1.2] * 3, spread=0.3))
        self.assertEqual(column(table, "Verdict"), ["unclear"] * 3)

    def test_a_slower_machine_is_not_taken_for_slower_code(self):
        old = with_times(self.result, [1, 1, 1])
        new = with_times(old, [1.5, 1.5, 1.5])
        gauges = new["results"][0]["gauges"]
        gauges["handover"] = [1.5 * reading for reading in gauges["handover"]]
        table = self.compare(old, new, status=1)
        self.assertEqual(column(table, "Verdict"), ["unclear", "slower", "slower"])
        new["context"]["device"] = "another"
        self.assertEqual(column(self.compare(old, new, status=1), "Verdict"), ["slower"] * 3)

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
        table = self.compare(self.result, new)
        self.assertEqual(column(table, "Variant"), ["sum_old", "sum_gather"])
        self.assertRegex(table, r"compiler: `.*`, then `Other 1`")
        self.assertNotIn("device:", table)
        self.assertRegex(table, r"Only in the old: halo/.*/fill on 1 rank.\n- Only in the new")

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
