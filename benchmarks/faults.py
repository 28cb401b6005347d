"""What looking after the book's index costs: verifying it, checking it, and removing without a trace."""

import shutil

from benchmarks.processes import DANSEO, run
from benchmarks.startup import QUERY
from benchmarks.table import print_table
from benchmarks.workspace import Workspace


def main() -> None:
    args = Workspace.parser(__doc__).parse_args()
    workspace = Workspace(args.data, args.work)
    original = workspace.prepared(
        "index-book", lambda path: run([DANSEO, "index", workspace.book(), "--index", path])
    )
    run([DANSEO, "search", QUERY, "--index", original])  # fills the kernel and bytecode caches
    index = shutil.copytree(original, workspace.cleared("index-faults"))
    steps = {
        "`search`, first after the folder was copied": ["search", QUERY],
        "`search` again": ["search", QUERY],
        "`check`": ["check"],
        "`remove` one article": ["remove", "근로기준법:제60조"],
        "`remove` one statute with its addenda": ["remove", "근로기준법"],
    }
    print_table(
        ["Whole process, on the book", "Seconds"],
        [[name, f"{run([DANSEO, *step, '--index', index]).seconds:.2f}"] for name, step in steps.items()],
    )
    shutil.rmtree(index)


if __name__ == "__main__":
    main()
