version: 2
title: MNIST with variable_summaries
exercises:
  "3.1":
    title: Watch the gradients
    hint: Call variable_summaries inside the block, as section 2 does.
    checks:
      - scalar: [gradients/layer1/summaries/stddev, gradients/layer2/summaries/stddev]
        says: there are summaries under gradients/layer1 and gradients/layer2
        hint: >-
          Open the scope gradients, and inside it first layer1 and then layer2. variable_summaries
          adds the scope summaries by itself.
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
      - scalar: "gradients/*/summaries/stddev"
        last: {above: 0, below: 0.06}
        says: the values are as small as this network's gradients
        hint: These look like the weights themselves. Summarise their gradients.
      # The gradients of a softmax cross entropy add up to zero over the ten digits.
      - scalar: gradients/layer2/summaries/mean
        last: {about: 0, within: 0.000001}
        says: the values are the gradients of the cross entropy
        hint: Pass the gradients to variable_summaries as they are, without changing them.
    solution:
      ".":
        [gradients/layer1/summaries/histogram, gradients/layer1/summaries/max,
         gradients/layer1/summaries/mean, gradients/layer1/summaries/min,
         gradients/layer1/summaries/stddev, gradients/layer2/summaries/histogram,
         gradients/layer2/summaries/max, gradients/layer2/summaries/mean,
         gradients/layer2/summaries/min, gradients/layer2/summaries/stddev]
  "3.2":
    title: Fast, and alive
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: validation
        scalar: cross_entropy
        last_step: {at_most: 100}
        says: training takes at most 100 steps
        hint: Keep steps at 100, and change the learning rate.
      - run: validation
        scalar: layer1/dead_units
        last: {at_least: 0, below: 0.25}
        says: fewer than a quarter of layer 1's units are dead
        hint: Units die when the steps are too large. Try a lower learning rate.
      - either:
          - {run: validation, scalar: cross_entropy, last: {below: 0.28}}
          - {run: validation, scalar: layer1/weights/summaries/stddev, last: {above: 0.12}}
        says: the learning rate is not too low
        hint: The loss is still falling smoothly at the end. Try two or three times your rate.
      - run: validation
        scalar: cross_entropy
        last: {below: 0.28}
        says: the validation cross entropy ends below 0.28
        hint: The loss jumps about, so the rate is still too high. Try a half or a third of it.
      - run: validation
        scalar: cross_entropy
        first: {above: 2, below: 3}
        at: {25: {below: 1}}
        last: {above: 0.1}
        values: {at_least: 3}
        says: the curve is that of a new network that learns
        hint: &real Call train() on a new network, and let it write the log.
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
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: validation
        hparams: {examples: 200, learning_rate: 0.002, keep: 0.5}
        says: the settings are as they were
        hint: Change only steps. The other settings stay as they were.
      - run: validation
        scalar: cross_entropy
        last: {at_most: {of: min, plus: 0.005}}
        says: the validation loss has not begun to rise when training ends
        hint: You stop too late. Look at the validation run's cross_entropy with smoothing at 0.
      - run: validation
        scalar: cross_entropy
        last: {below: 0.9}
        last_step: {at_least: 75}
        says: the validation loss has reached its lowest point
        hint: You stop too early. Train for 200 steps again, and find the lowest point.
      - run: validation
        scalar: cross_entropy
        first: {above: 2, below: 3}
        at: {25: {above: 0.9, below: 1.4}}
        last: {above: 0.7}
        says: the curve is that of a new network that learns from 200 images
        hint: *real
    solution:
      train: *train_3_2
      validation: *validation_3_2
  "3.4":
    title: A third layer
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: train
        graph:
          nodes: {"layer1/*": , "layer2/*": , "layer3/*": }
        says: the graph has the boxes layer1, layer2 and layer3
        hint: Make a layer named layer3, and call it in the model.
      - run: validation
        histogram: layer2/weights/summaries/histogram
        count: 3000
        says: layer 2 has 100 x 30 weights
        hint: Layer 2 takes 100 inputs and has 30 units.
      - run: validation
        histogram: layer3/weights/summaries/histogram
        count: 300
        says: layer 3 has 30 x 10 weights
        hint: Layer 3 takes 30 inputs and has 10 units, one for each digit.
      - run: train
        graph:
          nodes: {"layer1/Relu*": Relu, "layer2/Relu*": Relu}
        says: layers 1 and 2 use ReLU
        hint: >-
          Layer 2 is no longer the last, so give it ReLU. Without an activation between them, two
          layers can do no more than one.
      - run: validation
        histogram: layer3/activations
        min: {below: 0}
        says: layer 3 gives logits, which can be negative
        hint: The loss applies the softmax itself. Give the last layer the activation identity.
      - run: validation
        scalar: accuracy
        first: {at_least: 0, below: 0.4}
        last: {at_least: 0.85, below: 0.995}
        multiple_of: 0.0001
        says: the validation accuracy rises from guessing to 85% or more
        hint: Keep the learning rate as it was, and train for 75 steps or more.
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
