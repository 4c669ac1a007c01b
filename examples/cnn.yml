version: 2
title: A small CNN and three learning rates
exercises:
  network:
    title: The network
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: train
        histogram: conv/weights/kernel/summaries/histogram
        count: 72
        says: the layer conv has 8 filters of size 3 by 3
        hint: Conv2D takes the number of filters first, and then their size. Name the layer conv.
        worth: 1
      - run: train
        graph: {nodes: {"pool/*MaxPool*": MaxPool}}
        says: the layer pool does max pooling
        hint: Put a MaxPooling2D layer named pool after the convolution.
        worth: 1
      # Students do not get this check. `tutor assign` records the solution's curve for it.
      - run: train
        scalar: loss
        follows: {within: 0.05, rtol: 0.1}
        hidden: true
        worth: 1
  rates:
    title: Three learning rates
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - runs: [low/train, middle/train, high/train]
        hint: Add middle and high to rates.
        worth: 1
      # Only the best of the three runs must pass, where `run` would ask it of all.
      - best_run: "*/validation"
        by: {highest: accuracy}
        scalar: accuracy
        last: {at_least: 0.75, at_most: 1}
        says: the best run reaches a validation accuracy of 75%
        hint: One of the rates should do well. Is the middle one 0.01?
        worth: 2
      - run: high/train
        scalar: loss
        last: {above: {run: middle/train, of: last, times: 3}}
        says: the high rate ends with a much larger loss than the middle one
        hidden: true
        worth: 1
  explain:
    title: Explain
    checks:
      - {by_hand: choice, says: the best rate is named, worth: 1}
      - {by_hand: reasons, says: what goes wrong with the other two is explained, worth: 2}
