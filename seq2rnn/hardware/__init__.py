"""The process's settings, devices, clusters and signals."""
