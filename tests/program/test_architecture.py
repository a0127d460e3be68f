"""The rules of docs/architecture.md."""

import json
import re
import shlex
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import BUILD, ROOT

LIBRARY = ROOT / "kernels/halobench"
# Lowest first. "" is the files outside any folder.
LIBRARY_LAYERS = [
    {""},
    {"platform"},
    {"messages"},
    {"grid"},
    {"halo", "binning", "memory"},
    {"deposit", "stencil"},
    {"adapters"},
]
HARNESS_LAYERS = [
    {"core"},
    {"config", "results"},
    {"profile", "report", "suites"},
    {"run"},
    {"launch", "compare"},
    {"", "halobench"},
]


def folder_of(name):
    return name.split("/")[0] if "/" in name else ""


class Architecture(unittest.TestCase):
    def assert_layered(self, top, prefix, layers):
        height = {folder: number for number, layer in enumerate(layers) for folder in layer}
        includes = [
            (str(file.relative_to(top)), name.removeprefix(prefix))
            for file in top.rglob("*.[ch]pp")
            for name in re.findall(r'#include "(.+)"', file.read_text())
            if prefix or not name.startswith("halobench/")
        ]
        self.assertGreater(len(includes), 100)
        upwards = [
            (file, name)
            for file, name in includes
            if folder_of(name) != folder_of(file)
            and height[folder_of(name)] >= height[folder_of(file)]
        ]
        self.assertEqual(upwards, [])

    def test_a_folder_includes_only_lower_layers(self):
        self.assert_layered(LIBRARY, "halobench/", LIBRARY_LAYERS)
        self.assert_layered(ROOT / "bench", "", HARNESS_LAYERS)

    def test_tables_depend_on_result_files_alone(self):
        readers = [
            file.name
            for folder in ("results", "report", "compare")
            for file in (ROOT / "bench" / folder).iterdir()
            if re.search(r'#include "(core/registry|config/)', file.read_text())
        ]
        self.assertEqual(readers, [])

    def test_no_flag_turns_fusing_back_on(self):
        """GCC would not notice, but with Clang and icpx the last of these flags wins."""
        commands = json.loads((BUILD / "compile_commands.json").read_text())
        unfused = [one for one in commands if "-ffp-contract=off" in one["command"]]
        self.assertGreater(len(unfused), 5)
        for one in unfused:
            later_flags = one["command"].split("-ffp-contract=off")[-1]
            self.assertNotRegex(later_flags, "-fno-fast-math|-fp-model", one["file"])

    def test_linking_the_reproducible_deposit_leaves_other_files_fused(self):
        commands = json.loads((BUILD / "compile_commands.json").read_text())
        is_unfused = {
            one["file"].rsplit("/", 1)[1]: "-ffp-contract=off" in one["command"]
            for one in commands
            if "/tests/deposit/" in one["file"]
        }
        self.assertEqual((is_unfused["methods.cpp"], is_unfused["precise.cpp"]), (True, False))

    def test_each_public_header_compiles_alone(self):
        commands = json.loads((BUILD / "compile_commands.json").read_text())
        example = next(one for one in commands if one["file"].endswith("deposit_own_physics.cpp"))
        words = shlex.split(example["command"])
        compiler = [*words[: words.index("-o")], f"-I{ROOT}/bench"]
        headers = [*LIBRARY.glob("*.hpp"), *LIBRARY.glob("*/*.hpp")]
        headers = [one for one in headers if one.parent.name != "adapters"]  # they need AMReX
        headers.append(ROOT / "bench/halobench/harness.hpp")

        def errors(header):
            check = [*compiler, "-fsyntax-only", "-xc++", "-"]
            source = f'#include "{header}"'
            done = subprocess.run(check, input=source, capture_output=True, text=True, check=False)
            return done.stderr if done.returncode != 0 else ""

        if re.search("nvcc|hipcc|icpx|-arch=sm", example["command"]):
            self.skipTest("a GPU compiler takes no source on its input")
        self.assertGreater(len(headers), 40)
        with ThreadPoolExecutor(2) as pool:
            self.assertEqual("".join(pool.map(errors, headers)), "")
