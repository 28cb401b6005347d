"""A walk as a tree of lines, or as a Mermaid flowchart."""

import re
from collections import defaultdict
from collections.abc import Iterator

from danseo.citations import Edge
from danseo.graph.results import Graph, Node, Proposal

_SPECIAL = re.compile(r"[^\w :./()ㆍ·-]|_")


def label(edge: Edge) -> str:
    if isinstance(edge, Proposal):
        return f"{edge.relation}, model-made"
    return edge.kind if edge.status == "resolved" else f"{edge.kind}, {edge.status}"


def tree(graph: Graph) -> Iterator[str]:
    """Each passage once, under the one it was first reached from, and then what is not indexed."""
    below: dict[str, dict[str, str]] = defaultdict(dict)
    for node in graph.nodes:
        if node.via is not None:
            edge = graph.edges[node.via]
            parent, arrow = (edge.source, "→") if edge.target == node.id else (edge.target, "←")
            below[parent][node.id] = f"{arrow} {_name(node)}  [{label(edge)}]"
    reached = {node.id for node in graph.nodes}
    for edge in graph.edges:
        if edge.target not in reached:
            below[edge.source].setdefault(edge.target, f"→ {edge.target}  [{label(edge)}]")

    def branches(parent: str, indent: str) -> Iterator[str]:
        children = below.get(parent, {})
        for number, (child, line) in enumerate(children.items(), 1):
            fork, stem = ("└─", "   ") if number == len(children) else ("├─", "│  ")
            yield f"{indent}{fork}{line}"
            yield from branches(child, indent + stem)

    yield _name(graph.nodes[0])
    yield from branches(graph.nodes[0].id, "")


def mermaid(graph: Graph) -> Iterator[str]:
    names = {node.id: _name(node) for node in graph.nodes}
    names |= {edge.target: edge.target for edge in graph.edges if edge.target not in names}
    numbers = {name: number for number, name in enumerate(names)}
    yield "flowchart LR"
    for number, name in enumerate(names.values()):
        escaped = _SPECIAL.sub(lambda letter: f"#{ord(letter[0])};", name)
        yield f'    n{number}["{escaped}"]'
    yield from dict.fromkeys(
        f"    n{numbers[edge.source]} {'-->' if edge.status == 'resolved' else '-.->'}"
        f"|{label(edge)}| n{numbers[edge.target]}"
        for edge in graph.edges
    )
    yield from (f"    %% {note}" for note in graph.notes)


def _name(node: Node) -> str:
    return node.id if node.id.endswith(f"#{node.title}") else f"{node.id} {node.title}".strip()
