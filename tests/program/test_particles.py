"""The deposit, particle_mesh and yee_current kinds."""

from support import ROOT, ProgramTest, column, table_rows

KERNELS = ["current", "explicit", "beam", "beam_xy"]
METHODS = ["global", "shared", "adaptive", "reproducible"]


def deposit(**parameters):
    small = {"kind": "deposit", "n_cell": [150, 40], "calls": 2, "max_seconds": 0.001}
    return {"benchmarks": [small | parameters]}


def mesh(**parameters):
    small = {"kind": "particle_mesh", "n_cell": 16, "particles": 3000, "repeats": 2}
    return {"benchmarks": [small | parameters]}


def exact_digests(outcome):
    return [record["digest"] for record in outcome.records if record["variant"] == "reproducible"]


class Deposit(ProgramTest):
    def test_every_kernel_and_shape_passes_its_check(self):
        axes = {"kernel": KERNELS, "shape_order": [0, 1, 2, 3], "order": ["wake", "shuffled"]}
        config = deposit(axes=axes, particles_per_cell=1.5, bad_particles=7)
        outcome = self.run_config(config, "--check")
        self.assertEqual([record["variant"] for record in outcome.records], METHODS * 32)
        self.assertEqual(set(column(outcome.stdout, "Status")), {"ok"})
        self.assertEqual(set(column(outcome.stdout, "Rejected")), {"7"})
        self.assertEqual(len(set(exact_digests(outcome))), 32)

    def test_few_particles_and_crowded_ones(self):
        cases = [
            {"particles": 0},
            {"particles": 1},
            {"particles": 5, "bad_particles": 5},
            {"particles": 40000, "beam_width": 0, "order": "reordered"},
            {"particles": 5000, "n_cell": 1, "beam_width": 1e6},
            {"particles": 5000, "tile_size": 5},
        ]
        outcome = self.run_config(deposit(cases=cases))
        self.assertEqual([record["status"] for record in outcome.records], ["ok"] * 24)

    def test_reproducible_has_the_same_bits_on_every_machine(self):
        """The digests are of a checked run. Another build that differs has broken the promise."""
        cases = [{"kernel": kernel} for kernel in KERNELS] + [{"beam_width": [9, 5]}]
        orders = ["lattice", "reordered", "sorted", "shuffled"]
        config = deposit(variants=["reproducible"], cases=cases, axes={"order": orders})
        config["benchmarks"] += deposit(variants=["reproducible"], order="wake")["benchmarks"]
        digests = [
            "d49c7df215bef7ed",
            "3238d14326bda698",
            "a9f0da43c974909b",
            "bfcc0e3b1a4711e1",
            "0ded5f1a6de4f3b2",
            "a3d8bc85bdfc03cc",
        ]
        expected = [digest for digest in digests[:-1] for _ in orders] + digests[-1:]
        for threads in "123":
            outcome = self.run_config(config, "--check", environment={"OMP_NUM_THREADS": threads})
            self.assertEqual(exact_digests(outcome), expected)

    def test_hipace_shows_its_figures_beside_the_published_ratios(self):
        only = "current, lattice|explicit, lattice|as born"
        outcome = self.call(
            "--config", "hipace", "--only", only, "--set", "particles=2000", "--set", "calls=1"
        )
        table = self.report(outcome.result, "--columns", "all")
        self.assertEqual(column(table, "Published speed-up")[1::4], ["1.62×", "1.37×", "0.52×"])
        self.assertIn("Speed-up compares with global", table)
        self.assertEqual([bool(cell) for cell in column(table, "Binning")[:4]], [0, 1, 1, 1])
        for shown, record in zip(column(table, "ns / particle"), outcome.records, strict=True):
            each = 1e9 * record["seconds_per_call"]["median"] / 2000
            self.assertAlmostEqual(float(shown) / each, 1, delta=0.01)
        current = outcome.records[3]
        self.assertEqual(current["useful_bytes"], 2000 * (48 + 9 * 4 * 16))
        self.assertGreater(current["workspace_bytes"], 4 * 16 * 1027**2)

    def test_the_published_table_prints_as_published(self):
        rows = table_rows(self.call("report", ROOT / "results/published/hipace.json").stdout)
        self.assertEqual(rows[1], ["explicit deposition", "44800", "global atomics", "95.92"])
        self.assertEqual(
            [row[3] for row in rows[2:]], ["69.86", "72.11", "44.40", "18.85", "36.10"]
        )

    def test_several_ranks_skip_it_whatever_its_size(self):
        outcome = self.run_config(deposit(n_cell=20000, particles=2e9), ranks=2, status=1)
        self.assertEqual({record["status"] for record in outcome.records}, {"skipped"})
        self.assertIn("one rank", outcome.stdout)

    def test_impossible_cases_are_refused(self):
        for parameters, word in [
            ({"n_cell": 100000}, "n_cell"),
            ({"n_cell": [4, 4, 4, 4]}, "list of two"),
            ({"n_cell": 20000, "particles_per_cell": 100}, "particles"),
            ({"particles": 5, "particles_per_cell": 1}, "clashes"),
            ({"beam_width": -1}, "beam_width"),
            ({"shape_order": 4}, "shape_order"),
        ]:
            self.assert_refusal(self.run_config(deposit(**parameters), status=2), word)


class ParticleMesh(ProgramTest):
    def test_reproducible_has_one_digest_for_any_ranks_boxes_and_threads(self):
        axes = {"distribution": ["uniform", "clustered"], "max_grid_size": [16, 8, [3, 5, 16]]}
        expected = ["6f05adeed2455eac", "d6b851abf81ae25a"]
        for ranks, threads in [(1, "1"), (1, "3"), (2, "1"), (3, "1"), (4, "1")]:
            outcome = self.run_config(
                mesh(axes=axes, bad_particles=4),
                "--check",
                ranks=ranks,
                environment={"OMP_NUM_THREADS": threads},
            )
            self.assertEqual(exact_digests(outcome), expected[:1] * 3 + expected[1:] * 3)
            self.assertEqual(set(column(outcome.stdout, "Rejected")), {"4"})

    def test_quokka_shows_distinct_results_and_the_mass_error(self):
        changes = ["n_cell=16", "max_grid_size=8", "particles=2000", "calls=2"]
        outcome = self.call("--config", "quokka", *(f"--set={change}" for change in changes))
        self.assertEqual(column(outcome.stdout, "Distinct results")[1::2], ["1"] * 3)
        for shown in column(outcome.stdout, "Mass error"):
            self.assertLess(float(shown), 1e-13)

    def test_no_particles_and_one_cell(self):
        cases = [{"particles": 0}, {"particles": 1}, {"n_cell": 1, "shape_order": 3}]
        outcome = self.run_config(mesh(cases=cases, calls=2), ranks=2)
        self.assertEqual([record["status"] for record in outcome.records], ["ok"] * 6)


def yee(**parameters):
    small = {"kind": "yee_current", "n_cell": [20, 9, 10], "particles_per_cell": 2.5, "repeats": 1}
    return {"benchmarks": [small | parameters]}


class YeeCurrent(ProgramTest):
    def test_every_scheme_and_shape_passes_its_check(self):
        axes = {"scheme": ["esirkepov", "direct"], "shape_order": [1, 2, 3]}
        config = yee(axes=axes | {"order": ["lattice", "shuffled"]}, bad_particles=5)
        outcome = self.run_config(config, "--check")
        self.assertEqual([record["variant"] for record in outcome.records], METHODS * 12)
        self.assertEqual(set(column(outcome.stdout, "Status")), {"ok"})
        self.assertEqual(set(column(outcome.stdout, "Rejected")), {"5"})
        self.assertEqual(len(set(exact_digests(outcome))), 12)

    def test_reproducible_has_one_digest_for_any_order_ranks_boxes_and_threads(self):
        axes = {"order": ["drifted", "shuffled"], "max_grid_size": [20, [3, 5, 10]]}
        digests = []
        for ranks, threads in [(1, "1"), (1, "3"), (2, "1"), (4, "1")]:
            environment = {"OMP_NUM_THREADS": threads}
            digests += exact_digests(
                self.run_config(yee(axes=axes), "--check", ranks=ranks, environment=environment)
            )
        self.assertEqual(digests, digests[:1] * 16)

    def test_no_particles_few_and_one_cell(self):
        cases = [{"particles_per_cell": 0}, {"particles_per_cell": 0.01}, {"n_cell": 1}]
        outcome = self.run_config(yee(cases=cases, calls=2, order="drifted"), ranks=2)
        self.assertEqual([record["status"] for record in outcome.records], ["ok"] * 12)

    def test_warpx_prints_its_table(self):
        changes = ["n_cell=8", "max_grid_size=4", "calls=1"]
        outcome = self.call("--config", "warpx", *(f"--set={change}" for change in changes))
        self.assertEqual(column(outcome.stdout, "Distinct results")[3::4], ["1"] * 8)

    def test_impossible_cases_are_refused(self):
        for parameters, word in [
            ({"shape_order": 0}, "shape_order"),
            ({"scheme": "villasenor"}, "scheme"),
            ({"n_cell": 2000, "particles_per_cell": 1000}, "particles_per_cell"),
        ]:
            self.assert_refusal(self.run_config(yee(**parameters), status=2), word)
