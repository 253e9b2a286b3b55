"""Invented papers and people."""

ABSTRACT = (
    "Agents that are paid by a learned reward model drift towards its blind spots. We measure this "
    "drift in twelve invented warehouses, find that it grows with the square root of training time, "
    "and propose a cheap audit that halves it without any additional human labels."
)
OTHER_ABSTRACT = (
    "Folding wet laundry defeats most two-armed robots because the cloth clings to itself. With "
    "twenty demonstrations and a fingertip sensor, our controller separates the layers and folds "
    "towels, shirts and sheets at a steady pace."
)
TEAM = ["Tavi Orm", "Nela Brisk", "Ruolan Qiu"]
FULL = {"title": "Slow Reward Drift", "authors": TEAM, "abstract": ABSTRACT}
UNTITLED = {"authors": TEAM[:2], "authors_truncated": True, "abstract": ABSTRACT}
LAUNDRY = {"title": "Folding Wet Laundry", "authors": TEAM, "abstract": OTHER_ABSTRACT}


def numbered(count, **fields):
    return [{"title": f"Study {number}", **fields} for number in range(count)]
