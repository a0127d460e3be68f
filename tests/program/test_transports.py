"""Transports of the halo, the ghost_layout kind, and planning."""

from support import DIGEST_ROWS, ProgramTest, column, digest_config, halo

TRANSPORTS = ["auto", "staged", "direct", "datatype", "shared", "in_place"]


def lines(**parameters):
    small = {"kind": "ghost_layout", "groups": 3, "calls": 3, "max_seconds": 0.001}
    return {"benchmarks": [small | parameters]}


def ran(records):
    return [record for record in records if record["status"] != "skipped"]


class Transports(ProgramTest):
    def test_every_transport_gives_amrexs_digests(self):
        rows = [row for row in DIGEST_ROWS if not row["name"].startswith("big-")][::4]
        for transport in TRANSPORTS[1:]:
            config = digest_config(rows, transport=transport, variants=["fill_sync", "sum_gather"])
            outcome = self.run_config(config, "--check", ranks=2)
            self.assert_digests(ran(outcome.records), rows)
            if outcome.result["context"]["gpus"] == 0:
                variants = 1 if transport == "datatype" else 2
                self.assertEqual(len(ran(outcome.records)), variants * len(rows))
                self.assertIn(transport, column(outcome.stdout, "Transport"))

    def test_phases_and_messages_are_shown_on_request(self):
        config = halo(
            max_grid_size=[8, 8, 4], nghost=[0, 0, 1], variants=["fill"], transport="staged"
        )
        self.assertNotIn("Unpack", self.run_config(config, ranks=2).stdout)
        outcome = self.run_config(config, "--set", "phases=true", ranks=2)
        for phase in ("Pack", "Send", "Local", "Wait", "Unpack"):
            self.assertRegex(column(outcome.stdout, phase)[0], r"\d [nµm]?s")
        self.assertEqual(column(outcome.stdout, "Messages / rank"), ["1"])
        self.assertEqual(outcome.records[0]["bytes_sent"], 2 * 8 * 8 * 8)

    def test_the_users_word_on_gpu_aware_mpi_is_recorded_or_refused(self):
        name = "HALOBENCH_GPU_AWARE_MPI"
        refusal = self.run_config(halo(), ranks=2, status=2, environment={name: "yes"})
        self.assert_refusal(refusal, name)
        outcome = self.run_config(halo(), "--check", environment={name: "0"})
        self.assertEqual(outcome.result["context"]["gpu_aware_mpi"], "forced off")


class GhostLayout(ProgramTest):
    def test_layouts_agree_and_converge_on_one_to_four_ranks(self):
        for ranks in (1, 2, 3, 4):
            config = lines(axes={"n_total": [96, 192, 1536], "transport": ["auto", "staged"]})
            records = ran(self.run_config(config, "--check", ranks=ranks).records)
            sizes = {(r["case"]["n_total"], r["digest"], r["largest_error"]) for r in records}
            coarse, fine, finest = (error for _, _, error in sorted(sizes))
            self.assertLess(coarse, 1e-10)
            self.assertLess(fine, coarse / 10)  # rounding keeps it from sixth order's 64
            self.assertLess(finest, 1e-8)

    def test_the_table_splits_a_call(self):
        outcome = self.run_config(lines(n=16, variants=["separate", "packed"]), ranks=2)
        self.assertEqual([bool(cell) for cell in column(outcome.stdout, "Unpack")], [False, True])
        for phase in ("Pack", "Exchange", "Solve"):
            self.assertTrue(all(column(outcome.stdout, phase)))
        record = outcome.records[0]
        self.assertEqual(record["useful_bytes"], 48 * 2 * 16 * 3 * record["lines_per_group"])

    def test_a_slow_datatype_path_is_cut_short_and_says_so(self):
        for seconds in (0.000001, 0.02):
            config = lines(calls=10**7, datatype_seconds=seconds, variants=["datatype"])
            outcome = self.run_config(config)
            for record in ran(outcome.records):
                self.assertLess(record["calls"], 10**5)
                self.assertIn("**Cut short:** datatype", outcome.stdout)

    def test_lines_that_ranks_cannot_share_are_refused(self):
        for total in (33, 30):
            self.assert_refusal(self.run_config(lines(n_total=total), ranks=2, status=2), "n_total")


class Planning(ProgramTest):
    def test_a_share_of_4096_ranks_has_its_26_peers(self):
        records = self.call("--config", "planning", "--only", "4096", "--check").records
        shares = [(r["status"], r["boxes"], r["own_boxes"], r["peers"]) for r in records]
        self.assertEqual(shares, [("ok", 262144, 64, 26)] * 2)
