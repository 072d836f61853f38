from challenge.go._portable import *  # noqa: F403
