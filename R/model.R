# The network: 784 pixels -> 500 hidden units -> dropout -> 10 digits.
# Its twin is python/tutor/mnist/model.py.

weight_variable <- function(shape, seed, layer_name) {
  # A stateless op gives the same numbers for the same seed, in any language. The layer's name
  # goes into the seed, so that two layers of one shape do not start out equal.
  name_seed <- tf$strings$to_hash_bucket_fast(layer_name, 1000000L)
  initial <- tf$random$stateless_truncated_normal(shape, list(seed, name_seed), stddev = 0.1)
  tf$Variable(initial)
}

bias_variable <- function(shape) {
  # A little above zero, so that ReLU units start out alive.
  tf$Variable(tf$fill(shape, 0.1))
}

#' Make a dense layer that logs its weights, biases and activations
#'
#' Make it once, outside any traced function.
#'
#' @param input_dim,output_dim How many values go in and come out for each example.
#' @param layer_name The name scope of the layer's graph and tags.
#' @param act The activation function.
#' @param seed With `layer_name`, decides the first weights.
#' @return A function. `layer(x)` gives `act(x %*% weights + biases)`, and
#'   `layer(x, logits = TRUE)` gives the values before `act`. The variables are `layer$weights`
#'   and `layer$biases`, or both as `layer$trainable_variables`.
#' @examples
#' \donttest{
#' layer <- nn_layer(4, 2, "layer1")
#' layer(matrix(1, nrow = 3, ncol = 4))
#' }
#' @export
nn_layer <- function(input_dim, output_dim, layer_name, act = tf$nn$relu, seed = 0) {
  shape <- list(one_whole(input_dim), one_whole(output_dim))
  seed <- one_whole(seed)
  load_tensorflow()
  with(tf$name_scope(layer_name), {
    with(tf$name_scope("weights"), {
      weights <- weight_variable(shape, seed, layer_name)
    })
    with(tf$name_scope("biases"), {
      biases <- bias_variable(shape[2])
    })
  })
  force(act)

  forward <- function(inputs, logits = FALSE) {
    with(name_scope(layer_name), {
      with(tf$name_scope("weights"), {
        variable_summaries(weights)
      })
      with(tf$name_scope("biases"), {
        variable_summaries(biases)
      })
      with(tf$name_scope("Wx_plus_b"), {
        inputs <- tf$cast(inputs, tf$float32) # [batch, input_dim]
        preactivate <- tf$nn$bias_add(tf$matmul(inputs, weights), biases)
        fast_histogram("pre_activations", preactivate)
      })
      activations <- act(preactivate) # [batch, output_dim]
      fast_histogram("activations", activations)
    })
    if (logits) preactivate else activations
  }

  as_module(forward, weights = weights, biases = biases)
}

# Make the network. Called on a batch, it logs all 28 tags and gives the loss and accuracy.
mnist_model <- function(hidden_units, seed) {
  layer1 <- nn_layer(784, hidden_units, "layer1", tf$nn$relu, seed)
  layer2 <- nn_layer(hidden_units, 10, "layer2", tf$nn$softmax, seed)

  forward <- function(images, labels, keep_prob, noise) {
    with(tf$name_scope("input"), {
      x <- tf$identity(images, name = "x-input") # [batch, 784]
      y <- tf$identity(labels, name = "y-input") # [batch]
    })

    with(tf$name_scope("input_reshape"), {
      digits <- tf$reshape(x[NULL:min(10, nrow(x)), ], c(-1L, 28L, 28L, 1L))
      tf$summary$image("input", digits, max_outputs = 10L)
    })

    hidden <- layer1(x) # [batch, hidden_units]

    with(tf$name_scope("dropout"), {
      tf$summary$scalar("dropout_keep_probability", keep_prob)
      # TensorFlow 2 asks for the share to drop, not the share to keep.
      dropped <- tf$nn$experimental$general_dropout(hidden, 1 - keep_prob, noise)
    })

    # The loss takes the values before softmax: the log of a softmax can turn into NaN.
    logits <- layer2(dropped, logits = TRUE) # [batch, 10]

    with(tf$name_scope("cross_entropy"), {
      losses <- tf$nn$sparse_softmax_cross_entropy_with_logits(y, logits) # [batch]
      with(tf$name_scope("total"), {
        cross_entropy <- tf$reduce_mean(losses)
      })
      tf$summary$scalar("cross_entropy", cross_entropy)
    })

    with(tf$name_scope("accuracy"), {
      with(tf$name_scope("correct_prediction"), {
        correct <- tf$equal(tf$argmax(logits, axis = 1L), y) # [batch]
      })
      accuracy <- tf$reduce_mean(tf$cast(correct, tf$float32))
      tf$summary$scalar("accuracy", accuracy)
    })

    list(cross_entropy, accuracy)
  }

  # Name every layer here. Only these are trained and saved.
  as_module(forward, layer1 = layer1, layer2 = layer2)
}
