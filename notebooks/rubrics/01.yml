version: 1
title: Graphs and name scopes
exercises:
  "1.1":
    title: Name your ops
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - graph:
          nodes: {sum: {one_of: [Add, AddV2]}, difference: Sub, product: Mul}
        says: the graph has the ops sum, difference and product
        hint: >-
          Make all three ops, each with its name. Arithmetic on plain numbers, such as 7 - 3, is
          done before TensorFlow sees it, and leaves no op in the graph.
      - graph:
          edges: [[sum, product], [difference, product]]
        hint: Pass the results of the first two ops to the third.
      - scalar: result
        last: 40
        hint: Return the product, and check the order of the numbers that you subtract.
  "1.2":
    title: Put a neuron in boxes
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - graph:
          nodes: {neuron/linear/product: Mul, neuron/linear/sum: }
        hint: Open the scope linear inside the scope neuron, as section 6 opens left inside total.
      - graph:
          nodes: {neuron/relu: Relu}
        hint: >-
          Make relu after linear has closed, while neuron is still open. If you open neuron a
          second time, it becomes neuron_1.
      - graph:
          nodes: {loss/error: Sub, loss/square: Square}
        hint: Close neuron before you open loss.
      - scalar: result
        last: 9
        hint: Scopes change only names. Keep the numbers as they were, and return the square.
  "1.3":
    title: Find two quiet mistakes
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - graph:
          edges: [[people, full_cars], [full_cars, worth]]
        says: everyone on the trip is counted
        hint: One op leads nowhere, as e did. Keep its result in a variable, and use it.
      - graph:
          nodes: {full_cars: {one_of: [FloorDiv, Floor, TruncateDiv]}}
        says: full_cars can only be a whole number
        hint: Half a car is not a full car. Section 2 shows two kinds of division.
      - scalar: result
        last: 70
        hint: Keep the numbers as they were, and return worth.
