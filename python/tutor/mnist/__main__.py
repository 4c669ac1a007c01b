"""`python -m tutor.mnist [flags]`"""

from tutor.training.command import main

main()
