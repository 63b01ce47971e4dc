"""Naive Bayes, logistic regression and the majority class."""
