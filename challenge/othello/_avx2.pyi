from challenge.othello._portable import *  # noqa: F403
