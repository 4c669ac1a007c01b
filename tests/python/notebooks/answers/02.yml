"2.1":
  - wrong: the last year is left out
    python: {range(31): range(30)}
  - wrong: the folder is mistyped
    python: {"logs/2.1/{name}": "logs/21/{name}"}
  - wrong: there is still one folder
    python: {"logs/2.1/{name}": logs/2.1}
  - wrong: the name is still in the tag
    python: {'"balance"': 'f"balance_{name}"'}
  - wrong: the step is still 0
    python: {step=year: step=0}
    r: {step = year: step = 0L}
"2.2":
  - wrong: the numbers are uniform
    python: |
      with tutor.attempt("2.2"):
          writer = new_writer("logs/2.2")
          with writer.as_default():
              for step in range(1, 11):
                  noise = tf.random.stateless_uniform([2000], seed=[3, step])
                  noise = (noise - tf.reduce_mean(noise)) / tf.math.reduce_std(noise)
                  tf.summary.histogram("values", 5 + noise * 2 / step, step=step)
          writer.close()
  - wrong: the tag is another one
    python: {'"values"': '"noise"'}
  - wrong: 5 is added before the scaling
    python: {noise * (2 / step) + 5: (noise + 5) * (2 / step)}
  - wrong: the noise is multiplied by the variance
    r: {(2 / step): (2 / step)^2}
"2.3":
  - wrong: the picture is inverted
    python: {"tf.reshape(pixels, [1, 8, 16, 1]) / 255": "1 - tf.reshape(pixels, [1, 8, 16, 1]) / 255"}
  - wrong: the tag is another one
    python: {'"fade"': '"picture"'}
  - wrong: height and width are swapped
    python: {"8, 16": "16, 8"}
  - wrong: the pixels still run to 255
    python: {" / 255": ""}
  - wrong: array() lays the pixels out
    r: {"tf$reshape(pixels,": "array(pixels,"}
  - right: array_reshape() lays the pixels out
    r: {"tf$reshape(pixels,": "array_reshape(pixels,"}
"2.4":
  - wrong: all rates share one folder
    python: {"rate_{learning_rate}": rate}
  - wrong: no rate is near enough to 0.5
    python: {"0.5, ": "0.2, "}
