import json
import shlex

from support import ROOT, ProgramTest, column, halo, table_rows

PUBLISHED = ROOT / "results/published"
LABELS = ["FillBoundary", "old SumBndry", "new SumBndry", "deterministic"]
PERLMUTTER = [
    ("1", "256^3", ["0.0835", "0.8567", "0.2300", "0.4440"]),
    ("4", "512^3", ["0.3760", "2.1269", "0.6480", "1.0067"]),
    ("32", "1024^3", ["0.9380", "2.1102", "1.1455", "1.3571"]),
]
MI250X = [
    ["4095^2 slab", "FillBoundary", "old sum", "atomic sum", "deterministic sum"],
    ["Time", "0.05021", "4.976", "0.1478", "1.354"],
]


class Tables(ProgramTest):
    def test_the_published_tables_print_as_published(self):
        expected = [["Function", "# GPU", "n_cell", "Time"]]
        for gpus, size, times in PERLMUTTER:
            expected.append([LABELS[0], gpus, size, times[0]])
            expected += [[label, "", "", time] for label, time in zip(LABELS, times, strict=True)][
                1:
            ]
        printed = self.call("report", PUBLISHED / "perlmutter.json").stdout
        self.assertEqual(table_rows(printed), expected)
        self.assertIn("not measured by halobench", printed)
        self.assertEqual(table_rows(self.call("report", PUBLISHED / "mi250x.json").stdout), MI250X)

    def test_perlmutter_keeps_the_published_shape_and_owns_up_to_changes(self):
        outcome = self.call("--config", "perlmutter", "--set", "calls=2", "--skip", "amrex")
        table = outcome.stdout
        headers = table_rows(table)[0]
        self.assertEqual(headers[:4], ["Function", "# GPU", "n_cell", "Time"])
        self.assertEqual(headers[4:], ["Code", "Per call", "Speed-up", "Published per call"])
        self.assertEqual(column(table, "Code")[2], "halobench sum_atomic")
        self.assertRegex(table, r"halobench's own implementations.* new SumBndry \(`sum_atomic`\)")
        self.assertEqual(column(table, "Function"), [*LABELS, "gather (ours)"])
        gpus = outcome.result["context"]["gpus"]
        self.assertEqual(column(table, "# GPU")[0], "1" if gpus else "1 CPU rank")
        for shown, record in zip(column(table, "Time"), outcome.records, strict=True):
            self.assertAlmostEqual(float(shown), record["total_seconds"], places=3)
        self.assertEqual(
            column(table, "Published per call"), ["83.5 µs", "857 µs", "230 µs", "444 µs", ""]
        )
        self.assertIn("**Calls were changed** from the published 1000 to 2", table)
        self.assertEqual([entry["ranks"] for entry in outcome.result["not_run"]], [4, 32])
        self.assertRegex(table, r"Not run: .* needs 32 ranks: `\w+ -n 32 .* --set calls=2`")

        # The same records, as if of each published row, must meet that row's figures.
        for ranks, size, times in PERLMUTTER:
            for record in outcome.records:
                record |= {"calls": 1000, "ranks": int(ranks)}
                record["case"]["n_cell"] = [int(size[:-2])] * 3
            table = self.call("report", self.write("row.json", outcome.result)).stdout
            self.assertEqual(column(table, "Published time"), [*times, ""])

    def test_another_case_gets_no_published_figure(self):
        table = self.call("--config", "perlmutter", "--set", "n_cell=8").stdout
        self.assertNotIn("Published time", table)
        self.assertIn("Set: `n_cell=8`", table)

    def test_mi250x_has_a_column_for_each_variant(self):
        outcome = self.call("--config", "mi250x", "--set", "calls=1", "--skip", "amrex")
        for record in outcome.records:
            record["calls"] = 2000
        header, *rows = table_rows(self.call("report", self.write("r.json", outcome.result)).stdout)
        self.assertEqual(header[1:6], [*MI250X[0][1:], "gather sum (ours)"])
        self.assertEqual(rows[0][0], "Time")
        self.assertIn(["Published time", *MI250X[1][1:], ""], rows)

    def test_columns_can_be_chosen(self):
        def headers(*more):
            return table_rows(self.call("report", stored, *more).stdout)[0]

        stored = ROOT / "tests/data/perlmutter-0.3.json"
        self.assertEqual(len(headers()), 8)
        self.assertLess({*headers(), "Of copy", "Plan"}, set(headers("--columns", "all")))
        self.assertEqual(headers("--columns", "gb/s,per-call")[4:], ["GB/s", "Per call"])
        self.assert_refusal(self.call("report", stored, "--columns=Sped-up", status=2), "Speed-up")
        self.assert_refusal(self.run_config(halo(), "--columns=Sped-up", status=2), "Speed-up")
        table = self.run_config(halo(), "--columns", "Spread").stdout
        self.assertEqual(table_rows(table)[0], ["Case", "Variant", "Spread"])

    def test_report_repeats_the_run_and_merges_rank_counts(self):
        config = halo(
            variants=["fill"], cases=[{"name": "a", "ranks": 1}, {"name": "b", "ranks": 2}]
        )
        self.run_config(config, "--out", "sweep/first.json", ranks=2)
        alone = self.run_config(config, "--out", "sweep/second.json").stdout
        self.assertEqual(self.call("report", "sweep/second.json").stdout, alone)
        merged = self.call("report", "sweep").stdout
        self.assertEqual(column(merged, "Case"), ["a", "b"])
        self.assertEqual(len(set(column(merged, "Devices"))), 2)
        self.assertNotIn("Not run", merged)

    def test_noise_and_debug_builds_are_flagged(self):
        table = self.run_config(halo(variants=["fill"], calls=5, batch=5)).stdout
        self.assertEqual(column(table, "Spread"), ["1 sample"])
        result = self.run_config(halo(variants=["fill"], calls=5)).result
        is_debug = result["context"]["build_type"] == "Debug"
        self.assertEqual("this is a debug build" in result["context"]["warnings"], is_debug)
        record = result["results"][0]
        self.assertEqual(record["noisy"], record["seconds_per_call"]["spread"] > 0.05)
        record["noisy"] = True
        table = self.call("report", self.write("r.json", result)).stdout
        self.assertIn("noisy", column(table, "Spread")[0])

    def test_users_text_stays_text(self):
        name = "it's $(mine) `x`.json"
        cases = [{"name": "a|b\n<b>*c*"}, {"ranks": 2}]
        outcome = self.call("--config", self.write(name, halo(variants=["fill"], cases=cases)))
        self.assertEqual(column(outcome.stdout, "Case"), [r"a\|b \<b\>\*c\*"])
        self.assertEqual(shlex.split(outcome.result["not_run"][0]["command"])[-1], name)

    def test_unreadable_results_are_named(self):
        text = (PUBLISHED / "perlmutter.json").read_text()
        for content, word in [
            (text[:-50], "parse error"),
            (halo(), "not a result file"),
            (json.loads(text) | {"schema": 2}, "newer"),
            (json.loads(text) | {"results": [{}]}, "damaged"),
        ]:
            outcome = self.call("report", self.write("odd.json", content), status=2)
            self.assert_refusal(outcome, "odd.json", word)

    def test_every_stored_result_opens(self):
        paths = [path for path in ROOT.glob("results/*/*.json") if path.parent.name != "runs"]
        self.assertGreater(len(paths), 2)
        for path in paths:
            self.assertGreater(len(table_rows(self.call("report", path).stdout)), 1, path)
