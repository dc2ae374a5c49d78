"""A module for each task: its reading, its examples, its model, its loss and its metric.

To add a task, write a subclass of `Task` and list it in `registry`.
"""
