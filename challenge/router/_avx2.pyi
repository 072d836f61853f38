from challenge.router._portable import *  # noqa: F403
