"""Weka's classifiers that scikit-learn lacks, with Weka's default settings."""
