# MNIST with summaries: 784 pixels -> 500 hidden units -> dropout -> 10 digits.
#
# This copy is yours to change. Its twin is mnist_summaries.py. To train both and compare the logs:
#
#     python mnist_summaries.py --max_steps 100
#     Rscript mnist_summaries.R --max_steps 100
#     tutor validate --level values --graph
#
# --help lists the flags. In a clone of tutor, put `python3 run.py exec` before each command.

library(tutor)
library(tensorflow)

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

# Make a dense layer that logs its weights, biases and activations.
nn_layer <- function(input_dim, output_dim, layer_name, act = tf$nn$relu, seed = 0) {
  shape <- list(as.integer(input_dim), as.integer(output_dim))
  seed <- as.integer(seed)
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
    with(tf$name_scope(layer_name), {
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

step_inputs <- function(rows) {
  list(
    tf$TensorSpec(list(rows, 784L), tf$float32), # images
    tf$TensorSpec(list(rows), tf$int64), # labels
    tf$TensorSpec(list(), tf$int64) # step
  )
}

# Train the MNIST network and write its TensorBoard log.
train_mnist <- function(...) {
  run <- open_run(list(...)) # checks the flags, loads the data and locks the folder
  with(run, {
    with(run$strategy$scope(), {
      model <- mnist_model(run$flags$hidden_units, run$flags$seed)
      optimizer <- fast_adam(model$trainable_variables, run$flags$learning_rate)
    })
    last_step <- tf$Variable(0L, dtype = tf$int64)
    checkpoint <- tf$train$Checkpoint(model = model, optimizer = optimizer, step = last_step)

    # The suffix marks the files as this run's. The queue holds all of a step's summaries.
    new_writer <- function(name) {
      folder <- file.path(run$log_dir, name)
      tf$summary$create_file_writer(folder, filename_suffix = run$suffix, max_queue = 1000L)
    }
    train_writer <- new_writer("train")
    test_writer <- new_writer("test")

    # tf.function runs a step's code once, to trace a graph. After that, only the graph runs.
    # AutoGraph is off because it cannot read R. For an `if` on a tensor, use tf$cond.
    train_step <- tf$`function`(function(images, labels, step) {
      tape <- tf$GradientTape()
      with(train_writer$as_default(step), with(tape, {
        loss <- model(images, labels, run$flags$dropout, run$noise(step))[[1]]
      }))
      with(tf$name_scope("train"), {
        gradients <- tape$gradient(loss, model$trainable_variables)
        optimizer$apply(gradients)
      })
      loss
    }, input_signature = step_inputs(run$flags$batch_size), autograph = FALSE)

    test_step <- tf$`function`(function(images, labels, step) {
      with(test_writer$as_default(step), {
        model(images, labels, 1.0, run$noise(step))
      })
    }, input_signature = step_inputs(length(run$test_labels)), autograph = FALSE)

    # This logs the graph. With --resume, it gives the path of the newest checkpoint.
    saved <- run$start(train_step, checkpoint, list(train_writer, test_writer))
    if (!is.null(saved)) checkpoint$read(saved)
    train_step <- run$distribute(train_step, optimizer) # changes it only for --strategy

    for (step in run$steps) {
      if (step %% 10 == 0) {
        metrics <- test_step(run$test_images, run$test_labels, step)
        loss <- metrics[[1]]
        run$report_accuracy(metrics[[2]])
      } else {
        batch <- run$batch(optimizer$updates) # [batch, 784] and [batch]
        if (step %% 100 == 99) run$log_timings(batch[[1]], batch[[2]], step)
        loss <- train_step(batch[[1]], batch[[2]], step)
      }

      time_to_save <- run$end_step(step, loss) # also true at the end, and after Ctrl-C
      if (time_to_save) {
        last_step$assign(step)
        path <- checkpoint$write(run$checkpoint_path())
        run$keep_checkpoint(path)
      }
    }
    run$finish()
  })
}

run_from_shell(train_mnist)
