from challenge.hex._portable import *  # noqa: F403
