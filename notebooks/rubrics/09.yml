version: 2
title: Your own model
exercises:
  "9.1":
    title: Cure another illness
    checks:
      - run: validation
        scalar: accuracy
        points: {at_most: 6}
        says: training takes at most six epochs
      - inspect: healthy
        says: inspect_log() finds no error or warning
        hint: Run inspect_log on the exercise's folder, and fix what it finds.
        mistakes:
          - when: {inspect: [rate-too-high]}
            hint: The learning rate is too high. Try a tenth of it.
          - when: &slow {inspect: [rate-too-low]}
            hint: &faster The learning rate is too low for six epochs. Try ten times as much.
      - run: validation
        scalar: accuracy
        last: {at_least: 0.85, below: 0.995}
        says: the validation accuracy ends at 85% or more
        mistakes:
          - {when: *slow, hint: *faster}
      - run: train
        scalar: loss
        ratio: {above: 0, below: 0.9}
        values: {at_least: 2}
        says: the training loss falls
        hint: Call train() on a new model, and let it write the log.
    solution:
      train: &train_9_1
        [accuracy, conv1/activations/dead_units, conv1/activations/summaries/histogram,
         conv1/activations/summaries/max, conv1/activations/summaries/mean,
         conv1/activations/summaries/min, conv1/activations/summaries/stddev,
         conv1/gradients/bias/summaries/histogram, conv1/gradients/bias/summaries/max,
         conv1/gradients/bias/summaries/mean, conv1/gradients/bias/summaries/min,
         conv1/gradients/bias/summaries/stddev, conv1/gradients/kernel/summaries/histogram,
         conv1/gradients/kernel/summaries/max, conv1/gradients/kernel/summaries/mean,
         conv1/gradients/kernel/summaries/min, conv1/gradients/kernel/summaries/stddev,
         conv1/weights/bias/summaries/histogram, conv1/weights/bias/summaries/max,
         conv1/weights/bias/summaries/mean, conv1/weights/bias/summaries/min,
         conv1/weights/bias/summaries/stddev, conv1/weights/kernel/summaries/histogram,
         conv1/weights/kernel/summaries/max, conv1/weights/kernel/summaries/mean,
         conv1/weights/kernel/summaries/min, conv1/weights/kernel/summaries/stddev,
         conv2/activations/dead_units, conv2/activations/summaries/histogram,
         conv2/activations/summaries/max, conv2/activations/summaries/mean,
         conv2/activations/summaries/min, conv2/activations/summaries/stddev,
         conv2/gradients/bias/summaries/histogram, conv2/gradients/bias/summaries/max,
         conv2/gradients/bias/summaries/mean, conv2/gradients/bias/summaries/min,
         conv2/gradients/bias/summaries/stddev, conv2/gradients/kernel/summaries/histogram,
         conv2/gradients/kernel/summaries/max, conv2/gradients/kernel/summaries/mean,
         conv2/gradients/kernel/summaries/min, conv2/gradients/kernel/summaries/stddev,
         conv2/weights/bias/summaries/histogram, conv2/weights/bias/summaries/max,
         conv2/weights/bias/summaries/mean, conv2/weights/bias/summaries/min,
         conv2/weights/bias/summaries/stddev, conv2/weights/kernel/summaries/histogram,
         conv2/weights/kernel/summaries/max, conv2/weights/kernel/summaries/mean,
         conv2/weights/kernel/summaries/min, conv2/weights/kernel/summaries/stddev,
         flatten/activations/summaries/histogram, flatten/activations/summaries/max,
         flatten/activations/summaries/mean, flatten/activations/summaries/min,
         flatten/activations/summaries/stddev, logits/activations/summaries/histogram,
         logits/activations/summaries/max, logits/activations/summaries/mean,
         logits/activations/summaries/min, logits/activations/summaries/stddev,
         logits/gradients/bias/summaries/histogram, logits/gradients/bias/summaries/max,
         logits/gradients/bias/summaries/mean, logits/gradients/bias/summaries/min,
         logits/gradients/bias/summaries/stddev, logits/gradients/kernel/summaries/histogram,
         logits/gradients/kernel/summaries/max, logits/gradients/kernel/summaries/mean,
         logits/gradients/kernel/summaries/min, logits/gradients/kernel/summaries/stddev,
         logits/weights/bias/summaries/histogram, logits/weights/bias/summaries/max,
         logits/weights/bias/summaries/mean, logits/weights/bias/summaries/min,
         logits/weights/bias/summaries/stddev, logits/weights/kernel/summaries/histogram,
         logits/weights/kernel/summaries/max, logits/weights/kernel/summaries/mean,
         logits/weights/kernel/summaries/min, logits/weights/kernel/summaries/stddev, loss,
         pool/activations/summaries/histogram, pool/activations/summaries/max,
         pool/activations/summaries/mean, pool/activations/summaries/min,
         pool/activations/summaries/stddev, progress/error_ratio, progress/prediction_spread,
         progress/weights_moved, "set-up"]
      validation: [accuracy, loss]
  "9.2":
    title: Make a port the same
    checks:
      - run: original/train
        scalar: loss
        first: {above: 1, below: 2}
        ratio: {above: 0.1, below: 0.7}
        says: the original learns as before
        hint: Fix the port, and leave new_model() and train() as they were.
      - run: original/train
        graph:
          ops: {MaxPool: 1}
        says: the original still has max pooling
        hint: Fix the port, and leave new_model() and train() as they were.
      - same: [original, port]
        tags: graph
        graph: true
        says: the two graphs compute the same
        hint: >-
          The validator names the first layer that differs. Compare that layer's arguments with
          those in section 1, also the arguments that section 1 leaves out.
        mistakes:
          - when: {run: port/train, graph: {ops: {AvgPool: 1}}}
            hint: Compare the two layers named pool. What does each keep of a square of four values?
      - same: [original, port]
        says: the two logs have the same tags and values
        hint: The validator names what differs, in the names, the seed, the loss or the optimizer.
    solution:
      original/train: *train_9_1
      original/validation: [accuracy, loss]
      port/train: *train_9_1
      port/validation: [accuracy, loss]
  "9.3":
    title: Change the demo
    checks:
      - run: train
        graph:
          nodes: {"*extra*/*": }
        says: the graph has a box extra
        hint: A layer gets its box when forward calls it. Save the file before you run the cell.
      - run: train
        graph:
          feeding: "dropout/*"
          edges: [["*layer1/*", "*extra*/*"]]
        says: extra lies between layer1 and the dropout
      - either:
          - {run: train, graph: {feeding: "dropout/*", ops: {Relu: 2}}}
          - {run: train, graph: {feeding: "dropout/*", ops: {Relu: 1, Maximum: 1}}}
        says: layer1 and extra each have a ReLU
      - run: train
        histogram: layer2/weights/summaries/histogram
        count: 1000
        says: extra has 100 units, so layer2 still has 100 x 10 weights
      # The optimizer has one such op for each variable. layer1 and layer2 have four together.
      - run: train
        graph:
          ops: {ResourceApplyAdam: {at_least: 5}}
        says: the optimizer changes three layers
      - run: test
        scalar: accuracy/accuracy
        last: {at_least: 0.4, below: 0.995}
        change: {above: 0}
        says: the test accuracy rises to 40% or more
        hint: Change only the network, and keep the flags as they were.
    solution:
      test: &test_9_3
        [accuracy/accuracy, cross_entropy/cross_entropy, dropout/dropout_keep_probability,
         extra/Wx_plus_b/pre_activations, extra/activations, extra/biases/summaries/histogram,
         extra/biases/summaries/max, extra/biases/summaries/mean, extra/biases/summaries/min,
         extra/biases/summaries/stddev, extra/weights/summaries/histogram,
         extra/weights/summaries/max, extra/weights/summaries/mean, extra/weights/summaries/min,
         extra/weights/summaries/stddev, input_reshape/input, layer1/Wx_plus_b/pre_activations,
         layer1/activations, layer1/biases/summaries/histogram, layer1/biases/summaries/max,
         layer1/biases/summaries/mean, layer1/biases/summaries/min, layer1/biases/summaries/stddev,
         layer1/weights/summaries/histogram, layer1/weights/summaries/max,
         layer1/weights/summaries/mean, layer1/weights/summaries/min,
         layer1/weights/summaries/stddev, layer2/Wx_plus_b/pre_activations, layer2/activations,
         layer2/biases/summaries/histogram, layer2/biases/summaries/max,
         layer2/biases/summaries/mean, layer2/biases/summaries/min, layer2/biases/summaries/stddev,
         layer2/weights/summaries/histogram, layer2/weights/summaries/max,
         layer2/weights/summaries/mean, layer2/weights/summaries/min,
         layer2/weights/summaries/stddev]
      train: *test_9_3
