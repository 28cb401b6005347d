"""Scores searches against a BEIR folder of queries and labels."""

from danseo.evaluation.experiment import evaluate
from danseo.evaluation.results import Comparison, Evaluation, Outcome, Scores

__all__ = ["Comparison", "Evaluation", "Outcome", "Scores", "evaluate"]
