"""Run by ASReview's own Python: reads a review and its starts as JSON, and prints for each start
the order in which ASReview's default model has the papers read."""

import json
import sys

import pandas
from asreview import ActiveLearningCycle, Simulate
from asreview.models.models import get_ai_config

task = json.load(sys.stdin)
papers = pandas.DataFrame(task["papers"])
orders = []
for start in task["starts"]:
    cycle = ActiveLearningCycle.from_meta(get_ai_config("elas_u4")["value"])
    cycle.n_query = task["step"]
    texts = papers[["title", "abstract"]].fillna("")
    simulation = Simulate(
        texts, papers["keep"].astype(int), cycle, stopper=task["most"], print_progress=False
    )
    simulation.label(start)
    simulation.review()
    orders.append(simulation._results["record_id"].tolist())
print(json.dumps(orders))
