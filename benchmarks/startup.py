"""What a whole `danseo` process costs: the very first search, a search of the book, and --help."""

import os
import sys
from pathlib import Path
from statistics import median

from benchmarks.processes import DANSEO, run
from benchmarks.table import print_table
from benchmarks.workspace import Workspace

PARTS = ("first", "book", "help")
QUERY = "밀폐공간 산소 농도 측정"
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def typical_seconds(command: list[str | Path], repeats: int) -> float:
    run(command)  # fills the kernel, bytecode and file caches
    return median(run(command).seconds for _ in range(repeats))


def first_search(workspace: Workspace) -> None:
    """Indexes and searches the examples twice, each time into a new index, from an empty kernel cache."""
    env = {**os.environ, "NUMBA_CACHE_DIR": str(workspace.cleared("kernels"))}
    cold, warm = (
        run([DANSEO, "search", QUERY, EXAMPLES, "--index", workspace.cleared("index-examples")], env)
        for _ in range(2)
    )
    print_table(
        ["Indexing and searching examples/", "Seconds", "Seconds more", "Against cached"],
        [
            [
                name,
                f"{done.seconds:.2f}",
                f"{done.seconds - warm.seconds:.2f}",
                f"{done.seconds / warm.seconds:.1f}x",
            ]
            for name, done in (("kernels cached", warm), ("first ever", cold))
        ],
    )
    print(f"The first search said: {cold.stderr.strip() or 'nothing'}\n")


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="what to time")
    parser.add_argument("--repeats", type=int, default=7, help="their median is reported")
    args = parser.parse_args()
    workspace = Workspace(args.data, args.work)
    if "first" in args.parts:
        first_search(workspace)

    commands: dict[str, list[str | Path]] = {}
    if "help" in args.parts:
        commands["`danseo --help`"] = [DANSEO, "--help"]
    if "book" in args.parts:
        index = workspace.folder / "index-book"
        run([DANSEO, "index", workspace.book(), "--index", index])
        commands["`danseo search` on the book"] = [DANSEO, "search", QUERY, "--index", index]
    if commands:
        bare = typical_seconds([sys.executable, "-c", "pass"], args.repeats)
        seconds = {name: typical_seconds(command, args.repeats) for name, command in commands.items()}
        print_table(
            ["Whole process", "Seconds", f"Against starting Python ({bare:.3f} s)"],
            [[name, f"{spent:.3f}", f"{spent / bare:.1f}x"] for name, spent in seconds.items()],
        )


if __name__ == "__main__":
    main()
