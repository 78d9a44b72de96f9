"""A program of its own: when its input closes, it deletes the folder that it was given.

The app holds the other end, so this happens however the app ends: a closed window gives it no time itself.
"""

import os
import shutil
import sys
import time

if __name__ == "__main__":
    sys.stdin.read()
    for _ in range(100):  # Windows deletes no file until the workers have let go of it.
        shutil.rmtree(sys.argv[1], ignore_errors=True)
        if not os.path.exists(sys.argv[1]):
            break
        time.sleep(0.1)
