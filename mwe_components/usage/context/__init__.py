"""The context of each occurrence, and the models that turn it into features."""
