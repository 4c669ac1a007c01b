"1.1":
  - right: the function is a tf.function already
    python: |
      @tf.function
      def sum_times_difference():
          total = tf.add(7, 3, name="sum")
          difference = tf.subtract(7, 3, name="difference")
          return tf.multiply(total, difference, name="product")


      with tutor.attempt("1.1"):
          log_calculation(sum_times_difference, "logs/1.1")
  - right: the ops are add_n and reduce_prod
    r: |
      sum_times_difference <- function() {
        total <- tf$add_n(list(tf$constant(7L), tf$constant(3L)), name = "sum")
        difference <- tf$subtract(7L, 3L, name = "difference")
        tf$reduce_prod(list(total, difference), name = "product")
      }

      attempt("1.1", {
        log_calculation(sum_times_difference, "logs/1.1")
      })
  - wrong: the difference is made of plain numbers
    python: {'tf.subtract(7, 3, name="difference")': 7 - 3}
    r: {'tf$subtract(7L, 3L, name = "difference")': 7L - 3L}
  - wrong: the product is made with *, and has no name
    python: {'tf.multiply(total, difference, name="product")': total * difference}
    r: {'tf$multiply(total, difference, name = "product")': total * difference}
  - wrong: the product is made of the numbers 10 and 4
    python: {"multiply(total, difference": "multiply(10, 4"}
  - wrong: the sum is still returned
    python: {"return tf.multiply": tf.multiply, 'name="product")': "name='product')\n    return total"}
  - wrong: the subtraction is 3 - 7
    python: {"subtract(7, 3": "subtract(3, 7"}
"1.2":
  - wrong: error does not use relu
    python: |
      def neuron():
          with tf.name_scope("neuron"):
              with tf.name_scope("linear"):
                  product = tf.multiply(2.0, 3.0, name="product")
                  total = tf.add(product, 1.0, name="sum")
              output = tf.nn.relu(total, name="relu")
          with tf.name_scope("loss"):
              error = tf.subtract(total, 4.0, name="error")
              return tf.square(error, name="square")


      with tutor.attempt("1.2"):
          log_calculation(neuron, "logs/1.2")
  - wrong: neuron is opened twice
    python: {"        output = ": "    with tf.name_scope('neuron'):\n        output = "}
  - wrong: there is no scope linear
    python: {'with tf.name_scope("linear"):': "if True:"}
  - wrong: relu is inside linear
    python: {"        output = ": "            output = "}
  - wrong: loss is inside neuron
    python: {'name_scope("loss")': 'name_scope("neuron/loss")'}
"1.3":
  - wrong: a function adds the teachers, and its result is dropped
    python: {'people = tf.add(students, 2.0, name="people")': "tf.function(lambda n: n + 2.0)(students)", floordiv(people: floordiv(students}
  - wrong: whole numbers are divided, and the teachers are taken away again
    python: {"28.0": "28", "2.0": "2", 'tf.math.floordiv(people, 4.0, name="full_cars")': "tf.divide(people - 2, 4)"}
  - right: the cars are cast to a whole number
    python: {'tf.math.floordiv(people, 4.0, name="full_cars")': "tf.cast(people / 4, tf.int32)", "10.0": "10"}
  - right: the op is renamed, and all lies in a scope
    python: |
      def vouchers():
          with tf.name_scope("trip"):
              everyone = tf.add(28.0, 2.0, name="everyone")
              return tf.math.floordiv(everyone, 4.0, name="cars") * 10.0

      with tutor.attempt("1.3"):
          log_calculation(vouchers, "logs/1.3")
  - right: the remainder is taken away before a true division
    python: {'tf.math.floordiv(people, 4.0, name="full_cars")': (people - people % 4) / 4}
  - wrong: the half car is taken away by hand
    python: {'tf.math.floordiv(people, 4.0, name="full_cars")': people / 4 - 0.5}
  - wrong: the teachers are still left out
    python: {floordiv(people: floordiv(students}
  - wrong: the division is still a true one
    python: {tf.math.floordiv: tf.divide}
    r: {tf$math$floordiv: tf$divide}
  - right: the division is an operator, and has no name
    python: {'tf.math.floordiv(people, 4.0, name="full_cars")': people // 4}
    r: {'tf$math$floordiv(people, 4, name = "full_cars")': people %/% 4}
  - right: every op is an operator
    python: {'tf.add(students, 2.0, name="people")': students + 2, 'tf.multiply(full_cars, 10.0, name="worth")': full_cars * 10}
    r: {'tf$add(students, 2, name = "people")': students + 2, 'tf$multiply(full_cars, 10, name = "worth")': full_cars * 10}
  - right: a true division is rounded down
    python: {'tf.math.floordiv(people, 4.0, name="full_cars")': tf.floor(people / 4)}
    r: {'tf$math$floordiv(people, 4, name = "full_cars")': floor(people / 4)}
