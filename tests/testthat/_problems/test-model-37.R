# Extracted from test-model.R:37

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "tutor", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
load_tensorflow()
logs <- c(withr::local_tempdir(), withr::local_tempdir())
values <- c(0.1, 0.25, 3, 3, 8)
with(tf$summary$create_file_writer(logs[1])$as_default(), {
    fast_histogram("values", values, step = 3, buckets = 5)
  })
with(tf$summary$create_file_writer(logs[2])$as_default(), {
    tf$summary$histogram("values", values, step = 3L, buckets = 5L)
  })
expect_true(validate_logs(logs[1], logs[2], level = "values")$identical)
