"""Grantline on Kafka. Each part imports only those below it.

tools/         what operators do to the topics: submit, tail, dead letters, the backlog, models
worker/        the loop that commits each batch of results together with its offsets
transactions/  sees that each commit becomes visible, and that its offsets belong to their topic
poison/        keeps an event that crashes or hangs from stopping its partition
processor.py   a message → its result; canary.py is the known-good article that tells whose fault a failure is
monitoring/    metrics, logs and health
kafka/         the client
"""
