version: 1
title: A short run
exercises:
  "9.1":
    title: Train
    points: 2
    hint: Run the cell first.
    checks:
      - scalar: accuracy/accuracy
        run: test
      - histogram: layer1/activations
        run: train
      - graph:
          nodes: {layer1/Wx_plus_b/MatMul: MatMul}
      - inspect: healthy
  "9.2":
    title: Log a number
    checks:
      - scalar: result
        last: 40
        hint: Log 40.
