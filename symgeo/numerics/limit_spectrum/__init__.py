"""The limiting sample spectrum of any true covariance."""
