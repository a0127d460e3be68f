"""What happens when a variant misbehaves: see faulty_variants.cpp."""

import json
import signal

from support import BUILD, ProgramTest, faulty, table_rows


def cases_of(*cases):
    cases = [{"name": f"case {at}", "variants": names} for at, names in enumerate(cases)]
    return faulty(cases=cases, nodal=[True, False, False])


class Faults(ProgramTest):
    program = BUILD / "tests/halobench_faulty"

    def test_a_wrong_variant_fails_the_run_and_shows_no_time(self):
        wrong = ["wrong_ghost", "wrong_interior", "forgets_sync", "reorders", "zeroes_later"]
        for ranks in (1, 3):
            outcome = self.run_config(cases_of([*wrong, "honest"]), ranks=ranks, status=1)
            *failures, honest = outcome.records
            self.assertEqual(honest["status"], "ok")
            for record, row in zip(failures, table_rows(outcome.stdout)[1:-1], strict=True):
                self.assertEqual(record["status"], "failed")
                self.assertNotIn("seconds_per_call", record)
                self.assertEqual([cell for cell in row[2:] if cell], ["failed"])
            self.assertIn("wrong values: 1; point (7,7,7) of box 7", failures[0]["reason"])
            self.assertNotEqual(failures[0]["digest"], honest["digest"])

    def test_a_fault_that_one_rank_finds_fails_all(self):
        variants = ["right", "wrong", "wrong_later", "varies"]
        config = {"benchmarks": [{"kind": "lone_fault", "calls": 3, "variants": variants}]}
        right, *failures = self.run_config(config, ranks=3, status=1).records
        self.assertEqual((right["status"], int(right["digest"], 16)), ("ok", 3))
        reasons = ["it is off", "did not stay", "2 different results"]
        for record, words in zip(failures, reasons, strict=True):
            self.assertIn(words, record["reason"])

    def test_a_figure_cannot_replace_a_key_of_the_record(self):
        config = {"benchmarks": [{"kind": "lone_fault", "variants": ["misnames"]}]}
        self.assertIn("a figure is named status", self.run_config(config, status=1).messages[0])

    def test_a_wrong_peer_is_a_finding(self):
        outcome = self.run_config(cases_of(["wrong_peer"]))
        self.assertEqual(outcome.records[0]["status"], "ok")
        self.assertIn("**Finding:** wrong_peer", outcome.stdout)

    def test_a_peer_in_trouble_is_skipped_and_the_run_goes_on(self):
        config = cases_of(["throws_peer", "tired_peer", "honest"], ["honest"])
        records = self.run_config(config, "--set", "calls=20000").records
        self.assertEqual([r["status"] for r in records], ["skipped", "skipped", "ok", "ok"])
        self.assertIn("the device fell off", records[0]["reason"])
        self.assertIn("out of streams", records[1]["reason"])
        records = self.run_config(cases_of(["absent_peer", "honest"]), ranks=3).records
        self.assertEqual([r.get("reason") for r in records], ["it chose another GPU", None])

    def test_a_peer_that_ends_the_job_costs_only_its_own_rows(self):
        config = cases_of(["killed_peer", "honest"], ["honest"])
        self.run_config(config, "--out", "out.json", status=-signal.SIGKILL)
        saved = json.loads((self.folder / "out.json").read_text())["results"]
        self.assertEqual([record["status"] for record in saved], ["skipped", "ok"])
        records = self.run_config(config, "--out", "out.json", "--resume").records
        self.assertEqual((records[:2], records[2]["status"]), (saved, "ok"))

    def assert_first_case_was_kept(self):
        result = json.loads((self.folder / "out.json").read_text())
        self.assertEqual([record["variant"] for record in result["results"]], ["honest"])
        self.assertIn("**Incomplete:**", self.call("report", "out.json").stdout)

    def test_an_error_on_one_rank_ends_all(self):
        config = cases_of(["honest"], ["throws"])
        outcome = self.run_config(config, "--out", "out.json", ranks=3, status=1)
        self.assertEqual(outcome.messages, ["halobench: rank 2: the device fell off"])
        self.assert_first_case_was_kept()

    def test_a_killed_job_keeps_what_it_finished(self):
        self.run_config(
            cases_of(["honest"], ["killed"]), "--out", "out.json", status=-signal.SIGKILL
        )
        self.assert_first_case_was_kept()
