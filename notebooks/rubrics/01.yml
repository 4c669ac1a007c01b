version: 2
title: Graphs and name scopes
exercises:
  "1.1":
    title: Name your ops
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - graph:
          ops: {Sub: {at_least: 1}, Mul: {at_least: 1}}
        says: the graph has a subtraction and a multiplication
        hint: >-
          Subtract and multiply with TensorFlow's functions. Arithmetic on plain numbers, such as
          7 - 3, is done before TensorFlow sees it, and leaves no op in the graph.
      - graph:
          nodes: {sum: {one_of: [Add, AddV2]}, difference: Sub, product: Mul}
        says: the ops are named sum, difference and product
        hint: >-
          Give each op its name. Operators such as * and - cannot take a name, so call
          TensorFlow's functions multiply and subtract, with the argument name.
      - graph:
          edges: [[sum, product], [difference, product]]
        says: sum and difference both go into product
        hint: Pass the results of the first two ops to the third.
      - graph:
          edges: [[product, Identity]]
        says: the function returns product
        hint: The function still returns something else. Return the product.
      - scalar: result
        last: 40
        says: the result is 40
        hint: Check the numbers, and their order in the subtraction.
    solution:
      ".": [result]
  "1.2":
    title: Put a neuron in boxes
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - graph:
          nodes: {"neuron/*": }
          without: [neuron_1]
        says: there is one scope neuron
        hint: >-
          Put the first three ops in the scope neuron, and open it only once. If you open it a
          second time, it becomes neuron_1.
      - graph:
          nodes: {neuron/linear/product: Mul, neuron/linear/sum: }
        says: product and sum are in neuron/linear
        hint: Open the scope linear inside the scope neuron, as section 6 opens left inside total.
      - graph:
          nodes: {neuron/relu: Relu}
        says: relu is in neuron, and not in linear
        hint: Make relu after linear has closed, while neuron is still open.
      - graph:
          nodes: {loss/error: Sub, loss/square: Square}
        says: error and square are in loss
        hint: Close neuron first. Then open the scope loss, and make both of the last two ops in it.
      - scalar: result
        last: 9
        says: the result is still 9
        hint: Scopes change only names. Keep the numbers as they were, and return the square.
    solution:
      ".": [result]
  "1.3":
    title: Find two quiet mistakes
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - either:
          - graph: {edges: [[people, Identity]]}
          - graph: {edges: [[add, Identity]]}
          - graph: {edges: [[Add, Identity]]}
        says: everyone on the trip is counted in the result
        hint: One op leads nowhere, as e did. Keep its result in a variable, and use it.
      - either:
          - graph: {ops: {FloorDiv: {at_least: 1}}}
          - graph: {ops: {Floor: {at_least: 1}}}
          - graph: {ops: {TruncateDiv: {at_least: 1}}}
          - graph: {edges: [[full_cars, "Cast*"], ["Cast*", worth]]}
        says: the number of full cars can only be a whole number
        hint: Half a car is not a full car. Section 2 shows two kinds of division.
      - scalar: result
        last: 70
        says: the result is 70
        hint: Keep the numbers as they were, and return worth.
    solution:
      ".": [result]
