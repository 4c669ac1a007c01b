"""`python -m tutor.mnist [flags]`"""

import tutor

# The lambda keeps TensorFlow from loading before the flags are checked.
tutor.run_from_shell(lambda **flags: tutor.train_mnist(**flags))
