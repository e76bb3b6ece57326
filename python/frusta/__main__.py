"""`python -m frusta` runs the program that is in the package."""

import os
import subprocess
import sys
from pathlib import Path


def main() -> None:
    command = [str(Path(__file__).parent / "bin" / "frusta"), *sys.argv[1:]]
    if os.name == "nt":  # whose exec does not wait, and loses the status
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
