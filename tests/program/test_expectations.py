"""Digests and targets in configs, and the shipped configs that hold them."""

import json

from support import DIGEST_ROWS, ProgramTest, column, digest_config, halo, table_rows


def targets_table(markdown):
    return table_rows(markdown.split("### Targets")[1])[1:]


class SelfTest(ProgramTest):
    def test_it_covers_every_variant_and_pins_the_reproducible_ones(self):
        outcome = self.call("--config", "selftest.json")
        self.assertTrue(outcome.result["context"]["check_only"])
        kinds = json.loads(self.call("schema").stdout)["properties"]["benchmarks"]["items"]["anyOf"]
        every = {
            (kind["properties"]["kind"]["const"], variant)
            for kind in kinds
            for variant in kind["properties"]["variants"]["items"]["enum"]
        }
        self.assertEqual({(r["kind"], r["variant"]) for r in outcome.records}, every)
        pinned = {(r["kind"], r["variant"]) for r in outcome.records if "expected_digest" in r}
        self.assertEqual(
            {variant for _, variant in every - pinned},
            {"global", "shared", "adaptive", "atomic", "ticket", "racy"},
        )
        self.assertRegex(outcome.stdout, r"(\d+) of \1 checks passed.\*\* (\d+) of \2 digests")

    def test_it_passes_on_several_ranks_with_every_transport(self):
        records = self.call("--config", "selftest.json", ranks=3).records
        self.assertEqual(
            {r["transport"] for r in records if "transport" in r},
            {"staged", "direct", "datatype", "shared", "in_place"},
        )


class Digests(ProgramTest):
    row = DIGEST_ROWS[0]

    def config(self, digests):
        return digest_config([self.row], variants=["fill", "sum_gather"], digests=digests)

    def test_another_digest_fails_the_run_and_shows_no_time(self):
        config = self.config({"fill": self.row["fill"].upper(), "sum": self.row["fill"]})
        outcome = self.run_config(config, "--set", "calls=3", status=1)
        self.assertEqual([record["status"] for record in outcome.records], ["ok", "failed"])
        self.assertIn(f"its digest is {self.row['sum']}", outcome.records[1]["reason"])
        self.assertEqual(column(outcome.stdout, "Per call")[1], "failed")
        self.assertIn("1 of 2 checks passed.** 1 of 2 digests", outcome.stdout)

    def test_they_hold_until_the_problem_is_changed(self):
        config = self.config({"sum": self.row["fill"]})
        for change, status in [("nghost=1", 0), ("nghost=2", 1), ("transport=staged", 1)]:
            self.run_config(config, "--check", "--set", change, status=status)


class Targets(ProgramTest):
    def report(self, targets, targets_for="", **context):
        """The table for a run whose times are replaced by known ones, in microseconds."""
        times = {"fill": 10, "sum_old": 80, "sum_atomic": 40, "sum_gather": 20}
        config = halo(variants=[*times, "amrex_sum_deterministic"], targets=targets)
        result = self.run_config(config | {"targets_for": targets_for}).result
        result["context"] |= {"empty_launch_seconds": 7e-6, "warnings": []} | context
        for record in result["results"][:-1]:
            record["seconds_per_call"]["median"] = times[record["variant"]] * 1e-6
            record |= {"share_of_copy": 0.8, "local_seconds": 9e-6}
        return self.call("report", self.write("known.json", result)).stdout

    def test_each_form_of_target_gets_its_limit_and_verdict(self):
        best = ["sum_old", "sum_atomic"]
        expected = [
            ({"microseconds": 11}, "11.0 µs", "met"),
            ({"microseconds": 9}, "9.00 µs", "missed"),
            ({"of": "empty_launch", "microseconds": 2}, "9.00 µs", "missed"),
            ({"of": best, "times": 0.3}, "12.0 µs", "met"),
            ({"of": best, "times": 0.2}, "8.00 µs", "missed"),
            ({"of": "copy", "times": 1.2}, "9.60 µs", "missed"),
            ({"of": "copy", "times": 1.2, "phase": "local"}, "9.60 µs", "met"),
            ({"of": ["sum_old", "amrex_sum_deterministic"]}, "", "not measured"),
        ]
        text = self.report([{"variant": "fill"} | target for target, *_ in expected])
        self.assertEqual(
            [(row[4], row[6]) for row in targets_table(text)], [row[1:] for row in expected]
        )
        self.assertIn("Of 8 targets: 3 met, 4 missed, 1 not measured.", text)

    def test_no_verdict_is_given_on_another_device_or_a_spoiled_run(self):
        targets = [{"variant": "fill", "microseconds": 11}]
        for context, verdict in [
            ({"device": "NVIDIA H100 80GB HBM3"}, "met"),
            ({"device": "NVIDIA A100"}, "not judged"),
            ({"device": "NVIDIA H100", "warnings": ["ranks share a GPU"]}, "not judged"),
        ]:
            text = self.report(targets, "H100", **context)
            self.assertEqual(targets_table(text)[0][5:], ["10.0 µs", verdict])

    def test_a_shipped_target_is_timed_but_not_judged_on_a_cpu(self):
        text = self.call(
            "--config", "gpu-targets", "--only", "n_tri=512/", "--set", "calls=3"
        ).stdout
        self.assertEqual(targets_table(text)[0][2:4], ["pooled", "0.5 × mirrored"])
        self.assertIn("Not judged: the targets are for H100", text)

    def test_mistakes_are_named(self):
        for keys, word in [
            ({"digests": {"gather": "0" * 16}}, "digests.gather"),
            ({"digests": {"sum": 1234567890123456}}, "in quotes"),
            ({"targets": [{"microseconds": 1}]}, "targets[0].variant"),
            ({"targets": [{"variant": "fil", "microseconds": 1}]}, 'did you mean "fill"'),
            ({"targets": [{"variant": "fill"}]}, "allows no time"),
            ({"targets": [{"variant": "fill", "times": 2, "microseconds": 1}]}, "targets[0].of"),
            ({"targets": [{"variant": "fill", "of": "launch"}]}, "targets[0].of"),
            ({"gpu_rows_per_thread": 3}, "power of two"),
        ]:
            self.assert_refusal(self.run_config(halo(**keys), status=2), word)
