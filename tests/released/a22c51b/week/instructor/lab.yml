# With the curves of the solutions 8abe6975e5906ad0
version: 2
title: Doubling
exercises:
  doubling:
    points: 3.0
    folder: doubling
    checks:
    - {scalar: value, points: 5, worth: 1}
    - scalar: value
      follows:
        within: 0.01
        curves:
          .:
            value: {0: 1.0, 1: 2.0, 2: 4.0, 3: 8.0, 4: 16.0}
      hidden: true
      worth: 2
  explain:
    points: 2.0
    folder: explain
    checks:
    - {by_hand: reason, worth: 2}
