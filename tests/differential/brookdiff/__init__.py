"""Random Brook kernels, checked against an evaluator that shares nothing with the translator."""
