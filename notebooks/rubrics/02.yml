version: 2
title: Summaries and writers
exercises:
  "2.1":
    title: Two runs in one chart
    checks:
      - runs: [slow, fast]
        says: there are the runs slow and fast
        hint: A run is a folder. Its name is the last part of the folder that you give the writer.
      - run: slow
        scalar: balance
        first_step: 0
        last_step: 30
        points: 31
        says: slow has the tag balance at each of the steps 0 to 30
        mistakes: &steps
          - when: {scalar: "balance_*"}
            hint: Runs share a chart only if they use the same tag. Take the name out of the tag.
          - when: {scalar: balance, points: 31, steps: 1}
            hint: The step places a point on the horizontal axis. Pass the year.
          - when: {scalar: balance, points: 30, step_gap: 1}
            hint: One year is missing. From 0 to 30, there are 31 steps.
      - run: fast
        scalar: balance
        first_step: 0
        last_step: 30
        points: 31
        says: fast has the tag balance at each of the steps 0 to 30
        mistakes: *steps
      - run: slow
        scalar: balance
        at: {0: 100, 15: {about: 134.59, within: 0.1}, 30: {about: 181.14, within: 0.1}}
        says: slow starts at 100, and grows by 2% a year
      - run: fast
        scalar: balance
        at: {0: 100, 15: {about: 275.9, within: 0.1}, 30: {about: 761.23, within: 0.1}}
        says: fast starts at 100, and grows by 7% a year
    solution:
      fast: [balance]
      slow: [balance]
  "2.2":
    title: A narrowing histogram
    checks:
      - histogram: values
        first_step: 1
        last_step: 10
        points: 10
        says: the histogram values is logged at the steps 1 to 10
        hint: Section 4 logs a histogram at each step.
      - histogram: values
        count: 2000
        says: it holds 2,000 numbers
      - histogram: values
        first_mean: {about: 5, within: 0.25}
        mean: {about: 5, within: 0.05}
        says: its mean stays at 5
        mistakes:
          - when: {histogram: values, first_mean: {about: 10, within: 0.3}, mean: {about: 1, within: 0.05}}
            hint: The 5 is scaled too. Add it after you have scaled the noise.
      - histogram: values
        first_stddev: {about: 2, within: 0.2}
        stddev: {about: 0.2, within: 0.03}
        says: its standard deviation falls from 2 to 0.2
        hint: To give the noise the standard deviation s, multiply it by s.
      - histogram: values
        max: {above: 5.46}
        says: a few numbers lie over 2.3 standard deviations above the mean, as normal numbers do
    solution:
      ".": [values]
  "2.3":
    title: A picture from a row of numbers
    checks:
      - image: fade
        says: there is an image with the tag fade
        hint: Section 5 logs an image.
      - image: fade
        height: 8
        width: 16
        says: the picture is 8 pixels high and 16 wide
        hint: An image summary takes the shape [pictures, height, width, channels].
      - image: fade
        pixels:
          "0,0": {below: 0.05}
          "7,0": {below: 0.05}
          "3,5": {about: 0.333, within: 0.03}
          "4,10": {about: 0.667, within: 0.03}
          "0,15": {above: 0.95}
          "7,15": {above: 0.95}
        says: it fades evenly, from black at the left to white at the right
        mistakes:
          - when: {image: fade, pixels: {"0,0": 0, "0,1": 1}}
            hint: Floating-point pixels run from 0 to 1, and all above 1 is white. Divide by 255.
          - when: {image: fade, pixels: {"0,0": 0, "0,1": {about: 0.533, within: 0.02}, "0,2": 0}}
            hint: >-
              The numbers were laid out column by column, as R's array() does. TensorFlow's reshape
              lays them out row by row.
          - when: {image: fade, pixels: {"0,0": {above: 0.95}, "0,15": {below: 0.05}}}
            hint: Your picture is white at the left, and black at the right. Black is 0, and white is 1.
    solution:
      ".": [fade]
  "2.4":
    title: Search for a learning rate
    checks:
      - hparams: {learning_rate: }
        distinct: {at_least: 4}
        says: there are runs with four or more different learning rates
        mistakes:
          - when: {runs: "*", count: 1}
            hint: There is only one run. Each learning rate needs a folder of its own.
      - scalar: loss
        first: 9
        at: {3: {below: 0.000001}}
        says: one run starts with a loss of 9, and is below 0.000001 at step 3
        hint: >-
          A small rate moves x too little, and a large one moves it too far. Try between your two
          best rates, or work out which rate takes x from 0 to 3 in one step.
    solution:
      rate_0.1: [_hparams_/session_start_info, loss]
      rate_0.3: [_hparams_/session_start_info, loss]
      rate_0.5: [_hparams_/session_start_info, loss]
      rate_0.7: [_hparams_/session_start_info, loss]
