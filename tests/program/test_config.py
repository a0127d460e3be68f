"""What a config may say, and the ways people write it."""

from support import OUR_VARIANTS, ProgramTest, halo, table_rows

TWO_BOXES = [{"lo": [0, 0, 0], "hi": [3, 7, 7]}, {"lo": [4, 0, 0], "hi": [7, 3, 7]}]
BOX_ARRAY = "(2 0\n((0,0,0) (3,7,7) (0,0,0))\n((4,0,0) (7,3,7) (0,0,0))\n)\n"


class Config(ProgramTest):
    def cases(self, config, *arguments):
        outcome = self.run_config(config, "--check", "--only", "/fill$", *arguments)
        return [record["case"] for record in outcome.records]

    def digests(self, config, *arguments):
        outcome = self.run_config(config, "--check", *arguments)
        return [record["digest"] for record in outcome.records]

    def test_as_saved_on_windows_and_typed_by_hand(self):
        typed = (
            '\ufeff// a comment\r\n{"benchmarks": [ /* another */\r\n'
            '{"kind": "halo", "n_cell": 8.0, "calls": 1e3,\r\n'
            '"periodic": [1, 0, true], "padding": 0}]}\r\n'
        )
        clean = {"kind": "halo", "n_cell": [8, 8, 8], "calls": 1000, "padding": False}
        clean["periodic"] = [True, False, True]
        self.assertEqual(self.cases(typed), self.cases({"benchmarks": [clean]}))

    def test_every_parameter_has_a_default(self):
        records = self.run_config({"benchmarks": [{"kind": "halo"}]}, "--check").records
        self.assertEqual([record["variant"] for record in records], OUR_VARIANTS)
        self.assertEqual(records[0]["case"]["dst_nghost"], [0, 0, 0])

    def test_cases_inherit_and_axes_multiply(self):
        axes = {"nghost": [1, [2, 0, 1]], "ncomp": [1, 2]}
        cases = self.cases(halo(axes=axes, cases=[{"name": "a"}, {"name": "b", "ncomp": 3}]))
        self.assertEqual(
            [case["name"] for case in cases],
            [f"a nghost={g} ncomp={c}" for g in ("1", "2x0x1") for c in (1, 2)]
            + ["b nghost=1", "b nghost=2x0x1"],
        )
        self.assertEqual([case["ncomp"] for case in cases], [1, 2, 1, 2, 3, 3])
        self.assertEqual({tuple(case["n_cell"]) for case in cases}, {(8, 8, 8)})

    def test_set_overrides_cases_and_axes(self):
        config = halo(axes={"nghost": [1, 2]}, cases=[{"ncomp": 2}, {"boxes": TWO_BOXES}])
        changes = ["nghost=3,0,1", "ncomp=4", "max_grid_size=2", "cache=cold"]
        split, listed = self.cases(config, *(f"--set={change}" for change in changes))
        for case in (split, listed):
            self.assertEqual((case["nghost"], case["ncomp"], case["cache"]), ([3, 0, 1], 4, "cold"))
        self.assertEqual(split["max_grid_size"], [2, 2, 2])
        self.assertEqual(listed["boxes"], TWO_BOXES)
        self.assertNotIn("max_grid_size", listed)

    def test_only_and_skip_see_kind_case_and_variant(self):
        config = halo(cases=[{"name": "a"}, {"name": "b"}])
        filters = ["--only", "^halo/b/sum", "--only", "a/fill$", "--skip", "old|det"]
        records = self.call("run", "--config", self.write("c.json", config), *filters).records
        self.assertEqual(
            [(record["case"]["name"], record["variant"]) for record in records],
            [("a", "fill"), ("b", "sum_atomic"), ("b", "sum_gather")],
        )

    def test_each_kind_takes_the_variants_that_it_knows(self):
        table = self.call("--dry-run", "--set", "variants=fill,adaptive").stdout
        rows = {(row[0], row[-1]) for row in table_rows(table)[1:]}
        expected = {("halo", "fill"), ("deposit", "adaptive"), ("yee_current", "adaptive")}
        self.assertEqual(rows, expected)
        self.assert_refusal(
            self.run_config(halo(), "--set", "variants=adaptive", status=2), "adaptive"
        )

    def test_box_files_in_every_form_equal_the_list(self):
        expected = self.digests(halo(boxes=TWO_BOXES))
        printed = (
            "(BoxArray maxbox(2)\n       m_ref->m_hash_sig(0)\n"
            "       ((0,0,0) (3,7,7) (0,0,0)) ((4,0,0) (7,3,7) (0,0,0)) )\n"
        )
        windows = "\ufeff" + BOX_ARRAY.replace("\n", "\r\n").replace(",", ", ")
        for text in (BOX_ARRAY, printed, windows):
            self.write("my boxes.txt", text)
            self.assertEqual(self.digests(halo(boxes_file="my boxes.txt")), expected)
        self.assertEqual(self.digests(halo(), "--set", "boxes_file=my boxes.txt"), expected)

    def test_a_nodal_two_dimensional_box_file(self):
        self.write("boxes", "(1 0 ((0,0) (4,7) (1,0)))")
        shared = {"n_cell": [8, 8, 1], "nodal": [True, False, False]}
        listed = halo(boxes=[{"lo": [0, 0, 0], "hi": [3, 7, 0]}], **shared)
        self.assertEqual(self.digests(halo(boxes_file="boxes", **shared)), self.digests(listed))

    def test_a_box_file_is_found_beside_its_config(self):
        self.write("deep/boxes", BOX_ARRAY)
        config = self.write("deep/config.json", halo(boxes_file="boxes"))
        self.assertEqual(
            self.call("--config", config, "--check", ranks=2).records[0]["status"], "ok"
        )

    def test_a_scalar_spreads_over_the_directions_of_its_case(self):
        config = halo(variants=["fill"], nghost=1, axes={"n_cell": [[8], [8, 8], 8]})
        del config["benchmarks"][0]["n_cell"]
        cases = [record["case"] for record in self.run_config(config, "--check").records]
        self.assertEqual([case["nghost"] for case in cases], [[1], [1, 1], [1, 1, 1]])
        self.assertEqual(
            [case["name"].split()[0] for case in cases], ["n_cell=[8]", "n_cell=8x8", "n_cell=8"]
        )

    def test_a_file_outranks_the_shipped_config_of_its_name(self):
        self.write("quick.json", halo() | {"title": "Mine"})
        self.assertIn("## Mine", self.call("--config", "quick.json", "--dry-run").stdout)
        self.assertIn("## A quick tour", self.call("--config", "quick", "--dry-run").stdout)

    def test_dry_run_counts_without_allocating(self):
        """AMReX-Codes/amrex#3453 lost cells past 2^31."""
        cases = [
            {"n_cell": 1291, "max_grid_size": 1291, "nghost": 0},
            {"n_cell": [8192, 4096, 4096], "max_grid_size": 4096, "nghost": [1, 0, 0], "ranks": 2},
        ]
        header, *rows = table_rows(self.run_config(halo(cases=cases), "--dry-run").stdout)
        single, pair = (dict(zip(header, row, strict=True)) for row in rows)
        self.assertEqual(single["Stored values"], str(1291**3))
        self.assertEqual(
            [pair[key] for key in ("Boxes / rank", "Peers / rank", "Sent / rank")],
            ["1", "1", "268 MB"],
        )
        self.assertFalse((self.folder / "results").exists())

    def test_list_names_what_there_is_and_shipped_configs_are_valid(self):
        names = {row[0] for row in table_rows(self.call("list").stdout)}
        configs = {"perlmutter.json", "mi250x.json", "small-boxes.json", "quick.json"}
        configs |= {"selftest.json", "gpu-targets.json", "gpu-tuning.json", "warpx-step.json"}
        self.assertLessEqual({*OUR_VARIANTS, "amrex_sum", "dst_nghost", "calls", *configs}, names)
        for config in configs:
            self.assertIn("sum_gather", self.call("--config", config, "--dry-run").stdout)
