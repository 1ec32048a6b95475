#!/usr/bin/env python3
"""Counts the blocks of each kind around a world's origin, through the pipe."""

import argparse
import struct
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, product

Position = tuple[int, ...]

RADIUS, HEIGHT, CHUNK_SIDE, CHUNK_CELLS = 64, 256, 16, 4096
# With this many requests unanswered, no thread of the server runs dry.
IN_FLIGHT = 256


def fetch(command: list[str], origins: Iterable[Position]
          ) -> Iterator[tuple[Position, tuple[int, ...]]]:
    """Yields each chunk's origin and block IDs, in the server's order."""
    unsent = iter(origins)
    pending = 0
    with subprocess.Popen([*command, "--errorReplies"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        while True:
            # Topping up in batches saves a system call for each request.
            if pending <= IN_FLIGHT // 2:
                batch = [b"getData %d %d %d resultBlock Block\n" % origin
                         for origin in islice(unsent, IN_FLIGHT - pending)]
                server.stdin.writelines(batch)
                server.stdin.flush()
                pending += len(batch)
            if pending == 0:
                return
            header = server.stdout.readline().decode()
            if not header.startswith("data "):
                sys.exit(header.strip() or "the server has stopped")
            _, x, y, z, _, size = header.split()
            payload = server.stdout.read(int(size))
            pending -= 1
            ids = struct.unpack(f"<{int(size) // 2}H", payload)
            yield (int(x), int(y), int(z)), ids


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("seed", type=int)
    parser.add_argument("--woglac", default="woglac", help="the executable")
    args = parser.parse_args()
    command = [args.woglac, "-f", args.source, "-s", str(args.seed)]

    listing = subprocess.run([*command, "--blockList"], stdout=subprocess.PIPE)
    if listing.returncode != 0:
        sys.exit(listing.returncode)
    uids = ["block.air", "block.undefined", *listing.stdout.decode().split()]
    for number, uid in enumerate(uids):
        command += ["-m", f"{uid}={number}"]

    side = range(-RADIUS, RADIUS, CHUNK_SIDE)
    origins = product(side, side, range(0, HEIGHT, CHUNK_SIDE))
    counts: Counter[str] = Counter()
    for _, ids in fetch(command, origins):
        # An export that does not vary along every axis has fewer records.
        for number, count in Counter(ids).items():
            counts[uids[number]] += count * CHUNK_CELLS // len(ids)
    for uid, count in sorted(counts.items()):
        print(uid, count)


if __name__ == "__main__":
    main()
