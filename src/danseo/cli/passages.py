"""`show` and `export`."""

from danseo.cli import options
from danseo.cli.hits import place, print_heading
from danseo.cli.options import Arguments, Commands, command
from danseo.cli.output import print_json, say, style


def register(commands: Commands) -> None:
    parser = command(commands, "show", show)
    parser.add_argument("id", metavar="ID")
    options.add_view(parser)

    parser = command(commands, "export", export)
    parser.add_argument("what", choices=["passages"])
    options.add_view(parser)


def show(given: Arguments) -> int:
    """Print one passage in full."""
    passage = options.opened(given).passage(given.id, **options.view(given))
    if given.json:
        print_json(passage)
        return 0
    print_heading(passage)
    say(f"\n{passage.text}\n")
    say(style(place(passage), "dim"))
    return 0


def export(given: Arguments) -> int:
    """Print every passage as JSON Lines."""
    for passage in options.opened(given).passages(**options.view(given)):
        print_json(passage)
    return 0
