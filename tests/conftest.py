import os

# Where this is set, each of the hundreds of commands that the tests start compiles the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
