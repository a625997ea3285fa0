"""A clip's nearest neighbours, playing beside it: for lessons 01 and 02."""

from typing import Any

from harkit.clips.clip import Clip
from harkit.evaluation.retrieval import Library
from harkit.widgets.explorers.choosing import opening


def panels(library: Library, query: Clip, k: int) -> dict[str, Any]:
    """The k most similar clips of other people, with their vote and their precision."""
    found = library.similar(query, k)
    if found.empty:
        return {"note": "The method finds nobody in this clip, or in those of other people."}
    votes = found.label.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    right = int(votes.get(query.label, 0))
    note = (
        f"The query shows {query.label}. Votes: {', '.join(f'{n} {a}' for a, n in votes.items())}. "
        f"Share that are right (precision at {len(found)}): {right / len(found):.0%}."
    )
    return {"note": note} | {
        f"{rank}. {'✓' if label == query.label else '✗'} {label}, at {distance:.3g}": opening(
            library.clips[position]
        )
        for rank, (position, _, label, distance) in enumerate(found.itertuples(), 1)
    }
