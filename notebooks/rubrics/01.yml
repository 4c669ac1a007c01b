version: 2
title: Graphs and name scopes
exercises:
  "1.1":
    title: Name your ops
    checks:
      # The function's result is the node Identity.
      - graph:
          feeding: "Identity*"
          nodes:
            "*sum": {one_of: [Add, AddV2, AddN, Sum]}
            "*difference": {one_of: [Sub, Add, AddV2, AddN, Sum]}
            "*product": {one_of: [Mul, Prod]}
          without: ["*[!/]sum", "*[!/]difference", "*[!/]product"]
        says: the result is computed with ops named sum, difference and product
        mistakes:
          - when: {graph: {nodes: {"*product": }, ops: {Sub: 0}, constants: 4}}
            hint: >-
              Arithmetic on plain numbers, such as 7 - 3, is done before TensorFlow sees it, and
              leaves no op in the graph. Use TensorFlow's functions.
          - when: {either: [{graph: {nodes: {"[Mm]ul": Mul}}}, {graph: {nodes: {"[Ss]ub": Sub}}}]}
            hint: >-
              One op has no name of yours. TensorFlow's functions take the argument name, but
              operators such as * and - cannot.
          - when: [{graph: {nodes: {product: Mul}}}, {graph: {feeding: "Identity*", without: product}}]
            hint: The function returns something else. Return the product.
          - when: {graph: {feeding: product, constants: [10, 4]}}
            hint: Pass the results of the first two ops to the third.
      - graph:
          feeding: "Identity*"
          edges: [["*sum", "*product"], ["*difference", "*product"]]
        says: sum and difference both go into product
        hint: Pass the results of the first two ops to the third.
      - scalar: result
        last: 40
        says: the result is 40
        mistakes:
          - when: {scalar: result, last: -40}
            hint: The sign is wrong. Check the order of the numbers in the subtraction.
    solution:
      ".": [result]
  "1.2":
    title: Put a neuron in boxes
    checks:
      - graph:
          scopes: neuron
          without: [neuron_1]
        says: there is one scope neuron
        mistakes:
          - when: {graph: {scopes: [neuron, neuron_1]}}
            hint: Open the scope neuron only once. If you open it a second time, it becomes neuron_1.
      - graph:
          nodes: {neuron/linear/product: Mul, neuron/linear/sum: }
        says: product and sum are in neuron/linear
        hint: Section 6 opens one scope inside another.
      - graph:
          nodes: {neuron/relu: Relu}
        says: relu is in neuron, and not in linear
        hint: Make relu after linear has closed, while neuron is still open.
      - graph:
          nodes: {loss/error: Sub, loss/square: Square}
        says: error and square are in loss
        mistakes:
          - when: {graph: {scopes: neuron/loss}}
            hint: The scope loss lies inside neuron. Close neuron before you open loss.
      - graph:
          edges: [[neuron/linear/sum, neuron/relu], [neuron/relu, loss/error]]
        says: sum still goes into relu, and relu into error
      - scalar: result
        last: 9
        says: the result is still 9
        hint: Scopes change only names. Keep the numbers as they were, and return the square.
    solution:
      ".": [result]
  "1.3":
    title: Find two quiet mistakes
    checks:
      - either:
          - graph: {feeding: "Identity*", constants: [28, 2]}
          - graph: {feeding: "Identity*", constants: 30}
        says: the result is computed from the 28 students and the 2 teachers
        mistakes:
          - when: {graph: {constants: [28, 2]}}
            hint: One op leads nowhere, as e did. Keep its result in a variable, and use it.
      - either:
          - graph: {feeding: "Identity*", ops: {"Floor*": {at_least: 1}}}
          - graph: {feeding: "Identity*", ops: {"Truncate*": {at_least: 1}}}
          - graph: {feeding: "Identity*", ops: {Mod: {at_least: 1}}}
          # A division of whole numbers casts them first, and that rounds nothing.
          - graph: {feeding: "*Cast*", ops: {RealDiv: {at_least: 1}}}
          - graph: {nodes: {"*full_cars": Cast}}
        says: an op can round the number of cars down
        hint: Half a car is not a full car. Section 2 shows two kinds of division.
      - scalar: result
        last: 70
        says: the result is 70
        mistakes:
          - when: {scalar: result, last: 75}
            hint: Half a car is not a full car. Section 2 shows two kinds of division.
    solution:
      ".": [result]
