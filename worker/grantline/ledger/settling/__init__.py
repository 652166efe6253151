"""An article's `facts` → all that follows from them, whatever their order of arrival.

`rows` stores the answer, its search `terms`, the `tasks` that it leaves for people, and its message in the outbox.
"""
