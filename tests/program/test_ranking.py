from support import HAS_AMREX, ProgramTest, halo, table_rows, with_times

SIZES = ["--axis", "max_grid_size=2,4,8,16"]


def names(records):
    return [(record["case"]["name"], record["variant"]) for record in records]


def first_table(markdown):
    return table_rows(markdown[markdown.index("| Place") :].split("\n\n")[0])


class Axes(ProgramTest):
    def test_lists_may_be_written_as_amrex_users_do(self):
        for words in (
            ["n_cell=8 8 16"],
            ["n_cell=(8, 8,16)"],
            ["n_cell=8x8x16"],
            ["n_cell=8", "8", "16"],
        ):
            outcome = self.run_config(halo(variants=["fill"]), "--set", *words, "--check")
            self.assertEqual(outcome.records[0]["case"]["n_cell"], [8, 8, 16], words)

    def test_the_own_setting_comes_first_and_duplicates_do_not_run(self):
        config = halo(variants=["fill"], name="mine", max_grid_size=4)
        axes = ["--axis", "max_grid_size=(2,2,8),4x4x4", "--axis", "transport=staged", "--check"]
        found = {
            ranks: [name for name, _ in names(self.run_config(config, *axes, ranks=ranks).records)]
            for ranks in (1, 2)
        }
        every = [
            f"mine max_grid_size={size} transport={transport}"
            for size in ("4", "2x2x8")
            for transport in ("auto", "staged")
        ]
        self.assertEqual(found, {1: every[::2], 2: every})

    def test_mistakes_name_the_axis(self):
        for axis, *words in [
            ("nghost", "--axis", "KEY=V1,V2"),
            ("nghost=1,-1", "--axis nghost", "from 0"),
            ("nghots=1,2", "--axis nghots", 'did you mean "nghost"'),
            ("variants=fill,sum_old", "--set variants"),
            ("amrex.verbose=1\nFILE=x", "--axis amrex.verbose"),
        ]:
            outcome = self.run_config(halo(), "--axis", axis, "--dry-run", status=2)
            self.assert_refusal(outcome, *words)

    def test_amrexs_parameters_reach_it_alone(self):
        if not HAS_AMREX:
            self.skipTest("this build has no AMReX")
        config = halo(variants=["fill", "amrex_fill"], name="mine")
        outcome = self.run_config(config, "--axis", "fabarray.comm_tile_size=64x2x2")
        default, tiled = (f"mine fabarray.comm_tile_size={size}" for size in ("default", "64x2x2"))
        expected = [(default, "fill"), (default, "amrex_fill"), (tiled, "amrex_fill")]
        self.assertEqual(names(outcome.records), expected)
        self.assertEqual([record["status"] for record in outcome.records], ["ok"] * 3)
        self.assertIn("**Best for amrex_fill on mine:**", outcome.stdout)

        outcome = self.run_config(config, "--set", "fabarray.comm_tile_sise=4", "--check")
        self.assertIn("does not read fabarray.comm_tile_sise", outcome.records[1]["reason"])
        lasting = halo(variants=["amrex_fill"], cases=[{"amrex.regtest_reduction": 1}, {}])
        records = self.run_config(lasting, "--check").records
        self.assertEqual(records[0]["status"], "ok")
        self.assertIn("may keep amrex.regtest_reduction", records[1]["reason"])


class Ranking(ProgramTest):
    def test_it_names_the_winner_its_ties_and_its_gain(self):
        result = self.run_config(
            halo(variants=["fill"], name="a|b", max_grid_size=1), *SIZES
        ).result
        text = self.report(with_times(result, [3, 1.02, 1, 2, 0.5]))
        self.assertIn(
            "**Best for fill on a\\|b:** `max_grid_size=4`, at 1.00 ms. That is 3.00× as fast "
            "as your own setting, `max_grid_size=1`. Tied with the best: `max_grid_size=2`.",
            text,
        )
        # Boxes of 16 are those of 8 again.
        self.assertEqual(
            [(row[1], row[-1]) for row in first_table(text)[1:]],
            [("4", "best"), ("2", "ties"), ("8", ""), ("1", "yours")],
        )
        self.assertIn("no gain is settled", self.report(with_times(result, [1.2, 1, 2, 2, 2], 0.1)))
        self.assertIn("That is your own setting.", self.report(with_times(result, [1, 2, 2, 2, 2])))

    def test_other_problems_are_not_ranked(self):
        config = halo(variants=["fill"], axes={"nghost": [1, 2]})
        self.assertNotIn("Best for", self.run_config(config).stdout)
        self.assertEqual(self.run_config(config, *SIZES).stdout.count("Best for"), 2)

    def test_a_sweep_ranks_its_rank_counts_too(self):
        self.write("config.json", halo(variants=["fill"], max_grid_size=4))
        words = ["--config=config.json", "--launcher=mpirun", "--ranks=1,2", "--out=sweep"]
        header, *rows = first_table(self.call("sweep", *words, "--axis=transport=direct").stdout)
        self.assertEqual(header[1:3], ["transport", "ranks"])
        choices = sorted(row[1:3] for row in rows)
        self.assertEqual(choices, [["any", "1"], ["auto", "2"], ["direct", "2"]])

    def test_a_total_adds_each_case_once(self):
        fixed = {"name": "fine", "boxes": [{"lo": 0, "hi": 3}]}
        config = halo(variants=["fill"], cases=[{"name": "coarse", "max_grid_size": 4}, fixed])
        config["table"] = {"total": True}
        result = with_times(self.run_config(config, "--axis=max_grid_size=2").result, [4, 1, 2])
        ours = result["results"]
        peers = with_times(result, [10, 10, 8])["results"]
        result["results"] = [
            record
            for own, peer in zip(ours, peers, strict=True)
            for record in (own, peer | {"variant": "amrex_fill", "origin": "peer"})
        ]
        text = self.report(result)
        self.assertIn("takes 6.00 ms in halobench and 18.0 ms in AMReX, or 3.00× as long", text)
        self.assertIn("`max_grid_size=2`, at 3.00 ms. That is 2.00× as fast", text)

        del result["results"][-1]["seconds_per_call"]
        self.assertIn("takes 6.00 ms in halobench.", self.report(result))
