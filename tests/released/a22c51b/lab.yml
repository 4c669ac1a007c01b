version: 2
title: Doubling
exercises:
  doubling:
    checks:
      - {scalar: value, points: 5, worth: 1}
      - {scalar: value, follows: {within: 0.01}, hidden: true, worth: 2}
  explain:
    checks:
      - {by_hand: reason, worth: 2}
