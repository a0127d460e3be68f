import resource

from support import ProgramTest, halo

BOX = {"lo": [0, 0, 0], "hi": [4, 7, 7]}
AT = "benchmarks[0]"

# A config, then what the message must hold besides the file's name.
BAD_CONFIGS = [
    (halo(nghosts=1), f"{AT}.nghosts", 'did you mean "nghost"'),
    (halo(cases=[{}, {"kind": "halo"}]), f"{AT}.cases[1].kind", "unknown key"),
    ('{"benchmarks": [{"kind": "halo", "ncomp": 1, "ncomp": 2}]}', f"{AT}.ncomp", "keep one"),
    (halo(ncomp="2"), f"{AT}.ncomp", "whole number"),
    (halo(ncomp=True), f"{AT}.ncomp", "whole number"),
    (halo(n_cell=8.5), f"{AT}.n_cell", "whole number"),
    (halo(n_cell=[8, 8, 8, 8]), f"{AT}.n_cell", "one for each direction"),
    (halo(n_cell=[]), f"{AT}.n_cell", "one for each direction"),
    (halo(n_cell=[8, 8], nghost=[1, 1, 1]), f"{AT}.nghost", "2D", "a list of 2"),
    (halo(n_cell=[8, 8], boxes=[BOX]), f"{AT}.boxes[0].lo", "2D"),
    (halo(fields=[{}, {"nodal": [True]}]), f"{AT}.fields[1].nodal", "3D"),
    (halo(fields=[{"nghots": 1}]), f"{AT}.fields[0].nghots", 'did you mean "nghost"'),
    (halo(fields=[{"nghost": 1}], active_nghost=2), "fields[0]", "active_nghost", "0 to nghost"),
    (halo(fields=[]), f"{AT}.fields", "one or more"),
    (halo(fields=[{}] * 65), f"{AT}.fields", "up to 64"),
    (halo(precision="float"), f"{AT}.precision", '"double" or "single"'),
    (halo(n_cell=2**64 + 8), f"{AT}.n_cell", "from 1 to"),
    (halo(nghost=-1), f"{AT}.nghost", "from 0 to"),
    (halo(periodic=2), f"{AT}.periodic", "true or false"),
    (halo(calls=0), f"{AT}.calls", "from 1 to"),
    (halo(cache="hot"), f"{AT}.cache", '"warm" or "cold"'),
    (halo(nghost=1, dst_nghost=2), "dst_nghost", "use 0 to nghost"),
    (halo(cases=[{}, {"ranks": 4, "dst_nghost": 3}]), "cases[1]", "dst_nghost"),
    (halo(kind="hallo"), f"{AT}.kind", 'did you mean "halo"'),
    (halo(variants=["sum"]), f"{AT}.variants", "sum_gather"),
    (halo(variants=["fill", "fill"]), f"{AT}.variants", "twice"),
    (halo(cases=[]), f"{AT}.cases", "one or more"),
    (halo(axes={"nghost": 2}), f"{AT}.axes.nghost", "list"),
    (halo(nghost=1, axes={"nghost": [2]}), f"{AT}.axes.nghost", "keep one"),
    (halo(axes={"ncomp": [1] * 101, "nghost": [1] * 100}), "10000 cases"),
    (halo(boxes=[BOX], max_grid_size=4), f"{AT}.boxes", "max_grid_size"),
    (halo(boxes=[BOX, {"lo": [4, 0, 0], "hi": [7, 7, 7]}]), "boxes", "overlaps", "disjoint"),
    (halo(boxes=[{"lo": [0, 0, 0], "hi": [8, 7, 7]}]), "boxes", "change n_cell"),
    (halo(boxes=[{"lo": [0, 0, 0]}]), f"{AT}.boxes[0]", '"hi"'),
    (halo(boxes_file="absent"), "boxes_file", "absent", "check the path"),
    (halo(n_cell=[70000, 70000, 1], max_grid_size=70000), "overflows an index"),
    (halo(n_cell=1, nghost=1000), "nghost", "fewer ghosts"),
    (halo() | {"table": {"labels": {"fil": "x"}}}, "table.labels", 'did you mean "fill"'),
    (halo() | {"title": 3}, "title", "text"),
    ({"benchmarks": [{}]}, f"{AT}.kind", "missing"),
    ({}, "benchmarks", "missing"),
    ([], "not an object"),
    ("", "line 1"),
    ('{"benchmarks": [\n{"kind": "halo",}]}', "line 2", "comma"),
    ('{"benchmarks": []}'.encode("utf-16"), "UTF-8"),
    ("[" * 100_000, "nested"),
]


class BadInput(ProgramTest):
    def test_each_message_names_the_file_the_key_and_the_mend(self):
        for config, *words in BAD_CONFIGS:
            with self.subTest(words=words):
                outcome = self.run_config(config, "--dry-run", status=2)
                self.assert_refusal(outcome, "config.json: ", *words)

    def test_bad_box_files(self):
        box = "((0,0,0) (3,7,7) (0,0,0))"
        for text, *words in [
            (f"(2 0\n{box}\n)", "says 2 boxes, but 1 follow"),
            (f"(2 0\n{box}\n((4,0,0) (7,", "line 3", "end of the file"),
            (f"(2 0\n{box}\n{box})", "overlaps"),
            ("(1 0\n((0,0,0) (4,7,7) (1,0,0)))", "nodal"),
            ("(1 0 ((0,0,0) (99999999999,7,7) (0,0,0)))", "whole number"),
            (f"(1 0 {box}) (1 0 {box})", "keep one"),
        ]:
            with self.subTest(words=words):
                config = halo(boxes_file=self.write("level.txt", text), nodal=False)
                outcome = self.run_config(config, "--dry-run", status=2)
                self.assert_refusal(outcome, "boxes_file: level.txt", *words)

    def test_bad_command_lines(self):
        for arguments, *words in [
            (["--bogus"], "--bogus"),
            (["--config", "perlmuter.json"], 'did you mean "perlmutter.json"'),
            (["--config", "/dev/zero"], "64 MiB"),
            (["--set", "nghost"], "KEY=VALUE"),
            (["--set", "ghost=1"], "--set ghost", 'did you mean "nghost"'),
            (["--set", "nghost=wide"], "--set nghost", "whole number"),
            (["--only", "("], "--only", "regular expression"),
            (["--only", "nothing"], "no case matches"),
            (["--out", "."], "not a plain file"),
            (["--out", "/dev/null", "--force"], "not a plain file"),
            (["--out", "a", "--benchmark-out", "./a"], "same file"),
            (["--check", "list"], "--check"),
            (["report"], "FILE"),
        ]:
            with self.subTest(arguments=arguments):
                self.assert_refusal(self.call(*arguments, status=2), *words)

    def test_a_case_too_big_stops_the_run_before_its_first_case(self):
        config = halo(cases=[{}, {"n_cell": 100_000}])
        self.assert_refusal(self.run_config(config, status=2), "cases[1]", "needs at least 11.4 PB")

    def test_temporaries_count_towards_a_memory_limit(self):
        context = self.run_config(halo(), "--check", "--out", "probe.json").result["context"]
        if context["gpus"] > 0 or context["build_type"] == "Debug":
            self.skipTest("GPU drivers and sanitizers reserve vast address space")

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

        config = halo(n_cell=672, max_grid_size=672, variants=["sum_old"])
        outcome = self.run_config(config, status=2, preexec_fn=cap)
        self.assert_refusal(outcome, "needs about 6.", "GB of memory under the ulimit")

    def test_all_ranks_agree_and_one_speaks(self):
        """In scafacos/scafacos#36, rank 0 returned an error while the others waited for ever."""
        blocker = self.write("blocker", "")
        for config, arguments, word in [
            (halo(nghosts=1), [], "nghosts"),
            (halo(boxes_file="absent"), [], "absent"),
            (halo(n_cell=100_000), [], "needs at least"),
            (halo(ranks=4), [], "-n 4"),
            (halo(n_cell=[1, 1, 1], nghost=[1, 1, 1], ncomp=0), ["--dry-run"], "ncomp"),
            (halo(), ["--out", f"{blocker}/out.json"], "cannot write"),
            (halo(), ["--bogus"], "--bogus"),
        ]:
            with self.subTest(word=word):
                self.assert_refusal(self.run_config(config, *arguments, ranks=2, status=2), word)

    def test_a_rank_without_a_box_is_no_error(self):
        records = self.run_config(halo(), ranks=2).records
        self.assertEqual({record["status"] for record in records}, {"ok"})
