"""What people at the desk need of the ledger, beyond what programs do.

`logins` has passwords and sessions. `queues` deals the articles that need a person, each to one person at a time.
`overview` counts how the work and the models are doing.
"""
