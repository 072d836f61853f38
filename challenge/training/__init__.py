"""One loop that trains every set of weights: self-play, a replay buffer, a fit, and a gate.

`train` runs it, and a `Recipe` says what is particular to one set. See docs/training.md.
"""

from challenge.training._history import Generation
from challenge.training._train import train
from challenge.training.accordion.recipe import AccordionRankingRecipe
from challenge.training.go.recipe import GoOwnershipRecipe
from challenge.training.hex.cascade import HexCascadeRecipe
from challenge.training.hex.recipe import HexCandidatesRecipe
from challenge.training.othello.control import OthelloControlRecipe
from challenge.training.othello.frontier import OthelloFrontierRecipe
from challenge.training.othello.ownership import OthelloOwnershipRecipe
from challenge.training.othello.patterns import OthelloPatternsRecipe
from challenge.training.recipe import Match, PairedTasks, Recipe, Samples
from challenge.training.resnet_recipe import ResnetRecipe

__all__ = [
    "AccordionRankingRecipe",
    "Generation",
    "GoOwnershipRecipe",
    "HexCandidatesRecipe",
    "HexCascadeRecipe",
    "Match",
    "OthelloControlRecipe",
    "OthelloFrontierRecipe",
    "OthelloOwnershipRecipe",
    "OthelloPatternsRecipe",
    "PairedTasks",
    "Recipe",
    "ResnetRecipe",
    "Samples",
    "train",
]
