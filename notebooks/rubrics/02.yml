version: 2
title: Summaries and writers
exercises:
  "2.1":
    title: Two runs in one chart
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - runs: [slow, fast]
        hint: A run is a folder. Put the account's name in the writer's folder.
      - run: "*"
        scalar: balance
        hint: Runs share a chart only if they use the same tag. Take the name out of the tag.
      - run: "*"
        scalar: balance
        first_step: 0
        last_step: 30
        points: 31
        says: balance has one point at each of the steps 0 to 30
        hint: The step places a point on the horizontal axis. Pass the year.
      - run: slow
        scalar: balance
        at: {0: 100, 15: {about: 134.59, within: 0.1}, 30: {about: 181.14, within: 0.1}}
        says: slow starts at 100, and grows by 2% a year
        hint: Keep the formula as it was. The slow account grows by 2% a year.
      - run: fast
        scalar: balance
        at: {0: 100, 15: {about: 275.9, within: 0.1}, 30: {about: 761.23, within: 0.1}}
        says: fast starts at 100, and grows by 7% a year
        hint: Keep the formula as it was. The fast account grows by 7% a year.
    solution:
      fast: [balance]
      slow: [balance]
  "2.2":
    title: A narrowing histogram
    hint: Write a histogram summary inside the loop, as section 4 does.
    checks:
      - histogram: values
        first_step: 1
        last_step: 10
        points: 10
        says: the histogram values is logged at the steps 1 to 10
        hint: Write one histogram with the tag values at each step, as section 4 does.
      - histogram: values
        first_mean: {about: 5, within: 0.25}
        mean: {about: 5, within: 0.05}
        says: its mean stays at 5
        hint: Add 5 to the noise after you have scaled it. If you add it first, the 5 is scaled too.
      - histogram: values
        first_stddev: {about: 2, within: 0.2}
        stddev: {about: 0.2, within: 0.03}
        says: its standard deviation falls from 2 to 0.2
        hint: To give the noise the standard deviation s, multiply it by s.
    solution:
      ".": [values]
  "2.3":
    title: A picture from a row of numbers
    hint: Write an image summary inside the block, as section 5 does.
    checks:
      - image: fade
        hint: Write an image summary with the tag fade inside the block, as section 5 does.
      - image: fade
        height: 8
        width: 16
        says: the picture is 8 pixels high and 16 wide
        hint: An image summary takes the shape [pictures, height, width, channels].
      - image: fade
        brightness: {about: 0.5, within: 0.05}
        says: the picture is mid-grey on average
        hint: Floating-point pixels run from 0 to 1, and all above 1 is white. Divide by 255.
      - image: fade
        pixels:
          "0,0": {below: 0.05}
          "7,0": {below: 0.05}
          "0,15": {above: 0.95}
          "7,15": {above: 0.95}
        says: the left edge is black and the right edge is white
        hint: >-
          The numbers were laid out column by column, as R's array() does. TensorFlow's reshape
          lays them out row by row.
    solution:
      ".": [fade]
  "2.4":
    title: Search for a learning rate
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - hparams: {learning_rate: }
        distinct: {at_least: 4}
        says: there are runs with four or more different learning rates
        hint: Try four or more learning rates, and give each a folder of its own.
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
