import unittest

from support import DIGEST_ROWS, FIELD_ROWS, HAS_AMREX, ProgramTest, digest_config, halo, table_rows

PEERS = ["amrex_fill", "amrex_sum"]


@unittest.skipUnless(HAS_AMREX, "this build has no AMReX; scripts/add-amrex installs it")
class Amrex(ProgramTest):
    def test_gives_the_same_digests_but_for_a_known_finding(self):
        if "AMReX 26.10" not in self.call("--version").stdout:
            self.skipTest("other releases of AMReX have other findings")
        rows = [row for row in DIGEST_ROWS if not row["name"].startswith("big-")] + FIELD_ROWS
        outcome = self.run_config(digest_config(rows, variants=PEERS), "--check")
        findings = [record for record in outcome.records if "finding" in record]
        self.assertEqual(
            [(record["case"]["name"], record["variant"]) for record in findings],
            [(row["name"], "amrex_fill") for row in rows if row.get("amrex_fill_differs")],
        )
        self.assertIn("**Finding:** amrex_fill", outcome.stdout)
        self.assert_digests([record for record in outcome.records if record not in findings], rows)

    def test_the_drop_in_and_the_peer_give_the_digests_on_any_rank_count(self):
        """With an AMReX that has no MPI, several ranks run only our own fill."""
        rows = [row for row in DIGEST_ROWS if not row["name"].startswith("big-")] + FIELD_ROWS
        config = digest_config(
            rows, variants=["fill", "fill_on_amrex", "sum_on_amrex", "amrex_sum"]
        )
        for ranks in (1, 3):
            records = self.run_config(config, "--check", ranks=ranks).records
            ran = [
                one for one in records if ranks == 1 or "without MPI" not in one.get("reason", "")
            ]
            # An older AMReX sums some rows wrongly itself.
            sound = [one for one in ran if one["variant"] != "amrex_sum" or "finding" not in one]
            self.assertGreater(len(sound), 0.9 * len(ran))
            self.assert_digests(sound, rows)

    def test_is_timed_beside_ours(self):
        outcome = self.run_config(halo(variants=["sum_gather", "amrex_sum"]))
        gather, peer = (record["seconds_per_call"]["median"] for record in outcome.records)
        self.assertEqual(outcome.records[0]["speed_up_over_peer"]["ratio"], peer / gather)
        self.assertIn("Over peer", table_rows(outcome.stdout)[0])
        self.assertIn("The peer is AMReX", outcome.stdout)

    def test_each_fill_is_set_against_the_same_job(self):
        variants = ["fill", "fill_sync", "amrex_fill", "amrex_fill_sync"]
        records = self.run_config(halo(variants=variants, nodal=True, max_grid_size=4)).records
        peers = [record["speed_up_over_peer"]["over"] for record in records[:2]]
        self.assertEqual(peers, variants[2:])
        self.assertEqual(records[1]["digest"], records[3]["digest"])

    def test_its_version_is_part_of_the_build(self):
        peer = self.run_config(halo(variants=["fill"]), "--check").result["context"]["peer"]
        self.assertRegex(peer, r"^AMReX \d")
        self.assertIn(peer, self.call("--version").stdout)

    def test_its_deterministic_sum_is_skipped_on_a_cpu(self):
        outcome = self.run_config(halo(variants=["amrex_sum_deterministic", "fill"]))
        if outcome.result["context"]["gpus"] > 0:
            self.skipTest("this is a GPU build")
        self.assertEqual(outcome.records[0]["status"], "skipped")
        self.assertRegex(outcome.stdout, "AMReX (ignores its|has no) deterministic")
