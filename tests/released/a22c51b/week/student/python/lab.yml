version: 2
title: Doubling
exercises:
  doubling:
    points: 3.0
    folder: doubling
    withheld: 2.0
    checks:
    - {scalar: value, points: 5, worth: 1}
  explain:
    points: 2.0
    folder: explain
    checks:
    - {by_hand: reason, worth: 2}
