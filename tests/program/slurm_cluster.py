"""A private Slurm on 127.0.0.1, whose nodes have four dummy GPUs each."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
from pathlib import Path

from support import MPIEXEC
from sweep_support import wait_until

SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"

CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
MpiDefault={interface}
MailProg=/bin/true
KillWait=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd-%n.log
GresTypes=gpu
NodeName=DEFAULT CPUs=8 Gres=gpu:4
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]}
NodeName=node2 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} Features=big
NodeName=node3 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[3]} Features=big
PartitionName=all Nodes=node1 Default=YES
PartitionName=wide Nodes=node[2-3]
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    def __init__(self, folder):
        # A job of the machine's own Slurm must not leak into this one.
        for name in [name for name in os.environ if name.startswith(("SLURM_", "SBATCH_"))]:
            del os.environ[name]
        self.environment = {"SLURM_CONF": f"{folder}/slurm.conf", "PATH": SEARCH_PATH}

    def call(self, *words):
        environment = os.environ | self.environment
        return subprocess.run(
            words, env=environment, capture_output=True, text=True, timeout=120, check=True
        )

    def jobs(self):
        return self.call("squeue", "--noheader", "--format=%i").stdout.split()


@contextlib.contextmanager
def running_cluster():
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = CONFIG.format(
            host=socket.gethostname().split(".")[0],
            user=getpass.getuser(),
            interface="pmi2" if "hydra" in os.path.realpath(MPIEXEC) else "pmix",
            folder=folder,
            ports=free_ports(4),
        )
        (folder / "slurm.conf").write_text(settings)
        (folder / "gres.conf").write_text(f"Name=gpu File={folder}/gpu[0-3]\n")
        for gpu in range(4):
            (folder / f"gpu{gpu}").symlink_to("/dev/null")
        cluster = Cluster(folder)
        nodes = [["slurmd", "-D", "-N", f"node{number}"] for number in (1, 2, 3)]
        for words in (["slurmctld", "-D", "-i"], *nodes):
            daemon = subprocess.Popen(
                words, env=os.environ | cluster.environment, stderr=subprocess.DEVNULL
            )
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)
        wait_until(lambda: cluster.call("sinfo", "-Nho%t").stdout.split() == ["idle"] * 3)
        yield cluster
        cluster.call("scancel", "--partition=all")
        wait_until(lambda: not cluster.jobs())
