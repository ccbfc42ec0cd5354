"""Memory and speed of one model replica. Pure numpy: no money and no solver."""
