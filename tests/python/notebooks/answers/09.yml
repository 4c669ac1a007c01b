"9.1":
  - wrong: the rate is now too low
    python: {"0.01": "0.0001"}
"9.2":
  - wrong: the pooling still takes the average
    python: {MaxPooling2D: AveragePooling2D}
  - wrong: conv2 is still padded
    r: {"16L, 3L,": '16L, 3L, padding = "same",'}
"9.3":
  - wrong: the layer has no ReLU
    python: {tf.nn.relu: tf.identity}
