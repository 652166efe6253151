import time


def wait_for(condition, what="the condition", timeout=120, pause=0.05):
    """Returns the first true value of `condition()`. `what` is a text, or a function that gives one on failure."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for {what() if callable(what) else what}")
        time.sleep(pause)
    return value
