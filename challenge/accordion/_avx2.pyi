from challenge.accordion._portable import *  # noqa: F403
