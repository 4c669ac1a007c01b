"9.1":
  - right: the rate is the one that inspect_log recommends
    python: {"0.01": "0.001"}
  - wrong: the rate is now too low
    python: {"0.01": "0.0001"}
"9.2":
  - wrong: the pooling still takes the average
    python: {MaxPooling2D: AveragePooling2D}
  - wrong: conv2 is still padded
    r: {"16L, 3L,": '16L, 3L, padding = "same",'}
"9.3":
  - right: the layer is a Keras Dense, called inside a scope
    python:
      'nn_layer(hidden_units, hidden_units, "extra", tf.nn.relu, seed)': >-
        tf.keras.layers.Dense(hidden_units, "relu", name="extra"); extra.build([None, hidden_units])
      hidden = extra(layer1(x)): >-
        hidden = layer1(x)\n        with tf.name_scope('mine'): hidden = extra(hidden)
  - wrong: the layer has other units than layer1
    python:
      'hidden_units, hidden_units, "extra"': 'hidden_units, 50, "extra"'
      script.write_text(code): 'script.write_text(code.replace("layer2 = nn_layer(hidden_units", "layer2 = nn_layer(50"))'
  - wrong: the layer has no ReLU
    python: {tf.nn.relu: tf.identity}
