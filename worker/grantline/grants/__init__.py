"""Article → grants: sentences, Naive Bayes, candidate numbers, trees, funders."""
