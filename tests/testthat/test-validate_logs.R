tf <- tensorflow::tf

scalar_log <- function(values, steps = seq_along(values), tag = "loss", run = "test") {
  log <- tempfile("로그 ")
  write_with_tensorflow(file.path(log, run), {
    for (i in seq_along(values)) tf$summary$scalar(tag, values[i], step = steps[i])
  })
  log
}

test_that("identical logs give empty tables of the right types", {
  result <- validate_logs(scalar_log(c(3, 2)), scalar_log(c(3, 2)), level = "values")
  expect_true(result$ok && result$identical)
  expect_identical(result$compared, c(runs = 1, tags = 1, scopes = 0, points = 2))
  expect_identical(result$differences$step, numeric())
  expect_identical(result$causes$code, character())
  expect_identical(result$notes, character())
  expect_output(print(result), "The logs are identical")
})

test_that("differences are a data frame, with NA where there is nothing", {
  a <- scalar_log(c(3, 2))
  b <- scalar_log(c(3, 2.5), tag = "Loss")
  result <- validate_logs(a, b, level = "values")
  expect_false(result$ok)
  expect_identical(
    result$differences[c("code", "step", "b")],
    data.frame(code = c("tag-renamed", "values-differ"), step = c(NA, 2), b = c("Loss", "2.5"))
  )
  expect_identical(result$first_divergence$a, "2")
})

test_that("tolerances, tag patterns and the run mapping take R's vectors", {
  a <- scalar_log(c(3, 2))
  b <- scalar_log(c(3, 2.5), run = "eval")
  expect_identical(validate_logs(a, b)$causes$code, "run-name")
  runs <- c(test = "eval")
  expect_true(validate_logs(a, b, runs = runs, tags = c("loss", "l*"), exclude = "graph")$ok)
  expect_true(validate_logs(a, b, runs = "test=eval", level = "values", atol = 1L)$ok)
  expect_false(validate_logs(a, b, runs = runs, level = "values", rtol = 0.01)$ok)
})

test_that("a loop over 0:(n - 1) is explained", {
  result <- validate_logs(scalar_log(c(3, 2, 1)), scalar_log(c(3, 2, 1), 0:2), level = "steps")
  expect_identical(result$causes$code, "steps-off-by-one")
})

test_that("pictures that R filled column by column are explained", {
  pixels <- matrix((1:48 * 37) %% 101 / 101, nrow = 3) # one picture in each row
  image_log <- function(pictures) {
    write_with_tensorflow(tempfile(), tf$summary$image("input", pictures, step = 1L))
  }
  causes <- function(good, bad) {
    validate_logs(image_log(good), image_log(bad), level = "values")$causes$code
  }
  for (shape in list(c(3L, 4L, 4L, 1L), c(3L, 2L, 8L, 1L))) {
    good <- tf$reshape(pixels, shape)
    expect_identical(causes(good, reticulate::array_reshape(pixels, shape)), character())
    expect_identical(causes(good, array(pixels, shape)), "transposed-image")
    expect_identical(causes(array(t(pixels), shape), good), "transposed-image")
  }
})

test_that("graph = TRUE names the first op that differs", {
  graph_log <- function(activation) {
    layer <- tensorflow::tf_function(function(x) with(tf$name_scope("layer1"), activation(x)))
    traced <- layer$get_concrete_function(tf$TensorSpec(list(2L)))
    write_with_tensorflow(tempfile(), tf$summary$graph(traced$graph))
  }
  relu <- graph_log(tf$nn$relu)
  expect_true(validate_logs(relu, graph_log(tf$nn$relu), graph = TRUE)$ok)
  first <- validate_logs(relu, graph_log(tf$sigmoid), graph = TRUE)$first_divergence
  expect_identical(c(first$code, first$a, first$b), c("graph-differs", "Relu", "Sigmoid"))
  expect_error(validate_logs(scalar_log(1), scalar_log(1), graph = TRUE), class = "tutor_error")
})

test_that("what cannot be compared is a tutor_error", {
  log <- scalar_log(1)
  expect_error(validate_logs(log, log), "the same log", class = "tutor_error")
  expect_error(validate_logs(log, tempfile()), "no folder or file", class = "tutor_error")
  expect_error(validate_logs(log, NA), "`b` must be one path", class = "tutor_error")
  expect_error(validate_logs(log, log, level = "all"), "tags, steps", class = "tutor_error")
  expect_error(validate_logs(log, log, "values"), "with its name", class = "tutor_error")
  expect_error(validate_logs(log, log, rtoll = 1), "no option `rtoll`", class = "tutor_error")
  expect_error(validate_logs(log, log, level = "values", rtol = NA), class = "tutor_error")
})
