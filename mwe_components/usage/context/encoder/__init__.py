"""A transformer that turns each occurrence into a vector, run by ONNX Runtime."""
