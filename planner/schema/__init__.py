"""The types of cases and catalogs, and the loader that reads them."""
