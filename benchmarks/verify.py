"""Times `symgeo verify`: `python benchmarks/verify.py [--peer CHECKOUT] [--store DIR] [--jobs N] [--growth]`.

With a peer, which is another checkout of symgeo, the bundled proofs are verified by each in turn. `--growth` times
easy claims instead, in two sizes. Every figure is that of a whole command, with its imports and its workers.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def timed(checkout: Path, scratch: Path, *arguments: str) -> tuple[float, float, str]:
    """Seconds of CPU time and on the wall clock, and the last line of output."""
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, "-m", "symgeo", "verify", *arguments]
    cpu, wall = sum(os.times()[2:4]), time.monotonic()
    done = subprocess.run(command, cwd=scratch, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"verify failed in {checkout}:\n{done.stdout[-2000:]}")
    return sum(os.times()[2:4]) - cpu, time.monotonic() - wall, done.stdout.splitlines()[-1]


def compiled(checkout: Path) -> None:
    """As an installation would be."""
    for package in ("symgeo", "proofs"):
        compileall.compile_dir(checkout / package, quiet=1)


def bundled(peer: Path | None, scratch: Path, common: list[str], store: list[str]) -> None:
    runs = {"this checkout": (ROOT, store)} | ({"peer": (peer, [])} if peer else {})
    figures = []
    for label, (checkout, arguments) in runs.items():
        compiled(checkout)
        cpu, wall, summary = timed(checkout, scratch, *common, *arguments)
        figures.append((cpu, wall))
        print(f"| {label} | {cpu:.1f} | {wall:.1f} | {summary} |")
    if peer:
        (cpu, wall), (peer_cpu, peer_wall) = figures
        print(f"| ratio | {peer_cpu / cpu:.1f} | {peer_wall / wall:.1f} | |")


def easy_claims(count: int, chained: bool) -> str:
    def table(k: int) -> str:
        return f'[[claim]]\nid = "c{k}"\nstatement = "x^2 + {k} >= 0"\n' + f'uses = "c{k - 1}"\n' * (chained and k > 0)

    return "".join(map(table, range(count)))


def growth(scratch: Path, common: list[str]) -> None:
    compiled(ROOT)
    for count, chained in [(1000, False), (10_000, False), (200, True), (2000, True)]:
        file = scratch / f"claims{count}.toml"
        file.write_text(easy_claims(count, chained))
        cpu, wall, summary = timed(ROOT, scratch, str(file), "--fresh", *common)
        print(f"| {count:,} claims{', each using the last' * chained} | {cpu:.1f} | {wall:.1f} | {summary} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--store", type=Path, help="in place of the bundled certificates")
    parser.add_argument("--jobs")
    parser.add_argument("--growth", action="store_true")
    given = parser.parse_args()
    common = ["--jobs", given.jobs] if given.jobs else []
    print("| run | CPU, s | wall clock, s | result |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        if given.growth:
            growth(Path(folder), common)
        else:
            store = ["--store", str(given.store.resolve())] if given.store else []
            bundled(given.peer and given.peer.resolve(), Path(folder), common, store)


if __name__ == "__main__":
    main()
