#!/usr/bin/env python3
"""Keeps rings of ever coarser terrain round a player who walks east."""

import argparse
import json
import struct
import subprocess
import sys
from itertools import product
from typing import NamedTuple

EXPORT = "resultBlock"
CHUNK_SIDE, LOWEST, HIGHEST = 16, 0, 255
# Each ring has twice the step of the one within it, and so reaches twice as
# far with as many columns: this many of the next ring's to each side.
STEPS, REACH = (1, 2, 4, 8, 16, 32, 64), 1
# Further out, trees are not worth growing.
LAST_STEP_WITH_STRUCTURES = 2


class Chunk(NamedTuple):
    x: int
    y: int
    z: int
    step: int

    def line(self, command: str, type_name: str = "") -> str:
        bare = " bare" if self.step > LAST_STEP_WITH_STRUCTURES else ""
        return (f"{command} {self.x} {self.y} {self.z} {EXPORT} {type_name}"
                f" step={self.step}{bare}")


def rings_around(x: int, y: int) -> set[Chunk]:
    """Chunks that cover the land out to the horizon, each place once."""
    chunks = set()
    for step in STEPS:
        side = CHUNK_SIDE * step

        def span(centre: int, unit: int) -> range:
            first = (centre // unit - REACH) * unit
            return range(first, first + (2 * REACH + 1) * unit, side)

        # The finer ring fills whole columns of this one.
        hole = set(product(span(x, side), span(y, side)) if step > 1 else ())
        columns = set(product(span(x, 2 * side), span(y, 2 * side))) - hole
        heights = range(LOWEST // side * side, HIGHEST + 1, side)
        chunks |= {Chunk(east, north, z, step)
                   for east, north in columns for z in heights}
    return chunks


class Client:
    def __init__(self, server: "subprocess.Popen[bytes]") -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies = server.stdin, server.stdout
        self.wanted: set[Chunk] = set()
        self.asked: set[Chunk] = set()
        # A payload of one record stands for a chunk full of that block.
        self.loaded: dict[Chunk, bytes] = {}
        self.cancelled = 0

    def send(self, lines: list[str]) -> None:
        self.requests.write("".join(line + "\n" for line in lines).encode())
        self.requests.flush()

    def receive(self) -> tuple[str, bytes]:
        """Reads one reply, and gives its kind and its payload."""
        words = self.replies.readline().decode().split()
        if not words or words[0] == "error":
            sys.exit(" ".join(words) or "the server has stopped")
        size_at = {"info": 1, "surface": 4, "data": 5}.get(words[0])
        payload = self.replies.read(int(words[size_at])) if size_at else b""
        if words[0] in ("data", "cancelled"):
            step = next(word for word in words if word.startswith("step="))
            x, y, z = map(int, words[1:4])
            self.arrive(Chunk(x, y, z, int(step.removeprefix("step="))),
                        payload)
        return words[0], payload

    def arrive(self, chunk: Chunk, payload: bytes) -> None:
        self.asked.remove(chunk)
        self.cancelled += not payload
        if chunk in self.wanted and payload:
            self.loaded[chunk] = payload
        elif chunk in self.wanted:  # The player has come back for it.
            self.ask({chunk})

    def ask(self, chunks: set[Chunk]) -> None:
        self.asked |= chunks
        self.send([chunk.line("getData", "Block") for chunk in chunks])

    def answer_to(self, line: str, kind: str) -> bytes:
        """Chunks that come in the meantime are kept."""
        self.send([line])
        while (reply := self.receive())[0] != kind:
            pass
        return reply[1]

    def move_to(self, x: int, y: int) -> None:
        before, self.wanted = self.wanted, rings_around(x, y)
        self.loaded = {chunk: payload for chunk, payload in self.loaded.items()
                       if chunk in self.wanted}
        left_behind = (before - self.wanted) & self.asked
        self.send([f"focus {x} {y}",
                   *(chunk.line("cancel") for chunk in left_behind)])
        self.ask(self.wanted - self.asked - self.loaded.keys())

    def ground_at(self, x: int, y: int) -> tuple[int, int]:
        """The height and the ID of the highest block."""
        line = f"getSurface {x} {y} {EXPORT} {LOWEST} {HIGHEST}"
        surface = struct.unpack("<256i256H", self.answer_to(line, "surface"))
        column = x % CHUNK_SIDE + y % CHUNK_SIDE * CHUNK_SIDE
        return surface[column], surface[256 + column]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("seed", type=int)
    parser.add_argument("--strides", type=int, default=10)
    parser.add_argument("--woglac", default="woglac", help="the executable")
    args = parser.parse_args()
    command = [args.woglac, "-f", args.source, "-s", str(args.seed),
               "--autoMapping", "--errorReplies", "--compactReplies"]

    with subprocess.Popen(command, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as server:
        client = Client(server)
        info = json.loads(client.answer_to("getInfo", "info"))
        uids = {number: uid for uid, number in info["blocks"].items()}
        for x in range(0, 40 * args.strides, 40):
            client.move_to(x, 0)
            height, block = client.ground_at(x, 0)
            # A game would draw a frame here. It needs the near chunks first.
            while any(chunk.step == 1 for chunk in client.asked):
                client.receive()
            print(f"at {x} 0 {height} on {uids[block]}: {len(client.loaded)}"
                  f" of {len(client.wanted)} chunks")
        while client.asked:
            client.receive()
        area = sum(chunk.step ** 2 for chunk in client.loaded if chunk.z == 0)
        print(f"{len(client.loaded)} chunks cover {area} columns of chunks;"
              f" {client.cancelled} were cancelled")


if __name__ == "__main__":
    main()
