"""Starts the system's own Chromium. The benchmark uses this too."""

import os
import shutil

CHROMIUM = shutil.which("chromium")
_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def launch(playwright):
    # Chromium's sandbox does not start as root.
    return playwright.chromium.launch(
        executable_path=CHROMIUM, chromium_sandbox=os.geteuid() != 0, args=_QUIET
    )
