"""The JSON Schema agrees with the program."""

import json
import re

from support import ROOT, ProgramTest, halo, python_with

JUDGE = """
import json, sys, jsonschema
schema, configs = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
print(json.dumps([jsonschema.Draft7Validator(schema).is_valid(config) for config in configs]))
"""


class Schema(ProgramTest):
    def test_the_stored_copy_is_current(self):
        stored = json.loads((ROOT / "docs/config.schema.json").read_text())
        self.assertTrue(stored == json.loads(self.call("schema").stdout), "run halobench schema")

    def test_it_takes_and_refuses_what_the_program_does(self):
        python = python_with("jsonschema")
        shipped = [
            re.sub(r"(^|\s)//.*", "", path.read_text()) for path in ROOT.glob("configs/*.json")
        ]
        good = [
            *map(json.loads, shipped),
            halo(**{"fabarray.maxcomp": 5}, axes={"fabarray.comm_tile_size": [[8, 8, 8]]}),
            halo(ranks=[1, 2], nodal=[1, 0, True]) | {"$schema": "s"},
        ]
        bad = [
            {},
            halo(kind="hallo"),
            halo(nghosts=1),
            halo(nghost=[1, 2, 3, 4]),
            halo(fields=[{"nghosts": 1}]),
            halo(**{"fabarray.maxcomp": {}}),
            halo(ncomp=0),
            halo(variants=["adaptive"]),
            halo(axes={"transport": ["fast"]}),
            halo(cases=[{"boxes": [{"lo": 0}]}]),
            halo() | {"table": {"variants": "up"}},
        ]
        self.run_config(good[-1], "--dry-run")
        for config in bad:
            self.run_config(config, "--dry-run", status=2)
        name = self.write("all.json", [json.loads(self.call("schema").stdout), good + bad])
        self.program = python
        verdicts = json.loads(self.call("-c", JUDGE, name).stdout)
        self.assertEqual(verdicts, [True] * len(good) + [False] * len(bad))
