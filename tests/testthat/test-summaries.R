load_tensorflow()
tf <- tensorflow::tf

logged_means <- function(code) {
  folder <- tempfile()
  writer <- tf$summary$create_file_writer(folder)
  with(writer$as_default(), code)
  writer$close()
  scalars <- read_log(folder)
  scalars[endsWith(scalars$tag, "/mean"), ]
}

test_that("variable_summaries takes a model, its weights and our own layer", {
  dense <- tf$keras$layers$Dense(2L, name = "out", bias_initializer = "ones")
  model <- tf$keras$Sequential(list(tf$keras$Input(list(3L)), dense), name = "net")
  means <- logged_means({
    variable_summaries(model$weights, step = 3)
    variable_summaries(model, "all", step = 3)
    variable_summaries(nn_layer(3, 2, "layer1"), step = 3)
    variable_summaries(list(a = c(1, 3), b = matrix(1:4, 2)), step = tf$Variable(3L))
  })
  names <- c(
    "net/out/kernel", "net/out/bias", "all/net/out/kernel", "all/net/out/bias",
    "layer1/weights", "layer1/biases", "a", "b"
  )
  expect_setequal(means$tag, paste0(names, "/summaries/mean"))
  expect_true(all(means$step == 3))
  expect_equal(means$value[means$tag == "net/out/bias/summaries/mean"], 1)
  expect_equal(means$value[means$tag == "b/summaries/mean"], 2.5)
})

test_that("a name in any alphabet is kept when traced", {
  name <- "\uce35 1"
  traced <- tf$`function`(function(x) variable_summaries(x, name, step = 1), autograph = FALSE)
  means <- logged_means(traced(tf$constant(c(1, 3))))
  expect_equal(means$tag, paste0(name, "/summaries/mean"))
  expect_equal(means$value, 2)
})

test_that("the callback takes data frames, vectors and several inputs and outputs", {
  keras <- tf$keras
  inputs <- list(keras$Input(list(2L)), keras$Input(list(2L)))
  joined <- keras$layers$Concatenate(name = "joined")(inputs)
  outputs <- lapply(c("a", "b"), function(name) keras$layers$Dense(1L, name = name)(joined))
  model <- keras$Model(inputs, outputs)
  model$compile("sgd", list("mse", "mae"))
  x <- list(iris[1:2], iris[3:4])
  y <- list(iris[[1]], iris[[2]])
  folder <- tempfile()
  callbacks <- list(summaries_callback(folder, list(x = x, y = y)))
  model$fit(lapply(x, as.matrix), lapply(y, as.array), callbacks = callbacks, verbose = 0L)
  scalars <- read_log(folder)
  mean_input <- scalars$value[scalars$tag == "joined/activations/summaries/mean"]
  expect_equal(mean_input, mean(as.matrix(iris[1:4])), tolerance = 1e-6)
  expect_contains(scalars$tag, c("a_loss", "b/gradients/kernel/summaries/max"))
})

test_that("bad arguments are refused", {
  expect_error(summaries_callback("logs", iris), class = "tutor_error")
  expect_error(summaries_callback("logs", list(iris[1:4], iris$Species)), class = "tutor_error")
  expect_error(summaries_callback("logs", list(1:3, 1:2)), class = "tutor_error")
  expect_error(variable_summaries(1:3, step = NA), class = "tutor_error")
  expect_error(variable_summaries(iris$Species), class = "tutor_error")
})
