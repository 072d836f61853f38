"""The recipes that `challenge train` knows. A new one adds a line here."""

from importlib import import_module

from challenge.training.recipe import Recipe

# Each recipe's name, its module in this package, and its class.
RECIPES = {
    "resnet": ("resnet_recipe", "ResnetRecipe"),
    "hex-candidates": ("hex.recipe", "HexCandidatesRecipe"),
    "hex-cascade": ("hex.cascade", "HexCascadeRecipe"),
    "othello-patterns": ("othello.patterns", "OthelloPatternsRecipe"),
    "othello-frontier": ("othello.frontier", "OthelloFrontierRecipe"),
    "othello-ownership": ("othello.ownership", "OthelloOwnershipRecipe"),
    "othello-control": ("othello.control", "OthelloControlRecipe"),
    "go-ownership": ("go.recipe", "GoOwnershipRecipe"),
    "accordion-ranking": ("accordion.recipe", "AccordionRankingRecipe"),
}


def recipe_class(name: str) -> type[Recipe]:
    if name not in RECIPES:
        raise ValueError(f"{name!r:.40} is not a recipe: choose from {', '.join(RECIPES)}")
    module, attribute = RECIPES[name]
    found: type[Recipe] = getattr(import_module(f"challenge.training.{module}"), attribute)
    return found
