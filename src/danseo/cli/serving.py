"""`serve`, `mcp` and `token`."""

import danseo
from danseo.cli import options
from danseo.cli.options import Arguments, Commands, command
from danseo.cli.output import print_json, say, warn
from danseo.cli.upkeep import warn_of
from danseo.extras import require


def register(commands: Commands) -> None:
    parser = command(commands, "serve", serve)
    parser.add_argument("paths", metavar="PATH", nargs="*", default=[], help="files and folders to follow")
    parser.add_argument("--port", metavar="N", type=int, default=8000, help="default: 8000")
    parser.add_argument("--host", metavar="ADDRESS", default="127.0.0.1", help="default: this machine only")
    parser.add_argument(
        "--allow-host", metavar="NAME", action="append", default=[], help="a name by which it is reached"
    )
    parser.add_argument("--public", action="store_true", help="other machines need no token")
    parser.add_argument("--workers", metavar="N", type=int, default=1, help="processes (default: 1)")

    parser = command(commands, "token", token)
    parser.add_argument("action", choices=["create", "list", "revoke"])
    parser.add_argument("name", metavar="ID|TOKEN", nargs="?", help="the one to revoke")
    parser.add_argument("--group", action="append", default=[], help="a reader group that it stands for")
    parser.add_argument("--label", default="", help="whose it is, for the list")


def serve(given: Arguments) -> int:
    """Serve the web page and the HTTP API; with paths, keep the index in step with them."""
    require("fastapi", "server")
    from danseo.server import run
    from danseo.server.site import Site

    index = danseo.open(given.index) if given.paths else options.opened(given)
    site = Site(str(index.path), index.settings, given.host, tuple(given.allow_host), given.public)
    warn(f"Serving on http://{given.host}:{given.port}")
    run.serve(site, given.port, given.workers, given.paths, warn_of)
    return 0


def token(given: Arguments) -> int:
    """Create, list or revoke the server's tokens."""
    from danseo.tokens import Tokens

    tokens = Tokens(options.opened(given).path)
    if given.action == "create":
        say(tokens.create(given.group, given.label)[0])
    elif given.action == "revoke":
        tokens.revoke(given.name or "")
    else:
        print_json(tokens.grants())
    return 0
