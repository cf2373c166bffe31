"""What is inside a Python object, read without running any of the script's code."""

from branchsmith.worker.contents.base import attributes, is_user_class
from branchsmith.worker.contents.readers import of

__all__ = ["attributes", "is_user_class", "of"]
