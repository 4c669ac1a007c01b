version: 2
title: MNIST with variable_summaries
exercises:
  "3.1":
    title: Watch the gradients
    checks:
      - scalar: [gradients/layer1/summaries/stddev, gradients/layer2/summaries/stddev]
        says: there are summaries under gradients/layer1 and gradients/layer2
        hint: >-
          Each scope that is open goes into the tag. variable_summaries adds the scope summaries by
          itself.
      - histogram: gradients/layer1/summaries/histogram
        count: 78400
        says: layer 1's summary is of 784 x 100 numbers
        hint: Layer 1 has 784 x 100 weights. Their gradient is the first in the list.
      - histogram: gradients/layer2/summaries/histogram
        count: 1000
        says: layer 2's summary is of 100 x 10 numbers
        hint: >-
          Layer 2 has 100 x 10 weights. Their gradient is the third in the list, which is [2] in
          Python and [[3]] in R.
      - scalar: "gradients/layer[12]/summaries/stddev"
        last: {above: 0, below: 0.06}
        says: the values are as small as this network's gradients
        mistakes:
          - when: {scalar: "gradients/layer[12]/summaries/stddev", last: {above: 0.08, below: 0.2}}
            hint: These values are as large as the weights themselves. Summarise their gradients.
      - scalar: gradients/layer2/summaries/mean
        last: {about: 0, within: 0.000001}
        says: layer 2's values have the mean 0, as its gradients do
        hint: Pass the gradients to variable_summaries as they are.
    solution:
      ".":
        [gradients/layer1/summaries/histogram, gradients/layer1/summaries/max,
         gradients/layer1/summaries/mean, gradients/layer1/summaries/min,
         gradients/layer1/summaries/stddev, gradients/layer2/summaries/histogram,
         gradients/layer2/summaries/max, gradients/layer2/summaries/mean,
         gradients/layer2/summaries/min, gradients/layer2/summaries/stddev]
  "3.2":
    title: Fast, and alive
    checks:
      - run: validation
        scalar: cross_entropy
        last_step: {at_most: 100}
        says: training takes at most 100 steps
      - run: validation
        scalar: layer1/dead_units
        last: {at_least: 0, below: 0.25}
        says: fewer than a quarter of layer 1's units are dead
        mistakes:
          - when: {run: validation, hparams: {learning_rate: {above: 0.02}}}
            hint: Units die when the steps are too large. Try a lower learning rate.
      - run: validation
        scalar: cross_entropy
        last: {below: 0.28}
        says: the validation cross entropy ends below 0.28
        mistakes:
          - when: {run: validation, scalar: cross_entropy, last_step: {below: 100}}
            hint: Your log ends before step 100. You may use all 100 steps.
          - when: {run: validation, hparams: {learning_rate: {below: 0.007}}}
            hint: Your learning rate is too low for 100 steps. Try a higher one.
      - run: validation
        scalar: cross_entropy
        first: {above: 2, below: 3}
        last: {above: 0.1}
        values: {at_least: 3}
        says: the curve starts between 2 and 3, and falls as that of a new network does
        hint: Call train() on a new network, and let it write the log.
    solution:
      train: &train_3_2
        [accuracy, cross_entropy, layer1/Wx_plus_b/pre_activations, layer1/activations,
         layer1/biases/summaries/histogram, layer1/biases/summaries/max,
         layer1/biases/summaries/mean, layer1/biases/summaries/min, layer1/biases/summaries/stddev,
         layer1/dead_units, layer1/weights/summaries/histogram, layer1/weights/summaries/max,
         layer1/weights/summaries/mean, layer1/weights/summaries/min,
         layer1/weights/summaries/stddev, layer2/Wx_plus_b/pre_activations, layer2/activations,
         layer2/biases/summaries/histogram, layer2/biases/summaries/max,
         layer2/biases/summaries/mean, layer2/biases/summaries/min, layer2/biases/summaries/stddev,
         layer2/dead_units, layer2/weights/summaries/histogram, layer2/weights/summaries/max,
         layer2/weights/summaries/mean, layer2/weights/summaries/min,
         layer2/weights/summaries/stddev]
      validation: &validation_3_2
        [_hparams_/session_start_info, accuracy, cross_entropy, layer1/Wx_plus_b/pre_activations,
         layer1/activations, layer1/biases/summaries/histogram, layer1/biases/summaries/max,
         layer1/biases/summaries/mean, layer1/biases/summaries/min, layer1/biases/summaries/stddev,
         layer1/dead_units, layer1/weights/summaries/histogram, layer1/weights/summaries/max,
         layer1/weights/summaries/mean, layer1/weights/summaries/min,
         layer1/weights/summaries/stddev, layer2/Wx_plus_b/pre_activations, layer2/activations,
         layer2/biases/summaries/histogram, layer2/biases/summaries/max,
         layer2/biases/summaries/mean, layer2/biases/summaries/min, layer2/biases/summaries/stddev,
         layer2/dead_units, layer2/weights/summaries/histogram, layer2/weights/summaries/max,
         layer2/weights/summaries/mean, layer2/weights/summaries/min,
         layer2/weights/summaries/stddev]
  "3.3":
    title: Stop in time
    checks:
      - run: validation
        hparams: {examples: 200, learning_rate: 0.002, keep: 0.5}
        says: the settings are as they were
        hint: Change only steps. The other settings stay as they were.
      - run: validation
        scalar: cross_entropy
        last: {at_most: {of: min, plus: 0.005}, above: 0.7}
        says: the validation cross entropy has not begun to rise when training ends
        mistakes:
          - when: {run: validation, scalar: cross_entropy, last: {above: {of: min, plus: 0.005}}}
            hint: You stop too late. Look at the validation run's cross_entropy with smoothing at 0.
      - either:
          - {run: validation, scalar: cross_entropy, last_step: {at_least: 75}, last: {below: 0.9}}
          - {run: validation, scalar: cross_entropy, last: {below: 0.806}}
        says: it has come down to its lowest point
        mistakes:
          - when: {run: validation, scalar: cross_entropy, last_step: {below: 75}}
            hint: You stop too early. Train for 200 steps again, and find the lowest point.
      - run: train
        scalar: cross_entropy
        first: {about: 2.3403, within: 0.003}
        last: {below: 0.1}
        says: the training loss starts at 2.34, as that of network() does, and falls below 0.1
        hint: Change only steps. The other settings stay as they were.
    solution:
      train: *train_3_2
      validation: *validation_3_2
  "3.4":
    title: A third layer
    checks:
      - run: train
        graph:
          nodes: {"*layer1/*": , "*layer2/*": , "*layer3/*": }
        says: the graph has the boxes layer1, layer2 and layer3
        hint: A layer gets its box, with the name that you gave it, when the model calls it.
      - run: validation
        histogram: "*layer2/weights/summaries/histogram"
        count: 3000
        says: layer 2 has 100 x 30 weights
      - run: validation
        histogram: "*layer3/weights/summaries/histogram"
        count: 300
        says: layer 3 has 30 x 10 weights
      - run: validation
        histogram: "*layer[12]/activations"
        min: 0
        max: {above: 1}
        says: layers 1 and 2 give 0 and larger numbers, as ReLU does
        mistakes:
          - when: {run: validation, histogram: "*layer2/activations", min: {below: -1}}
            hint: Layer 2 gives negative numbers. It is no longer the last layer, so give it ReLU.
      - run: validation
        histogram: "*layer3/activations"
        min: {below: -1}
        says: layer 3 gives logits, which go below -1
        mistakes:
          - when: {run: validation, histogram: "*layer3/activations", min: {at_least: 0}}
            hint: The loss applies the softmax itself, so the last layer's activation is identity.
      - run: validation
        scalar: accuracy
        first: {at_least: 0, below: 0.4}
        last: {at_least: 0.85, below: 0.995}
        multiple_of: 0.0001
        says: the validation accuracy rises from guessing to 85% or more
        mistakes:
          - when: {run: validation, scalar: accuracy, last_step: {below: 75}}
            hint: Your log ends before step 75. Train for 75 steps or more.
    solution:
      train:
        [accuracy, cross_entropy, layer1/Wx_plus_b/pre_activations, layer1/activations,
         layer1/biases/summaries/histogram, layer1/biases/summaries/max,
         layer1/biases/summaries/mean, layer1/biases/summaries/min, layer1/biases/summaries/stddev,
         layer1/dead_units, layer1/weights/summaries/histogram, layer1/weights/summaries/max,
         layer1/weights/summaries/mean, layer1/weights/summaries/min,
         layer1/weights/summaries/stddev, layer2/Wx_plus_b/pre_activations, layer2/activations,
         layer2/biases/summaries/histogram, layer2/biases/summaries/max,
         layer2/biases/summaries/mean, layer2/biases/summaries/min, layer2/biases/summaries/stddev,
         layer2/dead_units, layer2/weights/summaries/histogram, layer2/weights/summaries/max,
         layer2/weights/summaries/mean, layer2/weights/summaries/min,
         layer2/weights/summaries/stddev, layer3/Wx_plus_b/pre_activations, layer3/activations,
         layer3/biases/summaries/histogram, layer3/biases/summaries/max,
         layer3/biases/summaries/mean, layer3/biases/summaries/min, layer3/biases/summaries/stddev,
         layer3/dead_units, layer3/weights/summaries/histogram, layer3/weights/summaries/max,
         layer3/weights/summaries/mean, layer3/weights/summaries/min,
         layer3/weights/summaries/stddev]
      validation:
        [_hparams_/session_start_info, accuracy, cross_entropy, layer1/Wx_plus_b/pre_activations,
         layer1/activations, layer1/biases/summaries/histogram, layer1/biases/summaries/max,
         layer1/biases/summaries/mean, layer1/biases/summaries/min, layer1/biases/summaries/stddev,
         layer1/dead_units, layer1/weights/summaries/histogram, layer1/weights/summaries/max,
         layer1/weights/summaries/mean, layer1/weights/summaries/min,
         layer1/weights/summaries/stddev, layer2/Wx_plus_b/pre_activations, layer2/activations,
         layer2/biases/summaries/histogram, layer2/biases/summaries/max,
         layer2/biases/summaries/mean, layer2/biases/summaries/min, layer2/biases/summaries/stddev,
         layer2/dead_units, layer2/weights/summaries/histogram, layer2/weights/summaries/max,
         layer2/weights/summaries/mean, layer2/weights/summaries/min,
         layer2/weights/summaries/stddev, layer3/Wx_plus_b/pre_activations, layer3/activations,
         layer3/biases/summaries/histogram, layer3/biases/summaries/max,
         layer3/biases/summaries/mean, layer3/biases/summaries/min, layer3/biases/summaries/stddev,
         layer3/dead_units, layer3/weights/summaries/histogram, layer3/weights/summaries/max,
         layer3/weights/summaries/mean, layer3/weights/summaries/min,
         layer3/weights/summaries/stddev]
