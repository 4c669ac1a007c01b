version: 1
title: MNIST with variable_summaries
exercises:
  "3.1":
    title: Watch the gradients
    hint: Call variable_summaries inside the block, as section 2 does.
    checks:
      - scalar: [gradients/layer1/summaries/stddev, gradients/layer2/summaries/stddev]
        hint: >-
          Open the scope gradients, and inside it layer1 and layer2 in turn. variable_summaries
          adds the scope summaries by itself.
      - histogram: gradients/layer1/summaries/histogram
        count: 78400
        hint: Layer 1 has 784 x 100 weights. Their gradient is the first in the list.
      - histogram: gradients/layer2/summaries/histogram
        count: 1000
        hint: >-
          Layer 2 has 100 x 10 weights. Their gradient is the third in the list, which is [2] in
          Python and [[3]] in R.
      - scalar: "gradients/*/summaries/stddev"
        last: {above: 0, below: 0.06}
        says: the values are as small as this network's gradients
        hint: These look like the weights themselves. Summarise their gradients.
  "3.2":
    title: Fast, and alive
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: test
        scalar: cross_entropy
        last_step: {at_most: 100}
        hint: Keep steps at 100, and change the learning rate.
      - run: test
        scalar: layer1/dead_units
        last: {below: 0.25}
        hint: Units die when the steps are too large. Try a lower learning rate.
      - run: test
        scalar: cross_entropy
        last: {below: 0.28}
        hint: >-
          If the loss is still falling smoothly at the end, raise the rate. If it jumps about,
          lower it. A factor of two or three is a good step.
  "3.3":
    title: Stop in time
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: test
        hparams: {examples: 200, learning_rate: 0.002, keep: 0.5}
        hint: Change only steps. The other settings stay as they were.
      - run: test
        scalar: cross_entropy
        last: {at_most: {of: min, plus: 0.005}}
        says: the test loss has not begun to rise when training ends
        hint: You stop too late. Look at the test run's cross_entropy with smoothing at 0.
      - run: test
        scalar: cross_entropy
        last: {below: 0.9}
        says: the test loss has reached the bottom of its valley
        hint: You stop too early. Train for 200 steps again, and find the lowest point.
  "3.4":
    title: A third layer
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: train
        graph:
          scopes: [layer1, layer2, layer3]
        hint: Make a layer named layer3, and call it in the model.
      - run: test
        histogram: layer2/weights/summaries/histogram
        count: 3000
        hint: Layer 2 takes 100 inputs and has 30 units.
      - run: test
        histogram: layer3/weights/summaries/histogram
        count: 300
        hint: Layer 3 takes 30 inputs and has 10 units, one for each digit.
      - run: train
        graph:
          nodes: {"layer1/Relu*": Relu, "layer2/Relu*": Relu}
        says: layers 1 and 2 use ReLU
        hint: Without an activation between them, two layers can do no more than one.
      - run: test
        histogram: layer3/activations
        min: {below: 0}
        says: layer 3 gives logits, which can be negative
        hint: The loss applies the softmax itself. Give the last layer the activation identity.
      - run: test
        scalar: accuracy
        last: {at_least: 0.85}
        hint: Keep the learning rate as it was, and train for 75 steps or more.
