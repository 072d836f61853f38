from challenge.connect4._portable import *  # noqa: F403
