"""Makes a commit mean what it says, also where Kafka alone does not.

Kafka goes on by a topic's name when the topic is made anew, and 4.3 and 4.4 can end a transaction without writing its
marker to every partition. So the `Committer` looks at the topics before each transaction, and `Markers` finds the
transactions that hang and ends each as its coordinator decided.
"""
