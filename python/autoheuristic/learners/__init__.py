"""The learners. They know a decision only through its `Dataset`."""

from ..settings import Settings
from .base import Learner
from .boosted import Boosted
from .cart import Classifier, Regressor
from .cost_tree import CostTree


def learner_for(settings: Settings) -> Learner:
    if settings.learner == "decision":
        return Classifier(settings) if settings.recipe == "pytorch" else CostTree(settings)
    return Regressor(settings) if settings.learner == "regression" else Boosted(settings)
