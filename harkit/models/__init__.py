"""The estimators that the papers need and scikit-learn lacks."""
