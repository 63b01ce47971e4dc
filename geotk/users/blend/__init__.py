"""The default classifier: its signals, the mention graph, and their weights."""
