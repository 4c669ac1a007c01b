"3.1":
  - wrong: the scope gradients is missing
    python: {', tf.name_scope("gradients")': ""}
  - wrong: the first gradient is counted from 1
    python: {"gradients[0]": "gradients[1]"}
  - wrong: layer 2 gets the second gradient
    r: {"gradients[[3]]": "gradients[[2]]"}
  - wrong: the weights are summarised
    python: {"(gradients[": "(tape.watched_variables()["}
"3.2":
  - wrong: training stops after 25 steps
    python: {steps=100: steps=25}
  - wrong: the rate is too low
    python: {"0.01": "0.002"}
  - wrong: the rate is still too high
    python: {"0.01": "0.045"}
  - wrong: training takes more steps
    python: {steps=100: steps=125}
"3.3":
  - wrong: training stops between two measurements, too late
    python: {steps=75: steps=99}
  - wrong: training stops too early
    python: {steps=75: steps=50}
  - wrong: there are more examples
    python: {examples=200: examples=2000, steps=75: steps=25}
"3.4":
  - wrong: training stops after 25 steps
    python: {steps=75: steps=25}
  - wrong: layer 2 has no ReLU
    python: {'"layer2", tf.nn.relu': '"layer2", tf.identity', steps=75: steps=1}
  - wrong: layer 3 has a softmax
    python: {'"layer3", tf.identity': '"layer3", tf.nn.softmax', steps=75: steps=1}
