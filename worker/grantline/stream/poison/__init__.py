"""Keeps one event from stopping a partition for ever, without condemning an innocent one.

A replica that dies leaves a note on the group's offsets, from which its successor knows the `Suspects`. `Isolation`
runs those in a `Sandbox`, a child process, and only an event that is seen to kill the child is refused. `Retries`
bounds the wait for a content file that keeps failing.
"""
