"""`python -m tutor.mnist [flags]`"""

import tutor
from tutor.training.command import main

main(lambda flags: tutor.train_mnist(**flags))
