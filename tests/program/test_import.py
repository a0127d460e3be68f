import json
import random
import re
import shutil

from amrex_files import (
    box,
    box_array,
    box_lines,
    field_header,
    geometry,
    job_information,
    plotfile_header,
    tiles,
)
from support import ProgramTest, column, halo

HALVES = [([0, 0, 0], [3, 7, 7]), ([4, 0, 0], [7, 7, 7])]
# As AMReX 26.10 gives them for 2 ghosts.
HALVES_DIGESTS = ["4f95cafea3b70c2c", "fd9e7773127d0d98"]
SCATTERED = [([4 * at, 4 * at], [4 * at + 3, 4 * at + 3]) for at in range(9)]


class ImportTest(ProgramTest):
    def imported(self, path):
        """The cases, less their names. The config is left in my.json."""
        self.outcome = self.call("import", path)
        self.write("my.json", self.outcome.stdout)
        config = json.loads(re.sub(r"(?m)^//.*", "", self.outcome.stdout))
        return {case.pop("name"): case for case in config["benchmarks"][0]["cases"]}

    def check(self, config, *arguments, ranks=1):
        words = ["--config", config, "--check", "--only", "/(fill|sum_gather)$", *arguments]
        return self.call(*words, ranks=ranks).records

    def assert_refused(self, path, *words):
        self.assert_refusal(self.call("import", path, status=2), *words)


class BoxFiles(ImportTest):
    def assert_both_read(self, text, digests):
        self.imported(self.write("boxes", text))
        self.write("own.json", {"benchmarks": [{"kind": "halo", "boxes_file": "boxes"}]})
        for config in ("my.json", "own.json"):
            self.assertEqual([one["digest"] for one in self.check(config)], digests, text)

    def test_every_form_of_one_list(self):
        for text in [
            box_array(HALVES),
            box_array(HALVES)[:-1],
            box_array(HALVES).replace(" (0,0,0))", ")"),
            "\ufeff" + field_header(HALVES).replace("\n", "\r\n"),
            f"Boxes of step 10\n{box_array(HALVES)}\nThe end",
            f"{box([0, 0, 0], [7, 7, 7])}\n2\n{box_lines(HALVES)}",
            f"1 # level\n2 # boxes\n{box_lines(HALVES)}",
        ]:
            self.assert_both_read(text, HALVES_DIGESTS)

    def test_the_domain_is_where_the_boxes_are(self):
        moved = [([x - 4, y - 4, z], [i - 4, j - 4, k]) for (x, y, z), (i, j, k) in HALVES]
        self.assert_both_read(box_array(moved), ["10e56e510d92181f", "7343180c2301afe3"])
        flat = [(lo[:2], hi[:2]) for lo, hi in HALVES]
        self.assert_both_read(box_array(flat), ["ab422e90ea088efb", "79b1a9f5bd617854"])

    def test_boxes_that_fill_no_domain_do_not_wrap_round(self):
        (case,) = self.imported(self.write("boxes", box_array(SCATTERED))).values()
        path = str(self.folder / "boxes")
        self.assertEqual(case, {"n_cell": [36, 36], "periodic": False, "boxes_file": path})
        self.assertIn("Assumed: Nothing wraps round", self.outcome.stderr)
        bare = {"benchmarks": [{"kind": "halo", "boxes_file": "boxes"}]}
        outcome = self.run_config(bare, "--dry-run", status=2)
        self.assert_refusal(outcome, "n_cell", "fill none", "periodic")
        self.run_config(bare, "--dry-run", "--set", "periodic=false")
        outcome = self.run_config(bare, "--dry-run", "--set", "n_cell=36x36x36", status=2)
        self.assert_refusal(outcome, "n_cell", "2D")

    def test_a_header_gives_its_field(self):
        header = field_header(tiles([8, 8], 4), [0, 1], 3, "(2,1)")
        (case,) = self.imported(self.write("Ex_H", header)).values()
        field = {"nodal": [False, True], "ncomp": 3, "nghost": [2, 1]}
        self.assertEqual(case, {"n_cell": [8, 8], "periodic": True, "max_grid_size": 4} | field)

    def test_a_group_takes_only_the_cells_of_a_nodal_header(self):
        self.write("Bx_H", field_header(HALVES, [1, 0, 0]))
        for fields, is_nodal in [({}, True), ({"fields": [{}]}, False)]:
            self.write("own.json", halo(boxes_file="Bx_H", **fields))
            self.assertEqual(self.check("own.json")[0]["digest"] != HALVES_DIGESTS[0], is_nodal)

    def test_each_level_of_a_fixed_grid_file_is_a_case(self):
        text = f"3\n2\n{box_lines(tiles([8, 4], 4))}9\n{box_lines(SCATTERED)}0\n"
        cases = self.imported(self.write("grids", text))
        self.assertEqual([case.get("level") for case in cases.values()], [None, 1])
        self.assertEqual({one["status"] for one in self.check("my.json")}, {"ok"})
        (case,) = self.imported(self.write("grids", "1\n2\n((0) (4))\n((3) (9))\n")).values()
        self.assertEqual((case["n_cell"], case["max_grid_size"]), ([10], 5))
        self.assertIn("overlap", self.outcome.stderr)

    def test_random_lists_come_back_whole(self):
        for seed in range(12):
            dice = random.Random(seed)
            lo = [dice.randint(-9, 9) for _ in range(dice.randint(1, 3))]
            boxes = tiles([2 * dice.randint(1, 4) for _ in lo], 2, lo)
            if seed % 3 > 0:
                boxes = dice.sample(boxes, dice.randint(1, len(boxes)))
            form = dice.choice([box_array, field_header])
            (case,) = self.imported(self.write("boxes", form(boxes, [seed % 2] * len(lo)))).values()
            stated = {key: case[key] for key in ("n_cell", "domain_lo", "periodic") if key in case}
            listed = [{"lo": list(low), "hi": high} for low, high in boxes]
            self.write("own.json", halo(boxes=listed, nodal=seed % 2, **stated))
            found, expected = (self.check(config) for config in ("my.json", "own.json"))
            self.assertEqual([one["digest"] for one in found], [one["digest"] for one in expected])

    def test_a_file_that_is_cut_short_or_foreign_is_refused(self):
        header = field_header(HALVES)
        for size in range(0, header.rindex("FabOnDisk") + 9, 7):
            self.assert_refused(self.write("Cell_H", header[:size]), "Cell_H")
        self.assert_refused(self.write("data", b"FAB ((8, (64 11 52)))\0\1"), "no plotfile")
        self.assert_refused(self.write("notes", "Dear all,\n"), "no plotfile")
        self.assert_refused(self.write("many", "(3000000 0 ((0) (1) (0)))"), "the limit is")
        self.assert_refused(self.write("twice", box_array(HALVES * 2)), "overlaps")
        self.assert_refused("absent", "check the path")


class Folders(ImportTest):
    def test_a_plotfile_gives_each_level_its_domain(self):
        domains = [[16, 32], [64, 128]]
        self.write("plt/Header", plotfile_header(domains))
        self.write("plt/job_info", "geometry.is_periodic(nvals = 2)  :: [0, 1]\n")
        self.write("plt/Level_0/Cell_H", field_header(tiles(domains[0], 8), ncomp=2))
        fine = self.write("plt/Level_1/Cell_H", field_header(SCATTERED, ncomp=2))
        walls = {"periodic": [False, True]}
        expected = {
            "level 0": {"n_cell": domains[0], "max_grid_size": 8} | walls,
            "level 1": {"n_cell": domains[1], "boxes_file": str(self.folder / fine)} | walls,
        }
        for path in ("plt", "plt/", "plt/Header"):
            self.assertEqual(self.imported(path), expected)
        for path in ("plt", "plt/Header", fine):
            outcome = self.call("--config", path, status=2)
            self.assert_refusal(outcome, f"halobench import {path}")
        self.write("own.json", {"benchmarks": [{"kind": "halo", "boxes_file": fine}]})
        case = self.check("own.json")[0]["case"]
        self.assertEqual((case["n_cell"], case["periodic"]), (domains[1], [False, True]))

        (self.folder / fine).unlink()
        shutil.rmtree(self.folder / "results")
        self.assert_refused("plt", "Level_1", "no *_H header")

    def write_warpx_checkpoint(self):
        levels = [tiles([16, 8], 4), tiles([8, 8], 4, [8, 4])]
        lists = "\n".join(map(box_array, levels))
        self.write("chk/WarpXHeader", f"Checkpoint version: 1\n2\n1 1\n{lists}\n0\n")
        self.write("chk/warpx_job_info", job_information([[16, 8], [32, 16]], "1 0"))
        self.write("chk/Level_0/DM", "2\n(8\n1\n1\n1\n1\n1\n1\n1\n1\n)")
        for name, boxes, nodal, ncomp, nghost in [
            ("Level_0/Ex_fp", levels[0], [0, 1], 1, 1),
            ("Level_0/Bx_fp", levels[0], [1, 0], 1, 1),
            ("Level_0/jx_fp", levels[0], [0, 1], 1, 3),
            ("Level_0/pml_Ex_fp", tiles([16, 4], 4, [0, -4]), [0, 1], 2, 2),
            ("Level_1/Ex_fp", levels[1], [0, 1], 1, 1),
            ("Level_1/Ex_cp", tiles([4, 4], 2, [4, 2]), [0, 1], 1, 1),
        ]:
            self.write(f"chk/{name}_H", field_header(boxes, nodal, ncomp, nghost))

    def test_a_checkpoint_gives_groups_of_fields(self):
        self.write_warpx_checkpoint()
        cases = self.imported("chk")
        self.assertEqual(
            {
                name: (case["n_cell"], [field["name"] for field in case["fields"]])
                for name, case in cases.items()
            },
            {
                "level 0": ([16, 8], ["Bx_fp", "Ex_fp"]),
                "level 0, sources": ([16, 8], ["jx_fp"]),
                "level 0, absorbing layers": ([16, 8], ["pml_Ex_fp"]),
                "level 1": ([32, 16], ["Ex_fp"]),
                "level 1, coarse patch": ([16, 8], ["Ex_cp"]),
            },
        )
        current = {"name": "jx_fp", "nodal": [False, True], "nghost": 3, "dst_nghost": 3}
        self.assertEqual(cases["level 0, sources"]["fields"], [current])
        self.assertEqual(cases["level 0, absorbing layers"]["fields"][0]["ncomp"], 2)
        self.assertEqual({tuple(case["periodic"]) for case in cases.values()}, {(True, False)})
        records = self.check("my.json")
        self.assertEqual([one["variant"] for one in records].count("sum_gather"), 1)
        self.assertEqual([one["status"] for one in records], ["ok"] * 5)

    def test_the_rank_map_is_used_where_the_rank_count_fits(self):
        self.write_warpx_checkpoint()
        self.imported("chk/WarpXHeader")
        for ranks, note in [(2, "1 of 2 ranks has no box"), (3, "it is not used")]:
            words = ["--config", "my.json", "--check", "--only", "level 0/fill"]
            self.assertIn(note, self.call(*words, ranks=ranks).stdout)

    def test_a_checkpoint_of_the_class_amr(self):
        boxes = tiles([8, 16], 8)
        level = geometry([8, 16], "(0,1)")
        state = f"{box([0, 0], [7, 15])}\n{box_array(boxes)}0\n0\n1\nLevel_0/SD_0_New_MF\n"
        header = f"CheckPointVersion_1.0\n2\n0.5\n0\n0\n{level} \n\n0.1\n0\n{level}\n"
        self.write("chk/Header", f"{header}{box_array(boxes)}1\n{state}")
        for age in ("New", "Old"):
            self.write(f"chk/Level_0/SD_0_{age}_MF_H", field_header(boxes, ncomp=5))
        fields = [{"name": "SD_0_New_MF", "ncomp": 5}]
        case = {"n_cell": [8, 16], "periodic": [False, True], "max_grid_size": 8, "fields": fields}
        self.assertEqual(self.imported("chk"), {"level 0": case})
        self.assertIn("2 ghosts", self.outcome.stderr)


class InputsFiles(ImportTest):
    def case_of(self, text):
        return self.imported(self.write("run/inputs", text))["level 0"]

    def test_the_digests_are_amrexs(self):
        self.case_of("amr.n_cell = 8 8 8\namr.max_grid_size = 4\ngeometry.is_periodic = 1 1 0\n")
        digests = [one["digest"] for one in self.check("my.json")]
        self.assertEqual(digests, ["6560d5988981cadd", "64a838675e0b6bd2"])

    def test_includes_constants_and_directions(self):
        self.write("run/base", "my_constants.nx = wide  # cells\nmy_constants.wide = 64.\n")
        case = self.case_of(
            'FILE = "base"\r\ngeometry.dims = RZ\r\namr.n_cell = 1 1\r\n'
            "amr.n_cell = nx \\\r\n 32 99\r\n"
            "amr.max_grid_size = 32 16 amr.max_grid_size_y = 16\namr.blocking_factor_x = 4\n"
            'warpx.f(x) = "a = 2*x # b"\nboundary.field_lo = none Periodic\n'
        )
        sizes = {"max_grid_size": [32, 16], "blocking_factor": [4, 8]}
        self.assertEqual(case, {"n_cell": [64, 32], "periodic": [False, True]} | sizes)

    def test_a_code_with_its_own_prefix(self):
        case = self.case_of("my.size = (32, 16, 8)\nmy.max_grid_size = 8\nmy.is_periodic = 1\n")
        self.assertEqual(case, {"n_cell": [32, 16, 8], "max_grid_size": 8, "periodic": True})

    def test_boxes_are_split_as_amrex_does_for_the_rank_count(self):
        def count_boxes(text, ranks):
            self.case_of(text)
            table = self.call("--config", "my.json", "--dry-run", "--set", f"ranks={ranks}").stdout
            return column(table, "Boxes / rank")[0]

        cube = "amr.n_cell = 32 32 32\namr.blocking_factor = 16\n"
        self.assertEqual(
            [count_boxes(cube, ranks) for ranks in (1, 3, 8, 16)], ["1", "1 to 2", "1", "0 to 1"]
        )
        self.assertEqual(count_boxes(cube + "amr.refine_grid_layout = 0\n", 2), "0 to 1")
        self.case_of("amr.n_cell = 7 4\nwarpx.numprocs = 3 1\ngeometry.is_periodic = 1 1\n")
        ends = [(0, 2), (3, 4), (5, 6)]
        boxes = [{"lo": [lo, 0], "hi": [hi, 3]} for lo, hi in ends]
        self.write("own.json", halo(n_cell=[7, 4], boxes=boxes))
        self.assertEqual(self.check("my.json")[0]["digest"], self.check("own.json")[0]["digest"])

    def test_what_cannot_be_read_names_its_key(self):
        for text, *words in [
            ("my_constants.n = 8\namr.n_cell = 2*n 8 8\n", "amr.n_cell", '"2*n"'),
            ("a = b\nb = a\namr.n_cell = a\n", "amr.n_cell", "cannot evaluate"),
            ("geometry.dims = 3\namr.n_cell = 8 8\n", "amr.n_cell", "give 3"),
            ("#ifdef AMREX_USE_GPU\namr.n_cell = 8 8\n#endif\n", "amr.n_cell", "#if"),
            ("max_step = 3\n", "amr.n_cell", "missing"),
            ("amr.n_cell =", "amr.n_cell", "cut short"),
            ("amr.n_cell = 8 0 8\n", "n_cell", "from 1"),
            ("FILE = inputs\n", "FILE", "itself"),
            ("FILE = absent\n", "absent", "check the path"),
        ]:
            with self.subTest(text=text):
                self.assert_refused(self.write("inputs", text), "inputs", *words)
