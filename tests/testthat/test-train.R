test_that("train_mnist takes R's numbers, prints through R, and matches Python", {
  r_log <- withr::local_tempdir()
  python_log <- withr::local_tempdir()
  flags <- list(fake_data = TRUE, max_steps = 10, hidden_units = 8, batch_size = 4, seed = 2)
  set.seed(1)
  random_state <- .Random.seed
  expect_output(result <- do.call(train_mnist, c(flags, summaries_dir = r_log)), "launch_board")
  expect_identical(.Random.seed, random_state)
  expect_named(result, c("summaries_dir", "step", "accuracy"))
  expect_identical(result$step, 10L)
  twin <- python_module("tutor")$train_mnist
  expect_output(do.call(twin, c(flags, summaries_dir = python_log)), "step 10/10")
  expect_true(validate_logs(r_log, python_log, level = "values")$identical)
})

test_that("mistakes are classed conditions that name the cause", {
  expect_error(train_mnist(200), "Give each argument a name", class = "tutor_error")
  expect_error(train_mnist(max_step = 1), "Did you mean --max_steps", class = "tutor_error")
  expect_error(train_mnist(seed = NA), "`seed` must be one value", class = "tutor_error")
  expect_error(train_mnist(seed = 1:2), "`seed` must be one value", class = "tutor_error")
  expect_error(load_mnist(tempfile()), "is not a folder", class = "tutor_error")
  expect_error(nn_layer(2.5, 3, "layer"), "`input_dim` must be one whole", class = "tutor_error")
})

test_that("load_mnist gives tensors", {
  mnist <- load_mnist()
  expect_identical(dim(mnist$train_images), c(60000L, 784L))
  expect_equal(as.vector(as.array(mnist$test_labels[1:3])), c(7, 2, 1))
})
