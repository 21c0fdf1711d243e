"""The speed targets, each as a ratio of two times taken in one run."""
