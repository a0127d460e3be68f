"""Two network namespaces with their own host names: shared memory within each, TCP between."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import DIGEST_ROWS, MPIEXEC, ProgramTest, column, digest_config
from sweep_support import wait_until

NODES = {"node-a": "10.213.0.1", "node-b": "10.213.0.2"}
HOSTS = "127.0.0.1 localhost\n" + "".join(f"{ip} {name}\n" for name, ip in NODES.items())
UNSHARE = ["unshare", "--net", "--uts", "--mount", "--ipc"]
ENTER = "nsenter --net --uts --mount --ipc --wd=. --target"
tools = None


def start_node(folder, name):
    """The process that keeps its namespaces alive. It ends when its input is closed."""
    script = f"""hostname {name} && mount --bind hosts /etc/hosts && mount -t tmpfs shm /dev/shm &&
        mount -t sysfs sys /sys && ip link set lo up && echo $$ >{name} && exec cat"""
    node = unittest.enterModuleContext(
        subprocess.Popen([*UNSHARE, "sh", "-c", script], cwd=folder, stdin=subprocess.PIPE)
    )
    wait_until((folder / name).exists, 10)
    return node.pid


def write_program(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def setUpModule():
    global tools
    if "hydra" in os.path.realpath(MPIEXEC):
        raise unittest.SkipTest("over TCP, MPICH 4.0 can hang in MPI_Finalize in any program")
    probe = subprocess.run([*UNSHARE, "true"], capture_output=True, check=False)
    if probe.returncode != 0 or not shutil.which("ip"):
        raise unittest.SkipTest("namespaces need root, and iproute2")
    tools = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    (tools / "hosts").write_text(HOSTS)
    first, second = (start_node(tools, name) for name in NODES)
    link = f"ip link add wire netns {first} type veth peer name wire netns {second}"
    subprocess.run(link.split(), check=True)
    for pid, address in zip((first, second), NODES.values(), strict=True):
        for command in (f"ip address add {address}/24 dev wire", "ip link set wire up"):
            subprocess.run(f"{ENTER} {pid} {command}".split(), check=True)

    write_program(
        tools / "agent", f'host=$1; shift; exec {ENTER} "$(cat {tools}/$host)" sh -c "$*"'
    )
    placement = f"--host node-a:2,node-b:2 --mca plm_rsh_agent {tools}/agent"
    write_program(tools / "mpirun", f'exec {ENTER} {first} {shlex.quote(MPIEXEC)} {placement} "$@"')


class TwoNodes(ProgramTest):
    def sweep(self, config, ranks, *more):
        words = ["sweep", "--launcher", "mpirun", "--config", config, "--ranks", ranks, *more]
        # Each node believes that it has the cores to itself.
        environment = {
            "PATH": f"{tools}:{os.environ['PATH']}",
            "OMP_NUM_THREADS": "1",
            "OMPI_MCA_mpi_yield_when_idle": "1",
        }
        return self.call(*words, "--out", "out", "--step-timeout", "120", environment=environment)

    def result(self, ranks):
        result = json.loads((self.folder / f"out/ranks-{ranks}.json").read_text())
        hosts = [rank["host"] for rank in result["context"]["placement"]]
        self.assertEqual(hosts, ["node-a", "node-a", "node-b", "node-b"][:ranks])
        return result

    def test_the_halo_digests_hold_across_nodes(self):
        rows = [row for row in DIGEST_ROWS if not row["name"].startswith("big")]
        config = self.write("config.json", digest_config(rows))
        self.sweep(config, "4", "--check")
        records = self.result(4)["results"]
        self.assertEqual(len(records), 6 * len(rows))
        self.assert_digests(records, rows)
        self.assertEqual({r["transport"] for r in records}, {"in_place", "shared", "direct"})

    def test_a_sweep_of_the_self_test_merges_one_node_and_two(self):
        table = self.sweep("selftest.json", "2,3").stdout
        self.assertEqual(set(column(table.split("### ")[1].split("\n- ")[0], "Status")), {"ok"})
        for ranks in (2, 3):
            self.assertTrue(self.result(ranks)["complete"])
