"""`tutor doctor`"""

import argparse
import sys

from tutor.checkup import doctor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    print("Trying Python, TensorFlow, R and Jupyter ...", file=sys.stderr)
    checkup = doctor()
    print(checkup)
    return 0 if checkup.healthy else 1
