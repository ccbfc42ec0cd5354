"""Plans what to buy, rent or call to serve a portfolio of AI workloads."""

__version__ = "0.1.0"
